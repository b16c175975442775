//! Builds the `lifescope render` command line that reproduces the view or the flight.

use crate::app::session::settings::Settings;
use crate::app::session::shell::shell_line;
use crate::app::session::workspace::Workspace;
use crate::error::{Error, Result};
use crate::numbers::scale_text;
use crate::render::{Palette, ViewMode};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RenderSubject {
    View,
    /// The flight through the bookmarks.
    Flight,
}

/// The command line, quoted for the system's shell. It fails if the world has edits that are in no file.
pub(crate) fn render_command(workspace: &Workspace, settings: &Settings, subject: RenderSubject) -> Result<String> {
    let (status, info, canvas) = (workspace.playback.status(), &workspace.info, &workspace.canvas);
    let origin = info.origin.as_ref().filter(|origin| {
        let has_bookmarks = subject == RenderSubject::View || origin.edition.metadata == info.metadata;
        has_bookmarks && origin.edition.edits == status.edition && origin.generation <= status.frame.generation
    });
    let origin = origin
        .filter(|_| status.pending_edits == 0)
        .ok_or_else(|| Error::invalid("Save the world first: the command reads it from a file"))?;
    let mut words: Vec<String> =
        ["lifescope", "render"].map(String::from).into_iter().chain(origin.arguments.clone()).collect();
    let mut add = |flag: &str, value: String| words.extend([flag.into(), value]);
    if status.frame.generation > origin.generation || workspace.script_run.script.playback.start_from.is_some() {
        add("-n", (&status.frame.generation - &origin.generation).to_string());
    }
    // The flag overrules a script's look, so it is given if that is turned off, and left out if a theme is shown.
    let is_overruled = workspace.script_run.script.look.restyles_cells() && !workspace.follows_script_look;
    if is_overruled || (settings.palette().name != Palette::DARK.name && workspace.palette(settings).theme.is_none()) {
        add("--palette", settings.palette().name.into());
    }
    if settings.view_mode() != ViewMode::default() {
        add("--view", settings.view_mode().name().into());
    }
    if subject == RenderSubject::View {
        let (area, [width, height]) = (canvas.camera.visible_area(canvas.size()), canvas.size());
        add("--region", format!("{},{},{}x{}", area.x, area.y, area.width, area.height));
        add("--scale", scale_text(canvas.camera.scale()));
        add("--size", format!("{width:.0}x{height:.0}"));
        add("-o", format!("{}.png", info.file_stem()));
    } else {
        add("-o", format!("{}.mp4", info.file_stem()));
        if !status.is_running {
            add("--every", "0".into());
        }
        words.push("--bookmarks".into());
    }
    if !settings.icons && workspace.spec().rule.icons().is_some() {
        words.push("--no-icons".into());
    }
    if !settings.labels {
        words.push("--no-labels".into());
    }
    if settings.golly_colours {
        words.push("--golly-colours".into());
    }
    shell_line(words.iter().map(String::as_str))
        .ok_or_else(|| Error::invalid("The file's name has a character that a command cannot hold safely"))
}
