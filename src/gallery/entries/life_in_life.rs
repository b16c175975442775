//! The entries of the group "Life in Life".

use crate::gallery::entry::{GalleryEntry, GalleryFile};

const GROUP: &str = "Life in Life";

pub(super) static ENTRIES: &[GalleryEntry] = &[
    GalleryEntry {
        name: "life-in-life",
        title: "Life in Life",
        group: GROUP,
        description: "Each square is a machine, 2,048 cells wide, that acts as one cell of a larger Game of Life. \
                      Zoom from the turning galaxy down to single gliders.",
        credit: "Brice Due, 2006; the galaxy by Jan Kok, 1971",
        file: golly_file!(
            "Patterns/HashLife/metapixel-galaxy.mc.gz",
            35_051,
            "80b475c2a7efc6652bacf207962032dc28c604af3508f2b9370906b2325cad07",
            unpacked "d575767a38e381f2899d6684013685c7fa2b32f2f6f572b820a4a7f361af0b29"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/life-in-life.png"),
        auto_fits: false,
        bookmarks: &[
            "region -16384,-16384,30720x30720 speed 61440: The whole galaxy",
            "region -6144,-10240,6144x6144 speed 7680: Nine squares",
            "region -4196,-8292,2248x2248 speed 1920: One square",
            "region -4196,-7112,520x520 speed 120: Its machinery",
            "region -4090,-6810,220x200 speed 30: Its rule, spelled out",
            "region -4088,-7030,56x56 speed 15: Single gliders",
        ],
    },
    GalleryEntry {
        name: "metapixel-counter",
        title: "Metapixel counter",
        group: GROUP,
        description: "A screen of 16 by 10 giant pixels counts in hexadecimal. Each pixel is lit by streams of \
                      spaceships.",
        credit: "Brice Due, 2007; modified by Dave Greene",
        file: golly_file!(
            "Patterns/HashLife/hexadecimal.mc.gz",
            30_053,
            "53d7c77b718ccb2d265e18bc9c79ded081b97ec9f1556cf54973edb97ec4be3b",
            unpacked "a9065c9343b193246459978fc6b494c35607b62aeb8e46390adec4768e5ab654"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/metapixel-counter.png"),
        auto_fits: false,
        bookmarks: &[
            "region 0,0,32768x20480 speed 30720: The screen",
            "region 6044,1948,2248x2248 speed 1920: One pixel",
            "region 5944,1848,400x400 speed 30: Between the pixels",
        ],
    },
    GalleryEntry {
        name: "metapixel-gun",
        title: "A gun of metapixels",
        group: GROUP,
        description: "Life imitates another rule. Over 100 million live cells make the squares of a world where \
                      B35/S236 runs a gun.",
        credit: "Brice Due, 2006; the gun by David Eppstein, 1998",
        file: golly_file!(
            "Patterns/HashLife/metapixel-p216-gun.mc.gz",
            40_840,
            "85b8e9975b0474d167ec508585462d9f98004e53ba2daf8cb4926b16407a760c",
            unpacked "1a4c5bdbeb894e83a6a93a1d020e85d89ec1cedf6562afceda311e9f79e95e2b"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/metapixel-gun.png"),
        auto_fits: false,
        bookmarks: &[
            "region -262144,-262144,290816x243712 speed 245760: The whole gun",
            "region -170000,-170000,50000x50000 speed 61440: Its squares",
            "region -163940,-153700,2248x2248 speed 1920: One square",
        ],
    },
    GalleryEntry {
        name: "unit-cell",
        title: "Unit Life cell",
        group: GROUP,
        description: "The first design for a Life cell made of Life. It counts the gliders from its neighbours, and \
                      takes 5,760 generations to decide its fate.",
        credit: "David Bell, 1996; rebuilt by Dave Greene, 2005",
        file: golly_file!(
            "Patterns/Life/Signal-Circuitry/Unit-Life-Cell-512x512.rle",
            13_881,
            "189e74cdbd7f668789930c80d82b1835dcb13b5bc6922e4695622a208d7c2aff"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/unit-cell.png"),
        auto_fits: false,
        bookmarks: &["region 0,0,512x512 speed 120: The whole cell", "region 130,130,180x180 speed 30: Its middle"],
    },
];
