//! The table of LifeViewer's commands, which says what each is about and which words after it are its arguments.

use std::collections::HashMap;
use std::sync::LazyLock;

/// What a command is about. Each topic has one reader.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScriptTopic {
    /// When the world runs, and how fast.
    Playback,
    /// The view, the waypoints with their captions, and the points of interest.
    Camera,
    /// Colours, grid lines, labels, arrows and polygons.
    Look,
    /// Commands that change cells.
    Cells,
    /// The size and the controls of a viewer on a web page.
    Page,
    /// Commands that tune or silence LifeViewer's own machinery. They need nothing here, so they count as followed.
    Housekeeping,
    /// A word that is not a command.
    Unknown,
}

/// The form of a command's arguments.
#[derive(Debug, Clone, Copy)]
pub(super) enum ArgumentForm {
    /// At most this many numbers, and then perhaps one of these words.
    Numbers(usize, &'static [&'static str]),
    /// One word that is not a command, or one of these words.
    Name(&'static [&'static str]),
    /// Any word, and then at most this many numbers.
    WordAndNumbers(usize),
    /// A quoted text.
    Text,
    /// Three numbers, perhaps `FIXED`, and a quoted text.
    Label,
    /// What to colour, and then three numbers or the colour's name or code.
    Colour,
    /// Cells, their position and their turn, and perhaps `XT` or `YT` with a list of numbers.
    Piece,
    /// A name, and then cells, their position and their turn.
    NamedPiece,
    /// Perhaps `EVERY`, and then numbers and the names of recipes.
    PasteTimes,
}

/// The keyword given to a quoted text that stands alone, which is a waypoint's caption or a point's title.
pub(super) const CAPTION: &str = "\"";

/// The commands that only set up LifeViewer's button for a random rule. No cell is wrong for want of them.
pub(super) const OF_RANDOM_RULES: [&str; 3] = ["RANDCHANCE", "RANDREVERSIBLE", "RANDFIXEDPOP"];

/// The words that turn or reflect a pasted piece.
pub(super) const TURNS: [&str; 8] = ["IDENTITY", "FLIP", "FLIPX", "FLIPY", "SWAPXY", "SWAPXYFLIP", "RCW", "RCCW"];

const NONE: ArgumentForm = ArgumentForm::Numbers(0, &[]);
const SWITCH: ArgumentForm = ArgumentForm::Numbers(0, &["OFF"]);
const NUMBER: ArgumentForm = ArgumentForm::Numbers(1, &[]);
/// A number, or `INITIAL`, by which a point of interest asks for the value that the script opened with.
const SETTING: ArgumentForm = ArgumentForm::Numbers(1, &["INITIAL"]);

const COMMANDS: &[(ScriptTopic, ArgumentForm, &str)] = {
    use ArgumentForm::*;
    use ScriptTopic::*;
    &[
        (Playback, SWITCH, "AUTOSTART"),
        (Playback, Numbers(1, &["OFF", "INITIAL"]), "LOOP STOP"),
        (Playback, Name(&[]), "STARTFROM"),
        (Playback, NONE, "REVERSESTART VIEWONLY AUTOIDENTIFY PLAYTIME TIME"),
        (Camera, SETTING, "X Y ZOOM GPS STEP ANGLE TILT"),
        (Camera, SWITCH, "AUTOFIT HISTORYFIT STATE1FIT"),
        (Camera, Numbers(2, &[]), "TRACK"),
        (Camera, Numbers(3, &[]), "TRACKLOOP"),
        (Camera, Numbers(4, &[]), "TRACKBOX"),
        (Camera, NUMBER, "T PAUSE POIT POITRANS"),
        (Camera, Numbers(0, &["ALL", "X", "Y", "ZOOM"]), "LINEAR BEZIER"),
        (Camera, Numbers(0, &["INITIAL"]), "POI ALL"),
        (Camera, NONE, "POIRESET POIPLAY POISTOP POIADDLABELS"),
        (Look, Name(&[]), "THEME"),
        (Look, Name(&["BASIC", "RAINBOW", "NEIGHBOR", "NEIGHBOUR"]), "SHADER"),
        (Look, Colour, "COLOR"),
        (Look, SWITCH, "GRID STARS SNOW LABELSHADOW ARROWSHADOW POLYSHADOW"),
        (Look, NUMBER, "GRIDMAJOR HISTORYSTATES AGESTATES GRAPHOPACITY LABELALPHA ARROWALPHA POLYALPHA POLYSIZE"),
        (Look, SETTING, "LAYERS DEPTH"),
        (Look, NONE, "BASIC RAINBOW NEIGHBOR HEXCELLS SQUARECELLS TRIANGULARCELLS CELLBORDERS ICONS GRAPH GRAPHPOINTS"),
        (Look, Label, "LABEL"),
        (Look, Name(&[]), "LABELALIGN"),
        (Look, Numbers(1, &["FIXED"]), "LABELSIZE LABELANGLE ARROWANGLE POLYANGLE"),
        (Look, Numbers(2, &["FIXED"]), "LABELTRACK ARROWTRACK POLYTRACK"),
        (Look, Numbers(1, &["OFF"]), "LABELVIEWDIST ARROWVIEWDIST POLYVIEWDIST"),
        (Look, Numbers(2, &["OFF"]), "LABELZOOMRANGE ARROWZOOMRANGE POLYZOOMRANGE"),
        (Look, Numbers(3, &["ALL"]), "LABELT ARROWT POLYT"),
        (Look, Numbers(2, &[]), "ARROWSIZE"),
        (Look, Numbers(5, &["FIXED"]), "ARROW"),
        (Look, Numbers(usize::MAX, &["FIXED"]), "POLYLINE POLYFILL"),
        (Cells, Piece, "PASTE"),
        (Cells, NamedPiece, "RLE"),
        (Cells, PasteTimes, "PASTET"),
        (Cells, WordAndNumbers(usize::MAX), "RECIPE"),
        (Cells, WordAndNumbers(0), "PASTEMODE RANDSEED"),
        (Cells, WordAndNumbers(1), "RANDCHANCE"),
        (Cells, Numbers(2, &[]), "PASTEDELTA"),
        (Cells, NUMBER, "XOFFSET YOFFSET RANDWIDTH RANDHEIGHT RANDFILL MAXGRIDSIZE DELETERANGE"),
        (Cells, NONE, "RANDOMIZE RANDOMIZE2 RANDREVERSIBLE RANDFIXEDPOP KILLGLIDERS"),
        (Page, NUMBER, "WIDTH HEIGHT POPUPWIDTH POPUPHEIGHT THUMBSIZE THUMBZOOM"),
        (Page, SWITCH, "THUMBNAIL THUMBLAUNCH"),
        (Page, Text, "TITLE"),
        (Page, NONE, "THUMBSTART MAXIMIZE NOGUI AUTOHIDEGUI NOSOURCE NOCOPY EXCLUSIVEPLAY IGNOREEXCLUSIVE"),
        (Page, NONE, "SHOWGENSTATS SHOWINFOBAR SHOWTIMING EXTENDEDTIMING"),
        (Housekeeping, NONE, "SUPPRESS HARDRESET NOSTEPBACK NOREPORT NOPERFWARNING NOTHROTTLE NOGRAPH"),
        (Housekeeping, NONE, "FASTLOOKUP QUALITY"),
    ]
};

/// One of LifeViewer's commands.
#[derive(Clone, Copy)]
pub(super) struct Keyword {
    /// The command's name. A command with two spellings has one name: `ZOOM`, `COLOR` or `NEIGHBOR`.
    pub(super) name: &'static str,
    pub(super) topic: ScriptTopic,
    pub(super) form: ArgumentForm,
}

impl Keyword {
    pub(super) fn find(word: &str) -> Option<Self> {
        static BY_NAME: LazyLock<HashMap<&str, Keyword>> = LazyLock::new(|| {
            let mut by_name = HashMap::new();
            for &(topic, form, names) in COMMANDS {
                by_name.extend(names.split(' ').map(|name| (name, Keyword { name, topic, form })));
            }
            by_name
        });
        let name = match word {
            "Z" => "ZOOM",
            "COLOUR" => "COLOR",
            "NEIGHBOUR" => "NEIGHBOR",
            name => name,
        };
        BY_NAME.get(name).copied()
    }
}
