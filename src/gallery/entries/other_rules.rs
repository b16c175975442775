//! The entries of the group "Other rules".

use crate::gallery::entry::{GalleryEntry, GalleryFile};

const GROUP: &str = "Other rules";

pub(super) static ENTRIES: &[GalleryEntry] = &[
    GalleryEntry {
        name: "day-and-night-guns",
        title: "Day and Night guns",
        group: GROUP,
        description: "In this rule, dead cells behave just as live ones do. A gun made of holes shoots down every \
                      other rocket from an ordinary gun.",
        credit: "David Bell, 2009",
        file: golly_file!(
            "Patterns/Life-Like/Day-and-Night-gun-and-antigun.rle",
            1584,
            "6ac872a93cffd2b865d665514f62800a1ddaa68c13a1dff04e6c37420671494e"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/day-and-night-guns.png"),
        auto_fits: false,
        bookmarks: &["region -10,-10,130x130 speed 30: Both guns"],
    },
    GalleryEntry {
        name: "bug-gun",
        title: "Bug gun",
        group: GROUP,
        description: "In Bosco's rule, a cell counts its neighbours up to 5 cells away, so spaceships are soft, round \
                      bugs. This gun fires a stream of them.",
        credit: "Dean Hickerson, 2000",
        file: golly_file!(
            "Patterns/Larger-than-Life/BugGun.rle",
            445,
            "cc5fdf3a10802491427bf0ff5004dac5f8dff6eca690fc5274d4cbeeb32f07e0"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/bug-gun.png"),
        auto_fits: false,
        bookmarks: &["region -100,-100,200x200 speed 30: The gun"],
    },
    GalleryEntry {
        name: "crystal",
        title: "Growing crystal",
        group: GROUP,
        description: "Particles wander until they touch one that is stuck, and stick there. A branching crystal \
                      grows: diffusion-limited aggregation.",
        credit: "From Golly's collection",
        file: golly_file!(
            "Patterns/Margolus/DLA.rle",
            55_036,
            "7b836a3eb8869a53240d9b2102bb322a9ab4eb0cfd481e764edbda88c3dba2f5"
        ),
        rule_files: &[golly_file!(
            "Rules/DLA-Margolus-emulated.rule",
            4664,
            "d7c808fa03c80a15dcb0922e6cb40345c925cc34b2314e89e650e86893981da0"
        )],
        thumbnail: include_bytes!("../../../thumbnails/crystal.png"),
        auto_fits: false,
        bookmarks: &[
            "region 1,0,313x236 speed 60: The whole crystal",
            "region 120,85,80x66 generation 0 speed 15: The seed",
        ],
    },
    GalleryEntry {
        name: "lattice-gas",
        title: "Lattice gas",
        group: GROUP,
        description: "Particles move only along the rows and columns of the grid. Yet a dense patch spreads as a \
                      round wave, which echoes off the walls.",
        credit: "The rule by Hardy, de Pazzis and Pomeau, 1973",
        file: golly_file!(
            "Patterns/Other-Rules/HPP-demo.rle",
            66_520,
            "46136c43714f302e7989befe8fb20bec719adfcce54f9e8e797d98b6a460e375"
        ),
        rule_files: &[golly_file!(
            "Rules/HPP.rule",
            27_057,
            "6b535f6418a6a873edb35b3c57541cd44824be8cfeb235f1caf41aa70ed8f123"
        )],
        thumbnail: include_bytes!("../../../thumbnails/lattice-gas.png"),
        auto_fits: false,
        bookmarks: &[
            "region 0,0,256x256 speed 15: The box",
            "region 0,126,130x130 generation 0 speed 8: The first wave",
        ],
    },
    GalleryEntry {
        name: "fibonacci-spiral",
        title: "Fibonacci spiral",
        group: GROUP,
        description: "One ant, with two states and two colours, lays ever larger squares in a spiral.",
        credit: "Ed Pegg, Jr.",
        file: golly_file!(
            "Patterns/Turmites/FibonacciSpiral.rle",
            878,
            "a9294cdf98da4d866a7c58e9f2d5543ca7b0cb2a95001ee0e05bae6543f29488"
        ),
        rule_files: &[golly_file!(
            "Rules/Turmite_181181121010.rule",
            27_150,
            "2e11b22ec3295eb56b73905cf6732c5ccbca47a8d11a12d473bdb2bfae7bdb6b"
        )],
        thumbnail: include_bytes!("../../../thumbnails/fibonacci-spiral.png"),
        auto_fits: true,
        bookmarks: &[
            "region -15,-15,30x30 generation 0 speed 480: The first steps",
            "region -147,-180,271x273 generation 100000 speed 1920: The spiral",
        ],
    },
    GalleryEntry {
        name: "cardioid-ant",
        title: "Cardioid ant",
        group: GROUP,
        description: "A relative of Langton's ant, with four colours. It seems to wander, yet keeps coming back to a \
                      symmetrical heart shape.",
        credit: "Studied by Gale, Propp, Sutherland and Troubetzkoy, 1995",
        file: golly_file!(
            "Patterns/Turmites/LangtonsAnt_LLRR.rle",
            833,
            "bcd12461bff410e46b52b652103cd4dbc10748f6e039dc476a2d615ec0d786dd"
        ),
        rule_files: &[golly_file!(
            "Rules/LangtonsAnt_LLRR.rule",
            29_675,
            "6d93dc6f48dc7f9bf2b9ca90b0d807ec142134d9f489f52f6c707c0860e5e99b"
        )],
        thumbnail: include_bytes!("../../../thumbnails/cardioid-ant.png"),
        auto_fits: true,
        bookmarks: &[
            "region -10,-10,20x20 generation 0 speed 3840: The first steps",
            "region -48,-28,98x79 generation 1000000 speed 15360: The heart",
        ],
    },
];
