//! The entries of the group "Spaceships".

use crate::gallery::entry::{GalleryEntry, GalleryFile};

const GROUP: &str = "Spaceships";

pub(super) static ENTRIES: &[GalleryEntry] = &[
    GalleryEntry {
        name: "caterpillar",
        title: "Caterpillar",
        group: GROUP,
        description: "A spaceship of 12 million cells, 330,000 cells long. It crawls along tracks of blinkers, which \
                      it lays ahead of itself.",
        credit: "Gabriel Nivasch, with Jason Summers and David Bell, 2004",
        file: large_file!(
            "caterpillar.mc.gz",
            2_931_165,
            "a9f825f7fc6730c88c312222f318dd19d032835493218d2ba648bf09c489acd5"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/caterpillar.png"),
        auto_fits: false,
        bookmarks: &[
            "region -300,-300,4800x4800 speed 8: The front",
            "region 0,0,4195x330721 speed 8: The whole ship",
            "region 1200,60000,3200x3200 speed 8: The body",
            "region 1700,61000,300x300 speed 8: Crawling on blinkers",
            "region 1500,326000,3200x4800 speed 8: The tail",
        ],
    },
    GalleryEntry {
        name: "waterbear",
        title: "Waterbear",
        group: GROUP,
        description: "A giant spaceship that flies at a slant: 23 cells up and 5 across, every 79 generations.",
        credit: "Brett Berger, 2014",
        file: large_file!(
            "waterbear.mc.gz",
            227_535,
            "e4d33d73922f2dc4284dfba08bc4e8ed0a868ac24c044db7046e370e473a723d"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/waterbear.png"),
        auto_fits: false,
        bookmarks: &[
            "region -2000,-6000,17000x34000 generation 0 speed 240: The whole ship",
            "region 3500,-900,2400x2400 generation 0 speed 60: The nose",
            "region 4600,-200,360x360 generation 0 speed 15: The tip",
        ],
    },
    GalleryEntry {
        name: "centipede",
        title: "Centipede",
        group: GROUP,
        description: "A spaceship that runs on six trails of blocks. It sends small spaceships ahead of itself to \
                      extend them.",
        credit: "Chris Cain, 2014",
        file: large_file!(
            "centipede.mc.gz",
            572_245,
            "be26510b3017510946c312fd7602ff842fe2f95f6ddc64b16e6f28b3288ee8d5"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/centipede.png"),
        auto_fits: false,
        bookmarks: &[
            "region -500,-1000,13000x13000 generation 0 speed 120: The front",
            "region -16,-12,11656x126728 speed 120: The whole ship",
            "region 5400,1400,820x820 generation 0 speed 30: Where the trails start",
        ],
    },
    GalleryEntry {
        name: "half-baked-knightship",
        title: "Half-baked knightship",
        group: GROUP,
        description: "A million cells work for 2,621,440 generations to move 6 cells one way and 3 the other, as a \
                      knight does in chess.",
        credit: "Adam P. Goucher and others, 2014",
        file: large_file!(
            "half-baked-knightship.mc.gz",
            47_533,
            "bfd8398ca6efd680a49aa62c8de7e3c8481d4563371826fefffddc01a2dbfb22"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/half-baked-knightship.png"),
        auto_fits: false,
        bookmarks: &[
            "region -140852,-294771,450801x461227 speed 245760: The whole ship",
            "region 100000,-160000,80000x80000 speed 61440: The middle",
        ],
    },
    GalleryEntry {
        name: "corderships",
        title: "Corderships",
        group: GROUP,
        description: "Five diagonal spaceships. Each is a team of messy engines, which together leave nothing behind.",
        credit: "Dean Hickerson",
        file: golly_file!(
            "Patterns/Life/Spaceships/corderships.rle",
            4177,
            "777ff926ee8c673cc7082b84e2751be7e41927f64780f3aca68ea114156426b3"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/corderships.png"),
        auto_fits: false,
        bookmarks: &[
            "region -130,-130,380x390 generation 0 speed 30: The fleet",
            "region -20,-20,130x130 generation 0 speed 15: The leader",
        ],
    },
    GalleryEntry {
        name: "spaceship-race",
        title: "Spaceship race",
        group: GROUP,
        description: "Small spaceships of many speeds set off together. The large one at the bottom moves like a \
                      knight in chess.",
        credit: "Collected by Stephen Silver, 2004; updated in 2018",
        file: golly_file!(
            "Patterns/Life/Spaceships/spaceship-types.rle",
            7769,
            "3463331b78c0903f845310c80039034df0507c569f823c94257c647b0001a18e"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/spaceship-race.png"),
        auto_fits: false,
        bookmarks: &[
            "region -200,-20,680x520 speed 15: The race",
            "region 0,0,400x368 generation 0 speed 15: The start",
        ],
    },
];
