//! The entries of the group "Guns and circuits".

use crate::gallery::entry::{GalleryEntry, GalleryFile};

const GROUP: &str = "Guns and circuits";

pub(super) static ENTRIES: &[GalleryEntry] = &[
    GalleryEntry {
        name: "golly-ticker",
        title: "Golly ticker",
        group: GROUP,
        description: "A scrolling sign. Loops of gliders hold the message, and each dot of a letter is a spaceship.",
        credit: "Brice Due, 2005; modified by Dave Greene",
        file: golly_file!(
            "Patterns/Life/Guns/golly-ticker.rle",
            15_628,
            "5f4199f79084dbb1b6e2f9dcea8eb58488b01ae5fd6a6cccc33699b43ac7a94b"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/golly-ticker.png"),
        auto_fits: false,
        bookmarks: &["region 0,0,2993x747 speed 240: The sign", "region 2150,0,850x747 speed 60: The loops"],
    },
    GalleryEntry {
        name: "cordership-gun",
        title: "Cordership gun",
        group: GROUP,
        description: "A factory that crashes 37 gliders together to build a large spaceship, once every 784 \
                      generations.",
        credit: "Dave Greene, 2003",
        file: golly_file!(
            "Patterns/Life/Guns/Cordership-gun-p784.rle",
            67_100,
            "fd6c69669ddb33afcca50c1c22047afc90479a71cd22d952ad49ed2b928b2134"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/cordership-gun.png"),
        auto_fits: false,
        bookmarks: &[
            "region 0,0,1285x1065 speed 120: The factory",
            "region 470,480,320x320 speed 30: The assembly point",
        ],
    },
    GalleryEntry {
        name: "spaceship-gun",
        title: "Spaceship gun",
        group: GROUP,
        description: "Four salvos, 63 gliders in all, meet in the middle and become one spaceship, once every 416 \
                      generations.",
        credit: "Dave Greene, 2003; the collision mostly by Noam Elkies",
        file: golly_file!(
            "Patterns/Life/Guns/2c5-spaceship-gun-p416.rle",
            70_771,
            "d7f0be5e6448229e34ed4b3cf6709bbb67d631d5f9d3db5bd8e1809f2b46dbc9"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/spaceship-gun.png"),
        auto_fits: false,
        bookmarks: &[
            "region 0,0,1390x979 speed 120: The factory",
            "region 330,380,300x220 speed 30: The assembly point",
        ],
    },
    GalleryEntry {
        name: "star-gate",
        title: "Star gate",
        group: GROUP,
        description: "Nothing in Life can move more than one cell in a generation. Yet spaceships seem to jump 30 \
                      cells through this gate in 28.",
        credit: "Dieter Leithner, 1996",
        file: golly_file!(
            "Patterns/Life/Signal-Circuitry/stargate.rle",
            3691,
            "ef09129252e9facd06876244d3ebde80d6f2703ebe305903abf518d5ba12bd8c"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/star-gate.png"),
        auto_fits: false,
        bookmarks: &["region 0,0,155x133 speed 15: The whole gate", "region 45,45,90x50 speed 4: The jump"],
    },
    GalleryEntry {
        name: "racetrack",
        title: "Glider racetrack",
        group: GROUP,
        description: "One signal laps the track in 1,800 generations. On the way it is a glider, a spaceship, and a \
                      gap in a stream.",
        credit: "David Goodenough, 1995",
        file: golly_file!(
            "Patterns/Life/Signal-Circuitry/p30-racetrack.rle",
            4681,
            "7fcaad6dc199b6bea17d5ce0b3cda54525bddb0896e6dacb8c79ba185a54c726"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/racetrack.png"),
        auto_fits: false,
        bookmarks: &["region 0,0,308x176 speed 30: The track"],
    },
];
