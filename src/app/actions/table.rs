//! Everything that a key, a menu entry or a button does. Each is described once, and those, the command palette and the
//! help follow.

use egui::{Event, InputState, Key, KeyboardShortcut, Modifiers};
use lucide_icons::Icon;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Menu {
    File,
    Edit,
    Tools,
    World,
    Time,
    Go,
    View,
}

impl Menu {
    pub(crate) const ALL: [Self; 7] =
        [Self::File, Self::Edit, Self::Tools, Self::World, Self::Time, Self::Go, Self::View];

    pub(crate) fn actions(self) -> impl Iterator<Item = &'static Description> {
        ACTIONS.iter().filter(move |description| description.menu == self && description.action.is_offered())
    }
}

pub(crate) struct Description {
    pub(crate) action: Action,
    pub(crate) menu: Menu,
    /// Entries with different groups have a line between them.
    pub(crate) group: u8,
    pub(crate) icon: Icon,
    pub(crate) label: &'static str,
    pub(crate) help: &'static str,
    /// The first is the one that is shown.
    keys: &'static [KeyboardShortcut],
}

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// The browser keeps these for itself. On a page they are typed with Alt, which takes the place of any Ctrl.
pub(crate) const BROWSERS_KEYS: [KeyboardShortcut; 18] = {
    use Key::*;
    const fn ctrl(key: Key) -> KeyboardShortcut {
        KeyboardShortcut::new(CTRL, key)
    }
    [
        ctrl(N),
        ctrl(T),
        ctrl(W),
        ctrl(L),
        ctrl(R),
        ctrl(Tab),
        ctrl(PageUp),
        ctrl(PageDown),
        ctrl(Num1),
        ctrl(Num2),
        ctrl(Num3),
        ctrl(Num4),
        ctrl(Num5),
        KeyboardShortcut::new(CTRL_SHIFT, Tab),
        KeyboardShortcut::new(CTRL_SHIFT, P),
        KeyboardShortcut::new(PLAIN, F5),
        KeyboardShortcut::new(PLAIN, F11),
        KeyboardShortcut::new(PLAIN, F12),
    ]
};

macro_rules! actions {
    ($($menu:ident $group:literal $action:ident $icon:ident $label:literal [$($modifiers:ident $key:ident),*] $help:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Action {
            $($action,)*
        }

        /// In the order of [`Action`].
        pub(crate) const ACTIONS: &[Description] = &[$(Description {
            action: Action::$action,
            menu: Menu::$menu,
            group: $group,
            icon: Icon::$icon,
            label: $label,
            help: $help,
            keys: &[$(KeyboardShortcut::new($modifiers, Key::$key)),*],
        },)*];
    };
}

actions! {
    File 0 New           FilePlus       "New…" [CTRL N] "Make an empty world or a soup";
    File 0 Open          FolderOpen     "Open…" [CTRL O] "Open a pattern file in this tab";
    File 0 OpenClipboard ClipboardPaste "Open clipboard" [CTRL_SHIFT O] "Open the clipboard as a pattern";
    File 0 Library       LibraryBig     "Library" [PLAIN L] "Show the pattern library";
    File 1 NewTab        Plus           "New tab" [CTRL T] "Open an empty tab";
    File 1 OpenInTab     FolderPlus     "Open in a new tab…" [] "Open a file beside this one";
    File 1 DuplicateTab  CopyPlus       "Duplicate tab" [CTRL_SHIFT D] "Copy this world into a new tab";
    File 1 CloseTab      X              "Close tab" [CTRL W] "Close this tab";
    File 2 Save          Save           "Save" [CTRL S] "Save this generation";
    File 2 SaveAs        SaveAll        "Save as…" [CTRL_SHIFT S] "Save under another name";
    File 3 Screenshot    Camera         "Screenshot" [PLAIN F12] "Save the view as a picture";
    File 3 Record        Video          "Record video" [PLAIN F9] "Record the view, or end a recording";
    File 3 RecordGif     Film           "Record GIF" [CTRL F9] "Record the view as an animated GIF";
    File 3 CopyLink      Share2         "Copy link" [] "Copy a link to this generation and view";
    File 3 CopyCommand   Terminal       "Copy view as a command" [] "Copy the line that renders this view";
    File 4 Quit          LogOut         "Quit" [CTRL Q] "Quit";

    Edit 0 Undo          Undo2           "Undo" [CTRL Z] "Go back to before the last edit";
    Edit 0 Redo          Redo2           "Redo" [CTRL_SHIFT Z, CTRL Y] "Make that edit again";
    Edit 1 Cut           Scissors        "Cut" [CTRL X] "Copy the selection and clear it";
    Edit 1 Copy          Copy            "Copy" [CTRL C] "Copy the selection, or all, as RLE";
    Edit 1 Paste         ClipboardPaste  "Paste" [CTRL V] "Paste, to be placed with a click";
    Edit 1 SelectAll     SquareDashed    "Select all" [CTRL A] "Select everything";
    Edit 1 Clear         Trash2          "Clear" [PLAIN Delete, PLAIN Backspace] "Clear the selection";
    Edit 1 Fill          Dices           "Random fill" [CTRL R] "Fill the selection with a soup";
    Edit 2 TurnLeft      RotateCcw       "Rotate left" [PLAIN Comma] "Rotate selection or paste anticlockwise";
    Edit 2 TurnRight     RotateCw        "Rotate right" [PLAIN Period] "Rotate selection or paste clockwise";
    Edit 2 FlipAcross    FlipVertical2   "Flip across" [PLAIN X] "Flip selection or paste left to right";
    Edit 2 FlipDown      FlipHorizontal2 "Flip down" [PLAIN Y] "Flip selection or paste top to bottom";
    Edit 2 StepPieceBack ChevronLeft     "Earlier phase" [PLAIN PageUp] "Step only the selection or paste back";
    Edit 2 StepPiece     ChevronRight    "Later phase" [PLAIN PageDown] "Step only the selection or paste on";
    Edit 3 NudgeLeft     ArrowLeft       "Nudge left" [CTRL ArrowLeft] "Move selection or paste one cell left";
    Edit 3 NudgeRight    ArrowRight      "Nudge right" [CTRL ArrowRight] "Move selection or paste one cell right";
    Edit 3 NudgeUp       ArrowUp         "Nudge up" [CTRL ArrowUp] "Move selection or paste one cell up";
    Edit 3 NudgeDown     ArrowDown       "Nudge down" [CTRL ArrowDown] "Move selection or paste one cell down";
    Edit 4 PasteOr       SquaresUnite    "Paste mode: or" [] "A paste adds to the cells under it";
    Edit 4 PasteCopy     Replace         "Paste mode: copy" [] "A paste replaces all in its rectangle";
    Edit 4 PasteXor      SquaresExclude  "Paste mode: xor" [] "A paste flips the cells under it";

    Tools 0 Pan          Hand                     "Pan" [PLAIN Num1] "Left button pans, right draws";
    Tools 0 Draw         Pencil                   "Draw" [PLAIN Num2] "Left button draws live cells";
    Tools 0 Erase        Eraser                   "Erase" [PLAIN Num3] "Left button erases";
    Tools 0 Obstacle     BrickWall                "Obstacle" [PLAIN Num4] "Left button draws obstacles";
    Tools 0 Select       SquareDashedMousePointer "Select" [PLAIN Num5] "Left button selects, or drags a selection";
    Tools 1 Freehand     LineSquiggle             "Freehand" [CTRL Num1] "Draw or erase along the pointer's way";
    Tools 1 Line         Slash                    "Line" [CTRL Num2] "Drag out straight lines";
    Tools 1 Rectangle    Square                   "Rectangle" [CTRL Num3] "Drag out rectangles";
    Tools 1 Ellipse      Circle                   "Ellipse" [CTRL Num4] "Drag out ellipses";
    Tools 1 Flood        PaintBucket              "Flood fill" [CTRL Num5] "Fill the area that is clicked";
    Tools 2 Text         Type                     "Text" [] "Bring in text as cells or obstacles";
    Tools 2 Picture      Image                    "Picture…" [] "Bring in a picture as cells or obstacles";
    Tools 3 SmallerBrush Minus                    "Smaller brush" [PLAIN J] "Make the brush smaller";
    Tools 3 LargerBrush  Plus                     "Larger brush" [PLAIN K] "Make the brush larger";
    Tools 3 LowerState   ChevronUp                "Previous state" [PLAIN Num6] "Draw with the previous state";
    Tools 3 HigherState  ChevronDown              "Next state" [PLAIN Num7] "Draw with the next state";

    World 0 World      Globe      "World" [PLAIN E] "Change rule, edges, size or engine";
    World 0 Rules      ScrollText "Rules" [PLAIN F4] "Try the named rules on soups";
    World 1 NewSoup    Dices      "New soup" [PLAIN F5] "Start a new soup under this rule";
    World 1 RandomRule Shuffle    "Random rule" [CTRL F5] "Change to a rule at random";
    World 1 MutateRule Dna        "Mutate rule" [CTRL_SHIFT F5] "Change the rule slightly";
    World 1 History    History    "History" [PLAIN Num8] "Turn History, the envelope, on or off";
    World 2 Identify   ScanSearch "Identify" [PLAIN I] "Find its period, speed and fate";
    World 2 Analyse    ChartLine  "Analyse" [PLAIN P] "Plot population and activity";
    World 2 Census     Shapes     "Census" [PLAIN F7] "List the objects, the rarest first";
    World 2 Compare    Gauge      "Compare" [PLAIN C] "Compare the engines' speed";

    Time 0 RunOrStop  Play          "Run" [PLAIN Enter] "Run or stop";
    Time 0 Step       StepForward   "Step" [PLAIN Space] "Step one generation";
    Time 0 BigStep    FastForward   "Big step" [PLAIN Tab] "Step 64 frames' worth";
    Time 0 Back       StepBack      "Back" [PLAIN B] "Step back one generation";
    Time 0 Cancel     X             "Cancel" [PLAIN Escape] "Drop a paste, stop, or deselect";
    Time 1 Advance    ChevronsRight "Advance…" [PLAIN N] "Advance N generations";
    Time 1 GoTo       Hash          "Go to generation…" [PLAIN G] "Go to generation N";
    Time 1 Reset      SkipBack      "Reset" [PLAIN R] "Go back to the start, keeping the rule";
    Time 2 Slower     Minus         "Slower" [PLAIN Minus] "Halve the speed";
    Time 2 Faster     Plus          "Faster" [PLAIN Plus, PLAIN Equals] "Double the speed";
    Time 2 Hyperspeed Rocket        "Hyperspeed" [PLAIN H] "Run, and keep doubling the speed";
    Time 2 AutoStop   Timer         "Stop when settled" [PLAIN Num9] "Stop a run once all has settled";

    Go 0 Fit               Scan         "Fit" [PLAIN F] "Fit the world in the window";
    Go 0 GoToCell          Crosshair    "Go to coordinates…" [CTRL G] "Fly to a cell";
    Go 0 GoToSelection     Focus        "Go to selection" [CTRL F] "Fit the selection in the window";
    Go 0 NextActive        Flame        "Next active" [PLAIN Q] "Fly to the next active place";
    Go 0 LastView          CornerUpLeft "Last view" [CTRL B] "Fly back to the last view";
    Go 1 AutoFit           Expand       "Auto-fit" [PLAIN T] "Keep it fitted as it runs";
    Go 1 Follow            LocateFixed  "Follow" [PLAIN O] "Follow the spaceship";
    Go 1 FollowVelocity    Navigation   "Follow a velocity…" [] "Move the view at a typed velocity";
    Go 2 Places            MapPin       "Places" [CTRL_SHIFT B] "List the bookmarks and labels";
    Go 2 AddBookmark       BookmarkPlus "Add bookmark…" [CTRL D] "Keep this view under a name";
    Go 2 AddLabel          Tag          "Add label…" [CTRL L] "Write a label on the world";
    Go 2 PreviousBookmark  ChevronLeft  "Previous bookmark" [PLAIN F2] "Fly to the previous bookmark";
    Go 2 NextBookmark      ChevronRight "Next bookmark" [PLAIN F3] "Fly to the next bookmark";
    Go 3 PlayFlight        Route        "Play the flight" [PLAIN F6] "Fly through all the bookmarks";
    Go 3 RecordFlight      Clapperboard "Record the flight" [] "Record the flight through the bookmarks";
    Go 3 CopyFlightCommand Terminal     "Copy flight as a command" [] "Copy the line that renders the flight";

    View 0 ZoomIn        ZoomIn                "Zoom in" [PLAIN CloseBracket] "Zoom in";
    View 0 ZoomOut       ZoomOut               "Zoom out" [PLAIN OpenBracket] "Zoom out";
    View 1 NextViewMode  Layers                "Next view" [PLAIN Num0] "Show density, activity or age";
    View 1 NextPalette   Palette               "Next palette" [PLAIN U] "Change the colours";
    View 1 Minimap       Map                   "Minimap" [PLAIN M] "Show a map when zoomed in";
    View 1 Trails        Footprints            "Trails" [PLAIN V] "Show where cells have been";
    View 1 Calm          Waves                 "Calm" [PLAIN Z] "Blend frames, so nothing strobes";
    View 1 Labels        Tags                  "Labels" [] "Show the labels";
    View 1 ObjectNames   MousePointer2         "Object names" [] "Name the object under the pointer";
    View 2 NextTab       ChevronRight          "Next tab" [CTRL PageDown, CTRL Tab] "Show the next tab";
    View 2 PreviousTab   ChevronLeft           "Previous tab" [CTRL PageUp, CTRL_SHIFT Tab] "Show the previous tab";
    View 2 Split         Columns2              "Split view" [PLAIN F8] "Show two tabs side by side";
    View 2 SplitWithCopy SquareSplitHorizontal "Split with a copy" [CTRL F8] "Show this world beside a copy of it";
    View 2 LinkViews     Link                  "Link the two views" [] "Give both one camera and generation";
    View 3 FullScreen    Maximize              "Full screen" [PLAIN F11] "Fill the screen";
    View 3 HideInterface EyeOff                "Hide the interface" [PLAIN F10] "Show only the world";
    View 4 Commands      Search                "Commands…" [CTRL K, CTRL P, CTRL_SHIFT P] "Search all that the window can do";
    View 4 Help          CircleHelp            "Help" [PLAIN F1, PLAIN Questionmark] "Show or hide the list of keys";
}

impl Action {
    pub(crate) fn description(self) -> &'static Description {
        &ACTIONS[self as usize]
    }

    /// A page has no command line, video encoder or window of its own, and a window has no address to link to.
    pub(crate) fn is_offered(self) -> bool {
        use Action::*;
        match self {
            CopyLink => cfg!(browser),
            Quit | Record | CopyCommand | CopyFlightCommand => !cfg!(browser),
            _ => true,
        }
    }

    /// Whether its key still works while a text field has the focus.
    pub(crate) fn works_while_typing(self) -> bool {
        use Action::*;
        matches!(
            self,
            New | NewTab | Open | Save | SaveAs | Screenshot | Record | FullScreen | NewSoup | Commands | Quit
        )
    }

    /// Whether holding the key does it again and again.
    fn repeats(self) -> bool {
        use Action::*;
        let steps = [Step, BigStep, Back, Slower, Faster, ZoomOut, ZoomIn, Undo, Redo];
        let tools = [SmallerBrush, LargerBrush, LowerState, HigherState];
        let pieces = [NudgeLeft, NudgeRight, NudgeUp, NudgeDown, StepPiece, StepPieceBack];
        steps.contains(&self) || tools.contains(&self) || pieces.contains(&self)
    }

    /// Whether it may open or close a dialog.
    pub(crate) fn moves_focus(self) -> bool {
        use Action::*;
        self.description().label.ends_with('…') || matches!(self, Save | CloseTab | Quit | Help | RunOrStop | Cancel)
    }

    /// The one whose key an event presses.
    pub(crate) fn of_event(event: &Event) -> Option<Self> {
        let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return None };
        let shortcut = KeyboardShortcut::new(held_for_shortcut(modifiers)?, key);
        let known = ACTIONS.iter().find(|known| known.keys.contains(&shortcut) && known.action.is_offered())?;
        let switches_windows = modifiers.alt && key == Key::Tab;
        (!switches_windows && (known.action.repeats() || !repeat)).then_some(known.action)
    }

    /// Those whose keys were pressed since the last frame, in order.
    pub(crate) fn typed(input: &InputState) -> Vec<Self> {
        input.events.iter().filter_map(Self::of_event).collect()
    }
}

/// Without Ctrl, Shift and AltGr are not compared, because some layouts need them for the very symbols that are keys
/// here. Absent for the Control key of a Mac, which is not its Ctrl.
pub(crate) fn held_for_shortcut(modifiers: Modifiers) -> Option<Modifiers> {
    match modifiers {
        Modifiers { command: true, alt: false, shift: true, .. } => Some(CTRL_SHIFT),
        Modifiers { command: true, alt: false, .. } => Some(CTRL),
        Modifiers { ctrl: true, command: false, .. } | Modifiers { mac_cmd: true, .. } => None,
        _ => Some(PLAIN),
    }
}

impl Description {
    /// Empty if it has no key.
    pub(crate) fn key_name(&self, context: &egui::Context) -> String {
        let Some(shortcut @ KeyboardShortcut { modifiers, .. }) = self.keys.first() else { return String::new() };
        let held = match modifiers.command {
            _ if cfg!(browser) && BROWSERS_KEYS.contains(shortcut) => "Alt+",
            true if context.os().is_mac() => "Cmd+",
            true => "Ctrl+",
            false => "",
        };
        [held, if modifiers.shift { "Shift+" } else { "" }, self.plain_key()].concat()
    }

    /// Without its modifiers.
    pub(crate) fn plain_key(&self) -> &'static str {
        self.keys.first().map_or("", |shortcut| match shortcut.logical_key {
            key @ (Key::OpenBracket | Key::CloseBracket | Key::Plus | Key::Minus) => key.symbol_or_name(),
            key => key.name(),
        })
    }
}

#[test]
fn no_two_actions_share_a_key_or_a_label() {
    let keys: Vec<_> = ACTIONS.iter().flat_map(|action| action.keys).collect();
    assert_eq!(std::collections::HashSet::<_>::from_iter(&keys).len(), keys.len());
    assert_eq!(
        std::collections::HashSet::<_>::from_iter(ACTIONS.iter().map(|action| action.label)).len(),
        ACTIONS.len()
    );
}
