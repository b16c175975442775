//! What each action does, and when it can.

use egui::Context;

use super::Explorer;
use super::asking::Dialog;
use super::clipboard::Use;
use crate::analysis::DEFAULT_GENERATIONS;
use crate::app::action::Action;
use crate::app::canvas::Tracking;
use crate::app::controls::State;
use crate::app::dialogs::{Count, CountDialog, NewWorld, fresh_seed};
use crate::app::editor::Tool;
use crate::app::panels;
use crate::app::settings::{LARGEST_BRUSH, Tab};
use crate::playback::{Command, Edit, Ink, Status, Target};
use crate::render::Palette;
use crate::world::tree::Turn;

fn tool_of(action: Action) -> Option<Tool> {
    Some(match action {
        Action::Pan => Tool::Pan,
        Action::Draw => Tool::Paint(Ink::Live),
        Action::Erase => Tool::Paint(Ink::Blank),
        Action::Obstacle => Tool::Paint(Ink::Obstacle),
        Action::Select => Tool::Select,
        _ => return None,
    })
}

fn tab_of(action: Action) -> Option<Tab> {
    Tab::ALL.into_iter().find(|tab| tab.action() == action)
}

impl Explorer {
    pub(super) fn state_of(&self, action: Action, status: &Status) -> State {
        use Action::*;
        let (editor, tracking, settings) = (&self.document.editor, &self.document.canvas.tracking, &self.settings);
        let ready_if = |is_ready: bool| if is_ready { State::Ready } else { State::Unavailable };
        match action {
            Undo => ready_if(status.can_undo),
            Redo => ready_if(status.can_redo),
            Back => ready_if(status.frame.generation > status.span.start),
            Cut | Clear | Fill => ready_if(editor.selection.is_some()),
            TurnRight | TurnLeft | FlipAcross | FlipDown => {
                ready_if(editor.selection.is_some() || editor.floating.is_some())
            }
            Pan | Draw | Erase | Obstacle | Select => State::Switch(tool_of(action) == Some(editor.tool)),
            World | Analyse | Compare => State::Switch(tab_of(action) == settings.panel),
            Library => State::Switch(settings.library),
            Hyperspeed => State::Switch(status.is_hyper),
            AutoFit => State::Switch(matches!(tracking, Tracking::Fit(_))),
            Follow => State::Switch(matches!(tracking, Tracking::Ship(..))),
            Minimap => State::Switch(settings.minimap),
            Trails => State::Switch(settings.trails),
            Calm => State::Switch(settings.calm),
            _ => State::Ready,
        }
    }

    pub(super) fn perform(&mut self, action: Action, context: &Context) {
        use Action::*;
        let status = self.status();
        let (document, settings, topology) = (&mut self.document, &mut self.settings, status.frame.shape.topology);
        let (playback, editor) = (&document.playback, &mut document.editor);
        match action {
            New => self.dialog = Some(Dialog::New(NewWorld::new(status.frame.shape))),
            Open => self.choose_file_to_open(),
            OpenClipboard => self.clipboard.ask_for_text(context, Use::Open),
            Library => {
                settings.library ^= true;
                settings.panel.take_if(|_| !panels::have_room_for_two(context));
            }
            Save => self.save(),
            SaveAs => self.choose_file_to_save(),
            Screenshot => self.screenshot.is_wanted = true,
            Quit => self.quit(),

            Undo | Redo => {
                editor.drop_turned_selection();
                playback.send(if action == Undo { Command::Undo } else { Command::Redo });
            }
            Cut | Clear | Fill if editor.selection.is_none() => self.ask_for_selection(),
            TurnRight | TurnLeft | FlipAcross | FlipDown if editor.selection.is_none() && editor.floating.is_none() => {
                self.ask_for_selection();
            }
            Cut | Copy => self.copy(action == Cut),
            Paste => self.clipboard.ask_for_text(context, Use::Paste),
            SelectAll => document.editor.selection = document.whole_area(&status.frame),
            TurnRight => editor.turn(Turn::Clockwise, playback, topology),
            TurnLeft => editor.turn(Turn::Anticlockwise, playback, topology),
            FlipAcross => editor.turn(Turn::LeftToRight, playback, topology),
            FlipDown => editor.turn(Turn::TopToBottom, playback, topology),
            Clear => editor.edit_selection(playback, Edit::Clear),
            Fill => {
                editor.edit_selection(playback, |area| Edit::Fill(area, settings.fill_percent / 100.0, fresh_seed()))
            }

            Pan | Draw | Erase | Obstacle | Select => editor.tool = tool_of(action).unwrap_or_default(),
            SmallerBrush => settings.brush = (settings.brush * 2 / 3).max(1),
            LargerBrush => settings.brush = (settings.brush * 3).div_ceil(2).min(LARGEST_BRUSH),
            Identify => document.identify(DEFAULT_GENERATIONS, &self.setup, &self.waker),
            World | Analyse | Compare => settings.panel = tab_of(action).filter(|&tab| settings.panel != Some(tab)),

            RunOrStop => playback.send(if status.is_running { Command::Stop } else { Command::Run }),
            Step => playback.send(Command::Go(Target::Step)),
            BigStep => playback.send(Command::Go(Target::BigStep)),
            Back => playback.send(Command::Go(Target::Back)),
            Cancel => self.cancel(&status),
            Advance => self.dialog = Some(Dialog::Count(CountDialog::new(Count::Ahead))),
            GoTo => self.dialog = Some(Dialog::Count(CountDialog::new(Count::Generation))),
            Reset => playback.send(Command::Go(Target::Reset)),
            Slower => playback.send(Command::Slower),
            Faster => playback.send(Command::Faster),
            Hyperspeed if status.is_hyper => playback.send(Command::Hyperspeed(false)),
            Hyperspeed => {
                [Command::Hyperspeed(true), Command::Run].into_iter().for_each(|command| playback.send(command))
            }

            ZoomOut => document.canvas.zoom_out(1.0),
            ZoomIn => document.canvas.zoom_out(-1.0),
            Fit => document.fit(&status.frame),
            AutoFit | Follow if self.state_of(action, &status) == State::Switch(true) => {
                self.document.canvas.tracking = Tracking::None
            }
            AutoFit => self.document.canvas.tracking = Tracking::Fit(None),
            Follow => self.document.follow(&status, &self.setup, &self.waker),
            Minimap => self.settings.minimap ^= true,
            Trails => self.settings.trails ^= true,
            Calm => self.settings.calm ^= true,
            NextPalette => {
                let mut later = Palette::ALL.into_iter().skip_while(|&palette| palette != self.settings.palette());
                self.settings.palette = later.nth(1).unwrap_or(Palette::ALL[0]).name.into();
            }
            Help => self.dialog = Some(Dialog::Help),
        }
    }

    fn ask_for_selection(&mut self) {
        self.notices.tell("Select some cells first, with the Select tool or Select all");
    }

    /// Undoes the most passing thing that there is.
    fn cancel(&mut self, status: &Status) {
        let document = &mut self.document;
        if document.editor.floating.take().is_some() || self.files.give_up() || document.finding.give_up() {
            return;
        }
        // Whether or not the status shows it yet, there may be a step in hand.
        document.playback.send(Command::Stop);
        if !status.is_running && status.errand.is_none() && !self.notices.dismiss_errors() {
            document.editor.selection = None;
        }
    }
}
