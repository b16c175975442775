//! Everything that a key, a menu entry or a button does. Each is described once, and those and the help follow.

use egui::{Event, InputState, Key, KeyboardShortcut, Modifiers};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Menu {
    File,
    Edit,
    Tools,
    Time,
    View,
}

impl Menu {
    pub(super) const ALL: [Self; 5] = [Self::File, Self::Edit, Self::Tools, Self::Time, Self::View];
}

pub(super) struct Description {
    pub(super) action: Action,
    pub(super) menu: Menu,
    /// Entries with different groups have a line between them.
    pub(super) group: u8,
    pub(super) label: &'static str,
    pub(super) help: &'static str,
    /// The first is the one that is shown.
    keys: &'static [KeyboardShortcut],
}

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

macro_rules! actions {
    ($($menu:ident $group:literal $action:ident $label:literal [$($modifiers:ident $key:ident),+] $help:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(super) enum Action {
            $($action,)*
        }

        /// In the order of [`Action`].
        pub(super) const ACTIONS: &[Description] = &[$(Description {
            action: Action::$action,
            menu: Menu::$menu,
            group: $group,
            label: $label,
            help: $help,
            keys: &[$(KeyboardShortcut::new($modifiers, Key::$key)),+],
        },)*];
    };
}

actions! {
    File 0 New           "New…"           [CTRL N]       "Make an empty world or a soup";
    File 0 Open          "Open…"          [CTRL O]       "Open a pattern file";
    File 0 OpenClipboard "Open clipboard" [CTRL_SHIFT O] "Open the clipboard as a pattern";
    File 0 Library       "Library"        [PLAIN L]      "Show the pattern library";
    File 1 Save          "Save"           [CTRL S]       "Save this generation";
    File 1 SaveAs        "Save as…"       [CTRL_SHIFT S] "Save under another name";
    File 1 Screenshot    "Screenshot"     [PLAIN F12]    "Save the view as a picture";
    File 2 Quit          "Quit"           [CTRL Q]       "Quit";

    Edit 0 Undo          "Undo"         [CTRL Z]                        "Go back to before the last edit";
    Edit 0 Redo          "Redo"         [CTRL_SHIFT Z, CTRL Y]          "Make that edit again";
    Edit 1 Cut           "Cut"          [CTRL X]                        "Copy the selection and clear it";
    Edit 1 Copy          "Copy"         [CTRL C]                        "Copy the selection, or all, as RLE";
    Edit 1 Paste         "Paste"        [CTRL V]                        "Paste, to be placed with a click";
    Edit 1 SelectAll     "Select all"   [CTRL A]                        "Select everything";
    Edit 2 TurnRight     "Rotate right" [PLAIN Period]                  "Rotate selection or paste clockwise";
    Edit 2 TurnLeft      "Rotate left"  [PLAIN Comma]                   "Rotate it anticlockwise";
    Edit 2 FlipAcross    "Flip across"  [PLAIN X]                       "Flip it left to right";
    Edit 2 FlipDown      "Flip down"    [PLAIN Y]                       "Flip it top to bottom";
    Edit 2 Clear         "Clear"        [PLAIN Delete, PLAIN Backspace] "Clear the selection";
    Edit 2 Fill          "Random fill"  [CTRL R]                        "Fill the selection with a soup";
    Edit 3 World         "World"        [PLAIN E]                       "Change rule, edges, size or engine";
    Edit 3 History       "History"      [PLAIN Num8]                    "Turn the rule's History on or off";

    Tools 0 Pan          "Pan"           [PLAIN Num1] "Left button pans, right draws";
    Tools 0 Draw         "Draw"          [PLAIN Num2] "Left button draws live cells";
    Tools 0 Erase        "Erase"         [PLAIN Num3] "Left button erases";
    Tools 0 Obstacle     "Obstacle"      [PLAIN Num4] "Left button draws obstacles";
    Tools 0 Select       "Select"        [PLAIN Num5] "Left button selects";
    Tools 1 SmallerBrush "Smaller brush" [PLAIN J]    "Make the brush smaller";
    Tools 1 LargerBrush  "Larger brush"  [PLAIN K]    "Make the brush larger";
    Tools 1 LowerState   "Previous state" [PLAIN Num6] "Draw with the previous state";
    Tools 1 HigherState  "Next state"    [PLAIN Num7] "Draw with the next state";
    Tools 2 Identify     "Identify"      [PLAIN I]    "Find the period and speed";
    Tools 2 Analyse      "Analyse"       [PLAIN P]    "Plot population and activity";
    Tools 2 Compare      "Compare"       [PLAIN C]    "Compare the engines' speed";

    Time 0 RunOrStop     "Run"        [PLAIN Enter]              "Run or stop";
    Time 0 Step          "Step"       [PLAIN Space]              "Step one generation";
    Time 0 BigStep       "Big step"   [PLAIN Tab]                "Step 64 frames' worth";
    Time 0 Back          "Back"       [PLAIN B]                  "Step back one generation";
    Time 0 Cancel        "Cancel"     [PLAIN Escape]             "Drop a paste, stop, or deselect";
    Time 1 Advance       "Advance…"   [PLAIN N]                  "Advance N generations";
    Time 1 GoTo          "Go to…"     [PLAIN G]                  "Go to generation N";
    Time 1 Reset         "Reset"      [PLAIN R]                  "Go back to the start";
    Time 2 Slower        "Slower"     [PLAIN Minus]              "Halve the speed";
    Time 2 Faster        "Faster"     [PLAIN Plus, PLAIN Equals] "Double the speed";
    Time 2 Hyperspeed    "Hyperspeed" [PLAIN H]                  "Run, and keep doubling the speed";
    Time 2 AutoStop   "Stop when settled" [PLAIN Num9]        "Stop a run once all has settled";

    View 0 ZoomOut       "Zoom out"     [PLAIN OpenBracket]            "Zoom out";
    View 0 ZoomIn        "Zoom in"      [PLAIN CloseBracket]           "Zoom in";
    View 0 Fit           "Fit"          [PLAIN F]                      "Fit the world in the window";
    View 0 AutoFit       "Auto-fit"     [PLAIN T]                      "Keep it fitted as it runs";
    View 0 Follow        "Follow"       [PLAIN O]                      "Follow the spaceship";
    View 0 NextActive    "Next active"  [PLAIN Q]                      "Fly to the next active place";
    View 1 NextLook      "Next view"    [PLAIN Num0]                   "Show density, activity or age";
    View 1 Minimap       "Minimap"      [PLAIN M]                      "Show a map when zoomed in";
    View 1 Trails        "Trails"       [PLAIN V]                      "Show where cells have been";
    View 1 Calm          "Calm"         [PLAIN Z]                      "Blend frames, so nothing strobes";
    View 1 NextPalette   "Next palette" [PLAIN U]                      "Change the colours";
    View 2 Help          "Help"         [PLAIN F1, PLAIN Questionmark] "Show or hide this list";
}

impl Action {
    pub(super) fn description(self) -> &'static Description {
        &ACTIONS[self as usize]
    }

    /// Whether its key still works while a text field has the focus.
    pub(super) fn works_while_typing(self) -> bool {
        use Action::*;
        matches!(self, New | Open | Save | SaveAs | Screenshot | Quit)
    }

    /// Whether holding the key does it again and again.
    fn repeats(self) -> bool {
        use Action::*;
        matches!(
            self,
            Step | BigStep
                | Back
                | Slower
                | Faster
                | ZoomOut
                | ZoomIn
                | Undo
                | Redo
                | SmallerBrush
                | LargerBrush
                | LowerState
                | HigherState
        )
    }

    /// Those whose keys were pressed since the last frame, in order.
    pub(super) fn typed(input: &InputState) -> Vec<Self> {
        let action_of = |event: &Event| {
            let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return None };
            // Without Ctrl, Shift and AltGr are not compared, because some layouts need them for these very symbols.
            let held = match modifiers {
                Modifiers { command: true, alt: false, shift: true, .. } => CTRL_SHIFT,
                Modifiers { command: true, alt: false, .. } => CTRL,
                Modifiers { alt: true, .. } if key == Key::Tab => return None,
                _ => PLAIN,
            };
            let known = ACTIONS.iter().find(|known| known.keys.contains(&KeyboardShortcut::new(held, key)))?;
            (known.action.repeats() || !repeat).then_some(known.action)
        };
        input.events.iter().filter_map(action_of).collect()
    }
}

impl Description {
    pub(super) fn key_name(&self, context: &egui::Context) -> String {
        match self.keys[0] {
            KeyboardShortcut { modifiers: PLAIN, .. } => self.plain_key().to_owned(),
            shortcut => context.format_shortcut(&shortcut),
        }
    }

    pub(super) fn plain_key(&self) -> &'static str {
        match self.keys[0].logical_key {
            // These signs are too small to be seen on their own.
            key @ (Key::Comma | Key::Period) => key.name(),
            key => key.symbol_or_name(),
        }
    }
}

#[test]
fn no_two_actions_share_a_key() {
    let keys: Vec<_> = ACTIONS.iter().flat_map(|action| action.keys).collect();
    assert_eq!(std::collections::HashSet::<_>::from_iter(&keys).len(), keys.len());
}
