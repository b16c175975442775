//! When each action can be done, and what those do that concern only the open world and the settings.

use egui::Context;

use super::action::Action;
use super::canvas::Tracking;
use super::controls::ActionState;
use super::dialogs::fresh_seed;
use super::editor::{Editor, Tool};
use super::environment::Environment;
use super::panels;
use super::settings::{LARGEST_BRUSH, Settings, SidePanel};
use super::workspace::Workspace;
use crate::analysis::DEFAULT_GENERATIONS;
use crate::cells::tree::Turn;
use crate::document::{Command, SeekTarget, Status, WorldConfig};
use crate::edit::{Edit, Ink};
use crate::render::{Look, Palette};
use crate::rule::Suffix;
use crate::world::Spec;

fn tool_of(action: Action, editor: &Editor) -> Option<Tool> {
    Some(match action {
        Action::Pan => Tool::Pan,
        Action::Draw => Tool::Paint(editor.ink()),
        Action::Erase => Tool::Paint(Ink::Blank),
        Action::Obstacle => Tool::Paint(Ink::Obstacle),
        Action::Select => Tool::Select,
        _ => return None,
    })
}

fn describe(look: Look) -> &'static str {
    match look {
        Look::Blended => "Blended view: plain cells close up, and activity from afar",
        Look::Density => "Density view: the fuller, the brighter",
        Look::Activity => "Activity view: what is changing is lit, and what has settled is dim",
        Look::Age => "Age view: the longer a place has been still, the dimmer it is",
    }
}

fn tab_of(action: Action) -> Option<SidePanel> {
    SidePanel::ALL.into_iter().find(|tab| tab.action() == action)
}

pub(super) fn state_of(action: Action, workspace: &Workspace, settings: &Settings, status: &Status) -> ActionState {
    use Action::*;
    let (editor, tracking, rule) = (&workspace.editor, &workspace.canvas.tracking, status.frame.config.spec.rule);
    let ready_if = |is_ready: bool| if is_ready { ActionState::Ready } else { ActionState::Unavailable };
    match action {
        Undo => ready_if(status.can_undo),
        Redo => ready_if(status.can_redo),
        Back => ready_if(status.frame.generation > status.span.start),
        Cut | Clear | Fill => ready_if(editor.selection.is_some()),
        TurnRight | TurnLeft | FlipAcross | FlipDown => {
            ready_if(editor.selection.is_some() || editor.floating.is_some())
        }
        Pan | Draw | Erase | Obstacle | Select => ActionState::Switch(tool_of(action, editor) == Some(editor.tool)),
        LowerState | HigherState => ready_if(rule.states() > 2),
        History if rule.suffix() == Some(Suffix::History) => ActionState::Switch(true),
        History => ready_if(rule.with_suffix(Suffix::History).is_ok()),
        World | Analyse | Compare => ActionState::Switch(tab_of(action) == settings.panel),
        Library => ActionState::Switch(settings.library),
        Hyperspeed => ActionState::Switch(status.is_hyper),
        AutoFit => ActionState::Switch(matches!(tracking, Tracking::Fit(_))),
        Follow => ActionState::Switch(matches!(tracking, Tracking::Ship(..))),
        Minimap => ActionState::Switch(settings.minimap),
        AutoStop => ActionState::Switch(settings.stop_when_settled),
        Trails => ActionState::Switch(settings.trails),
        Calm => ActionState::Switch(settings.calm),
        _ => ActionState::Ready,
    }
}

/// Returns false, with nothing done, for an action that concerns files, the clipboard or a dialog.
pub(super) fn perform(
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
        Cut | Clear | Fill | TurnRight | TurnLeft | FlipAcross | FlipDown if state == ActionState::Unavailable => {
            notices.tell("Select some cells first, with the Select tool or Select all");
        }
        New | Open | OpenClipboard | Save | SaveAs | Screenshot | Quit | Cut | Copy | Paste | Cancel | Advance
        | GoTo | Help => {
            return false;
        }
        Library => {
            settings.library ^= true;
            settings.panel.take_if(|_| !panels::have_room_for_two(context));
        }

        Undo | Redo => {
            editor.drop_turned_selection();
            playback.send(if action == Undo { Command::Undo } else { Command::Redo });
        }
        SelectAll => workspace.editor.selection = workspace.whole_area(&status.frame),
        TurnRight => editor.turn(Turn::Clockwise, playback, topology),
        TurnLeft => editor.turn(Turn::Anticlockwise, playback, topology),
        FlipAcross => editor.turn(Turn::LeftToRight, playback, topology),
        FlipDown => editor.turn(Turn::TopToBottom, playback, topology),
        Clear => editor.edit_selection(playback, Edit::Clear),
        Fill => editor.edit_selection(playback, |area| Edit::Fill(area, settings.fill_percent / 100.0, fresh_seed())),

        Pan | Draw | Erase | Obstacle | Select => editor.tool = tool_of(action, editor).unwrap_or_default(),
        LowerState | HigherState => {
            let count = rule.states() - 1;
            let steps = if action == HigherState { 0 } else { 2 * count - 2 };
            editor.choose_state(((u32::from(editor.state()) + steps) % count + 1) as u8);
        }
        History => {
            let other = if state == ActionState::Switch(true) {
                Ok(rule.without_suffix())
            } else {
                rule.with_suffix(Suffix::History)
            };
            if let Some(rule) = notices.checked(other) {
                playback
                    .send(Command::Reconfigure(WorldConfig { spec: Spec { rule, topology }, ..status.frame.config }));
            }
        }
        SmallerBrush => settings.brush = (settings.brush * 2 / 3).max(1),
        LargerBrush => settings.brush = (settings.brush * 3).div_ceil(2).min(LARGEST_BRUSH),
        Identify => workspace.identify(DEFAULT_GENERATIONS, setup, waker),
        World | Analyse | Compare => settings.panel = tab_of(action).filter(|&tab| settings.panel != Some(tab)),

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
        AutoFit | Follow if state == ActionState::Switch(true) => canvas.tracking = Tracking::None,
        AutoFit => canvas.tracking = Tracking::Fit(None),
        Follow => workspace.follow(&status, setup, waker),
        NextActive => workspace.fly_to_activity(&status, setup, notices),
        NextLook => {
            let look = Look::ALL.into_iter().skip_while(|&look| look != settings.look()).nth(1).unwrap_or_default();
            settings.view = look.name().into();
            notices.tell_choice(describe(look), &Look::ALL.map(describe));
        }
        AutoStop => settings.stop_when_settled ^= true,
        Minimap => settings.minimap ^= true,
        Trails => settings.trails ^= true,
        Calm => settings.calm ^= true,
        NextPalette => {
            let mut later = Palette::ALL.into_iter().skip_while(|&palette| palette != settings.palette());
            settings.palette = later.nth(1).unwrap_or(Palette::ALL[0]).name.into();
        }
    }
    true
}
