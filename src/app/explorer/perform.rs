//! What those actions do that concern only the current world and the settings.

use egui::Context;

use crate::analysis::IDENTIFY_GENERATIONS;
use crate::app::actions::state::{panel_of, paste_mode_of, shape_of, state_of, tool_of};
use crate::app::actions::table::Action;
use crate::app::canvas::Tracking;
use crate::app::editing::Tool;
use crate::app::files::soup_recipe::fresh_seed;
use crate::app::panels;
use crate::app::session::environment::Environment;
use crate::app::session::settings::LARGEST_BRUSH;
use crate::app::session::workspace::Workspace;
use crate::app::widgets::controls::ActionState;
use crate::cells::geometry::Point;
use crate::cells::tree::Turn;
use crate::document::{Command, SeekTarget};
use crate::edit::Edit;
use crate::render::{Palette, ViewMode};
use crate::rule::Suffix;
use crate::world::Spec;

fn describe(look: ViewMode) -> &'static str {
    match look {
        ViewMode::Blended => "Blended view: plain cells close up, and activity from afar",
        ViewMode::Density => "Density view: the fuller, the brighter",
        ViewMode::Activity => "Activity view: what is changing is lit, and what has settled is dim",
        ViewMode::Age => "Age view: the longer a place has been still, the dimmer it is",
    }
}

/// Returns false, with nothing done, for an action that concerns tabs, files, the clipboard, a dialog or the window.
pub(crate) fn perform(
    action: Action,
    context: &Context,
    workspace: &mut Workspace,
    environment: &mut Environment,
) -> bool {
    use Action::*;
    let Environment { setup, waker, settings, notices, .. } = environment;
    let status = workspace.playback.status();
    let (state, Spec { rule, topology }) = (state_of(action, workspace, settings, &status), status.frame.config.spec);
    let (playback, editor, canvas) = (&workspace.playback, &mut workspace.editor, &mut workspace.canvas);
    match action {
        PreviousBookmark | NextBookmark | PlayFlight | RecordFlight | CopyFlightCommand
            if state == ActionState::Unavailable =>
        {
            notices.tell(format_args!(
                "There are no bookmarks yet. {} adds one",
                AddBookmark.description().key_name(context)
            ));
        }
        Cut | Clear | Fill | TurnRight | TurnLeft | FlipAcross | FlipDown | StepPiece | StepPieceBack | NudgeLeft
        | NudgeRight | NudgeUp | NudgeDown | GoToSelection
            if state == ActionState::Unavailable =>
        {
            notices.tell("Select some cells first, with the Select tool or Select all");
        }
        Library => {
            settings.library ^= true;
            settings.panel.take_if(|_| !panels::have_room_for_two(context));
        }

        Undo | Redo => {
            editor.drop_moved_selection();
            playback.send(if action == Undo { Command::Undo } else { Command::Redo });
        }
        SelectAll => workspace.editor.selection = workspace.whole_area(&status.frame),
        TurnRight => editor.turn(Turn::Clockwise, playback, topology),
        TurnLeft => editor.turn(Turn::Anticlockwise, playback, topology),
        FlipAcross => editor.turn(Turn::LeftToRight, playback, topology),
        FlipDown => editor.turn(Turn::TopToBottom, playback, topology),
        StepPiece | StepPieceBack => editor.step(if action == StepPiece { 1 } else { -1 }, playback, environment),
        NudgeLeft | NudgeRight | NudgeUp | NudgeDown => {
            let along = |less, more| i32::from(action == more) - i32::from(action == less);
            editor.nudge(&Point::new(along(NudgeLeft, NudgeRight), along(NudgeUp, NudgeDown)), playback);
            editor.finish_move(playback);
        }
        PasteOr | PasteCopy | PasteXor => editor.toolset.paste_mode = paste_mode_of(action),
        Clear => editor.edit_selection(playback, Edit::Clear),
        Fill => editor.edit_selection(playback, |area| Edit::Fill(area, settings.fill_percent / 100.0, fresh_seed())),

        Pan | Draw | Erase | Obstacle | Select => editor.toolset.tool = tool_of(action, editor).unwrap_or_default(),
        LowerState | HigherState => {
            let count = rule.states() - 1;
            let steps = if action == HigherState { 0 } else { 2 * count - 2 };
            editor.choose_state(((u32::from(editor.state()) + steps) % count + 1) as u8);
        }
        Freehand | Line | Rectangle | Ellipse | Flood => {
            editor.toolset.shape = shape_of(action);
            if !matches!(editor.toolset.tool, Tool::Paint(_)) {
                editor.toolset.tool = Tool::Paint(editor.ink());
            }
        }
        History => {
            let other = if state == ActionState::Switch(true) {
                Ok(rule.without_suffix())
            } else {
                rule.with_suffix(Suffix::History)
            };
            notices.checked(other.and_then(|rule| workspace.change_rule(rule, false)));
        }
        RandomRule | MutateRule => {
            let mut rng = fastrand::Rng::with_seed(fresh_seed());
            let other = if action == RandomRule { rule.at_random(&mut rng) } else { rule.mutated(&mut rng) };
            notices.checked(other.and_then(|rule| workspace.change_rule(rule, settings.rule_restarts)));
        }
        SmallerBrush => settings.brush = (settings.brush * 2 / 3).max(1),
        LargerBrush => settings.brush = (settings.brush * 3).div_ceil(2).min(LARGEST_BRUSH),
        Identify => workspace.identify(IDENTIFY_GENERATIONS, setup, waker),
        World | Rules | Places | Analyse | Census | Compare => {
            settings.panel = panel_of(action).filter(|&own| settings.panel != Some(own))
        }

        RunOrStop => playback.send(if status.is_running { Command::Stop } else { Command::Run }),
        Step => playback.send(Command::Seek(SeekTarget::Step)),
        BigStep => playback.send(Command::Seek(SeekTarget::BigStep)),
        Back => playback.send(Command::Seek(SeekTarget::Back)),
        Reset => playback.send(Command::Seek(SeekTarget::Reset)),
        Slower => playback.send(Command::Slower),
        Faster => playback.send(Command::Faster),
        Hyperspeed if status.is_hyper => playback.send(Command::Hyperspeed(false)),
        Hyperspeed => [Command::Hyperspeed(true), Command::Run].into_iter().for_each(|command| playback.send(command)),

        ZoomOut => canvas.zoom_out(1.0),
        ZoomIn => canvas.zoom_out(-1.0),
        Fit => workspace.fit(&status.frame),
        AutoFit | Follow | FollowVelocity | PlayFlight if state == ActionState::Switch(true) => {
            canvas.tracking = Tracking::None
        }
        AutoFit => canvas.tracking = Tracking::Fit(None),
        Follow => workspace.follow_ship(&status, setup, waker),
        NextActive => workspace.fly_to_activity(&status, setup, notices),
        GoToSelection => {
            let middle = canvas.middle_cell();
            editor.selection.iter().for_each(|area| canvas.fit(topology.copy_nearest(area, &middle)));
        }
        LastView => canvas.fly_back(),
        PreviousBookmark | NextBookmark => {
            if let Some(place) = workspace.places.visit_next(action == NextBookmark).cloned() {
                workspace.fly_to_place(&place);
            }
        }
        PlayFlight => workspace.play_flight(false),
        NextViewMode => {
            let look = ViewMode::ALL.into_iter().skip_while(|&look| look != settings.look()).nth(1).unwrap_or_default();
            settings.view = look.name().into();
            notices.tell_choice(describe(look), &ViewMode::ALL.map(describe));
        }
        AutoStop => settings.stop_when_settled ^= true,
        Minimap => settings.minimap ^= true,
        Trails => settings.trails ^= true,
        Calm => settings.calm ^= true,
        Labels => settings.labels ^= true,
        ObjectNames => settings.object_names ^= true,
        NextPalette => {
            let mut later = Palette::ALL.into_iter().skip_while(|&palette| palette != settings.palette());
            settings.palette = later.nth(1).unwrap_or(Palette::ALL[0]).name.into();
        }
        _ => return false,
    }
    true
}
