//! The entries of the group "Breeders and growth".

use crate::gallery::entry::{GalleryEntry, GalleryFile};

const GROUP: &str = "Breeders and growth";

pub(super) static ENTRIES: &[GalleryEntry] = &[
    GalleryEntry {
        name: "breeder",
        title: "Gosper's breeder",
        group: GROUP,
        description: "The first pattern whose population grew as the square of time. A fleet leaves a row of guns \
                      behind it, and they fill a triangle with gliders.",
        credit: "Bill Gosper, early 1970s",
        file: golly_file!(
            "Patterns/Life/Breeders/breeder.lif",
            13_451,
            "1a310608ac13f79f354c59b6199da4b022a0b0ef09c2dd488f7a8174e8365422"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/breeder.png"),
        auto_fits: true,
        bookmarks: &[
            "region 0,0,749x338 generation 0 speed 120: The fleet",
            "region 0,-334,1749x672 generation 2000 speed 120: The triangle",
        ],
    },
    GalleryEntry {
        name: "slide-breeder",
        title: "Slide-gun breeder",
        group: GROUP,
        description: "A breeder that stays where it is. Two banks of slide guns fill an ever larger wedge with \
                      gliders.",
        credit: "Makoto Kohno, 2002",
        file: golly_file!(
            "Patterns/Life/Breeders/slide-breeder.rle",
            66_711,
            "cb8ed52608c8c84d762daba8436be30cb3b6988909b58c41b732464e495ddd51"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/slide-breeder.png"),
        auto_fits: true,
        bookmarks: &[
            "region 0,0,2393x4182 generation 0 speed 480: The start",
            "region 0,-471,4334x4653 generation 8000 speed 240: The wedge",
        ],
    },
    GalleryEntry {
        name: "metacatacryst",
        title: "Metacatacryst",
        group: GROUP,
        description: "Just 52 cells, whose population grows as the square of time. From far away its parts repeat at \
                      ever larger sizes.",
        credit: "Nick Gotts, 2000",
        file: golly_file!(
            "Patterns/HashLife/metacatacryst.mc",
            1138,
            "c48c069df1ae510c953a7e9f2a771fc88f08ace4b9f526455ae92eb815505109"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/metacatacryst.png"),
        auto_fits: true,
        bookmarks: &[
            "region 0,0,59739x14663 generation 0 speed 983040: The start",
            "region -4193992,-4194169,8448022x8402926 generation 2^24 speed 983040: After 16 million generations",
            "region -1073741824,-1073741824,2147483648x2147483648 generation 2^32 speed 2^26: After 4 billion",
        ],
    },
    GalleryEntry {
        name: "ping-pong",
        title: "Switch-engine ping-pong",
        group: GROUP,
        description: "Just 23 cells, very far apart, whose population grows as the square of time. It set the record \
                      for the fewest cells.",
        credit: "Michael Simkin, 2014",
        file: golly_file!(
            "Patterns/Life/Breeders/switch-engine-ping-pong.rle",
            364,
            "08c2ff1e513e63aa162ae80b64df6cc22aa33e1ea5cf71c00b4ff9af97e809bf"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/ping-pong.png"),
        auto_fits: true,
        bookmarks: &[
            "region 0,0,210515x183739 generation 0 speed 491520: The start",
            "region -2097133,-2095897,4404623x4376770 generation 2^23 speed 491520: After 8 million generations",
        ],
    },
    GalleryEntry {
        name: "jagged-lines",
        title: "Jagged lines",
        group: GROUP,
        description: "Two streams of spaceships collide at a drifting point, and draw zigzags of gliders.",
        credit: "Dean Hickerson, 2005",
        file: golly_file!(
            "Patterns/HashLife/jagged.mc",
            3232,
            "3bbda8d81d7575cd732d7f27520ea6304fe099bbab7a0b5454eff00efdb46d20"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/jagged-lines.png"),
        auto_fits: true,
        bookmarks: &[
            "region 0,0,125x67 generation 0 speed 480: The start",
            "region -1500,-1500,3000x1600 generation 8192 speed 240: The zigzags",
        ],
    },
    GalleryEntry {
        name: "unlimited-novelty",
        title: "Unlimited novelty",
        group: GROUP,
        description: "Two small engines fire gliders at each other's debris. New kinds of collision keep appearing, \
                      seemingly for ever.",
        credit: "Bill Gosper, 2006",
        file: golly_file!(
            "Patterns/HashLife/unlimited-novelty.mc",
            699,
            "5b4887e2375fad03de29aa5389224f6e68d5a39ca40a9120c09a9c1235b5afda"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/unlimited-novelty.png"),
        auto_fits: true,
        bookmarks: &[
            "region 0,0,62x69 generation 0 speed 960: The start",
            "region -45000,-35000,110000x100000 generation 2^17 speed 960: A web of gliders",
        ],
    },
    GalleryEntry {
        name: "line-puffer",
        title: "Line puffer",
        group: GROUP,
        description: "A straight wall of cells flies along, trailing smoke. The wall stays the same, while the smoke \
                      keeps taking new shapes.",
        credit: "Tim Coe, 1996",
        file: golly_file!(
            "Patterns/Life/Puffers/line-puffer-superstable.rle",
            3112,
            "92ec526fcfde24bc1cefa05bccd9d11a0d74316621b72a8309055e823b436cc9"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/line-puffer.png"),
        auto_fits: false,
        bookmarks: &[
            "region -100,-120,1200x400 generation 0 speed 60: The plume",
            "region -20,-10,240x180 generation 0 speed 15: The line",
        ],
    },
    GalleryEntry {
        name: "cambrian-explosion",
        title: "Cambrian explosion",
        group: GROUP,
        description: "A whole zoo in one world. Spaceships, puffers and growing wicks of many speeds all set off at \
                      once.",
        credit: "From Golly's collection, based on a pattern in Alan Hensel's",
        file: golly_file!(
            "Patterns/Life/Miscellaneous/Cambrian-Explosion.rle",
            78_025,
            "ca6f256415c973d53acd5f066919a943c4067fe7920668041384ab1e6a9978b1"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/cambrian-explosion.png"),
        auto_fits: false,
        bookmarks: &[
            "region -1200,-1000,1700x1400 speed 30: The whole zoo",
            "region -815,-550,1028x672 generation 0 speed 15: The start",
        ],
    },
];
