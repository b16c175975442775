//! The entries of the group "Self-replication".

use crate::gallery::entry::{GalleryEntry, GalleryFile};

const GROUP: &str = "Self-replication";

pub(super) static ENTRIES: &[GalleryEntry] = &[
    GalleryEntry {
        name: "gemini",
        title: "Gemini",
        group: GROUP,
        description: "A spaceship that moves by building a copy of itself and taking the old one apart. Its plans \
                      are a tape of gliders, 4 million cells long.",
        credit: "Andrew Wade, 2010",
        file: large_file!("gemini.mc.gz", 618_351, "f15e2355b83a9137f487ddb7c1b14aa732eb0c76935e0994237d3c502e3b4dbd"),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/gemini.png"),
        auto_fits: false,
        bookmarks: &[
            "region -1500,-1000,13000x13000 speed 3840: The builders at one end",
            "region 1600,4800,3400x3900 speed 480: One builder",
            "region 2000,7000,700x700 speed 60: Its circuits",
            "region 0,0,4217807x4220191 speed 3840: The whole ship",
            "region 4202000,4207000,16000x14000 speed 3840: The other end",
        ],
    },
    GalleryEntry {
        name: "demonoid",
        title: "Demonoid",
        group: GROUP,
        description: "A self-building spaceship. A stream of gliders bounces between its two ends, and builds each \
                      end again 4,096 cells further on.",
        credit: "Dave Greene, 2019",
        file: golly_file!(
            "Patterns/HashLife/demonoid-c512-hashlife-friendly.mc.gz",
            87_097,
            "c32ba9ea8e6dc5fd2cc3e336244ce2a1c041b91d8d84aaec52f7fbd707d66337",
            unpacked "c71ad20c9ad252031e4974d2d3b0cb2f6dd4ab819d9110c3d132f47c20857461"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/demonoid.png"),
        auto_fits: false,
        bookmarks: &[
            "region -2000,-22000,44000x44000 generation 0 speed 122880: One end",
            "region 0,-20000,292000x290000 speed 245760: The whole ship",
        ],
    },
    GalleryEntry {
        name: "linear-propagator",
        title: "Linear propagator",
        group: GROUP,
        description: "A Life pattern that reproduces, cell for cell, in 237 million generations. Watch the copy \
                      appear, piece by piece, beside its parent.",
        credit: "Dave Greene, 2013",
        file: golly_file!(
            "Patterns/HashLife/linear-propagator-p237228340.mc.gz",
            26_656,
            "d0c9cd2b1e45c068af526f00ce1c6d050ca3abd1710e4042a35c7978beed5cb7",
            unpacked "beea8933e859354f4a2c3e427e04c3cb10fcf1cd594959e752503f64f313448f"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/linear-propagator.png"),
        auto_fits: false,
        bookmarks: &[
            "region -400,-560,800x800 speed 491520: The building site",
            "region -320,-270,460x460 speed 120: Gliders at work",
            "region -297,-245,14826990x14826908 speed 491520: The whole tape",
        ],
    },
    GalleryEntry {
        name: "langtons-loops",
        title: "Langton's loops",
        group: GROUP,
        description: "The signals that circle in a loop tell its arm how to build another loop. The colony grows at \
                      its edge, like coral.",
        credit: "C. G. Langton, 1984",
        file: golly_file!(
            "Patterns/Loops/Langtons-Loops.rle",
            609,
            "9d86012a12fb861403c3a1e04f7ce49a26e7521410d258b5ba8d372ceeedae11"
        ),
        rule_files: &[golly_file!(
            "Rules/Langtons-Loops.rule",
            7142,
            "3b5210464bb19eb35b86b8b09ecdcd633344082da4e4f3fd5251accffb63c443"
        )],
        thumbnail: include_bytes!("../../../thumbnails/langtons-loops.png"),
        auto_fits: true,
        bookmarks: &[
            "region -4,-6,36x24 generation 0 speed 30: The first loop",
            "region -71,-81,172x151 generation 1200 speed 30: A colony",
        ],
    },
    GalleryEntry {
        name: "evoloop",
        title: "Evoloop",
        group: GROUP,
        description: "Self-replicating loops that can die and make room. Collisions change their offspring, so the \
                      loops evolve.",
        credit: "Hiroki Sayama, 1999",
        file: golly_file!(
            "Patterns/Loops/Evoloop.rle",
            847,
            "249cd38c86fd10a58a98b4605ba3ae9211952341fb03bc160ce088a3bfbab5b1"
        ),
        rule_files: &[golly_file!(
            "Rules/Evoloop.rule",
            16_263,
            "66bd78244429a4315a12079b30c5c00e1faf8cd3cf10fe4c6bb12d0f1ed9ee82"
        )],
        thumbnail: include_bytes!("../../../thumbnails/evoloop.png"),
        auto_fits: true,
        bookmarks: &[
            "region -8,-8,50x34 generation 0 speed 120: The first loop",
            "region -399,-432,875x785 generation 6000 speed 120: A crowd",
        ],
    },
    GalleryEntry {
        name: "tempesti-loops",
        title: "Tempesti's loops",
        group: GROUP,
        description: "Loops that copy themselves and also do a job: each writes the letters LSL inside itself.",
        credit: "Gianluca Tempesti, 1995",
        file: golly_file!(
            "Patterns/Loops/Tempesti-Loop.rle",
            2603,
            "41fa3fa2724abb9cbbfb4dbfec747070f3823586537b2ea09b61b54d3c94d860"
        ),
        rule_files: &[golly_file!(
            "Rules/Tempesti.rule",
            22_149,
            "b8823c535c20ad7ebcbe308f57d2b22b002893b600338b82d858b09153799c14"
        )],
        thumbnail: include_bytes!("../../../thumbnails/tempesti-loops.png"),
        auto_fits: true,
        bookmarks: &[
            "region -20,-20,62x62 generation 0 speed 30: The first loop",
            "region -40,-40,102x102 generation 1000 speed 30: The letters",
        ],
    },
    GalleryEntry {
        name: "von-neumann-replicator",
        title: "Von Neumann's replicator",
        group: GROUP,
        description: "The machine that John von Neumann imagined. It copies its tape, then follows the tape to build \
                      its twin, in about 63 billion generations.",
        credit: "Renato Nobili and Umberto Pesavento, 1995",
        file: golly_file!(
            "Patterns/Self-Rep/JvN/NP-replicator.rle.gz",
            10_224,
            "724c92b448101da7e514276021b452b46148d30db4312ddaec541af2d055ca7d",
            unpacked "08d0e4ee131ebae1a34b1f634f5a33e807027fc59f57812f8ae31da0e738a469"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/von-neumann-replicator.png"),
        auto_fits: false,
        bookmarks: &[
            "region -20,-40,320x230 speed 2^22: The machine",
            "region 0,60,100x110 speed 15: Its circuits",
            "region 0,-200,145411x400 speed 2^22: The whole tape",
        ],
    },
    GalleryEntry {
        name: "tape-constructor",
        title: "Tape constructor",
        group: GROUP,
        description: "Pulses on a folded tape steer an arm, which writes Golly's logo one cell at a time.",
        credit: "Tim Hutton",
        file: golly_file!(
            "Patterns/Self-Rep/JvN/golly-constructor.rle",
            3125,
            "d37b17abeb2f4fc2c7238c76d89044353cf17e37b8507f3b9dd82852cede4a75"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/tape-constructor.png"),
        auto_fits: false,
        bookmarks: &[
            "region 0,-15,170x50 speed 60: Tape and arm",
            "region 120,-18,52x26 generation 0 speed 30: The arm",
        ],
    },
];
