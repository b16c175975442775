//! The entries of the group "Computers".

use crate::gallery::entry::{GalleryEntry, GalleryFile};

const GROUP: &str = "Computers";

pub(super) static ENTRIES: &[GalleryEntry] = &[
    GalleryEntry {
        name: "turing-machine",
        title: "Turing machine",
        group: GROUP,
        description: "A working computer with three states and three symbols, made of glider streams. The long \
                      diagonal is its tape.",
        credit: "Paul Rendell, 2000",
        file: golly_file!(
            "Patterns/Life/Signal-Circuitry/Turing-Machine-3-state.rle",
            96_612,
            "bdae07024fdcd1b3c54d94db3eef83cdc663fa733e05ec8e44d26a5e04475d49"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/turing-machine.png"),
        auto_fits: false,
        bookmarks: &[
            "region 0,0,1714x1647 speed 240: The whole machine",
            "region 30,900,850x740 speed 60: The program",
            "region 310,1060,110x110 speed 15: One instruction",
            "region 1000,850,450x450 speed 60: The tape",
        ],
    },
    GalleryEntry {
        name: "pi-calculator",
        title: "Pi calculator",
        group: GROUP,
        description: "Works out the decimal digits of pi, and prints them in blocks. The first digit takes billions \
                      of generations.",
        credit: "Adam P. Goucher, 2010",
        file: large_file!("pi.mc.gz", 127_839, "970bc6aa5809148f8d79fad2f2cd6d4343f9742c9a30da4ee1f6a84082120716"),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/pi-calculator.png"),
        auto_fits: false,
        bookmarks: &[
            "region -57972,-12820,117573x155887 speed 2^28: The whole calculator",
            "region -4000,58000,54000x56000 speed 245760: The computer",
            "region -36000,-14000,58000x58000 speed 2^28: The printer",
            "region 13400,-13420,1300x1200 generation 2^34 speed 2^28: The first digit, tilted",
        ],
    },
    GalleryEntry {
        name: "wireworld-computer",
        title: "WireWorld computer",
        group: GROUP,
        description: "A programmable computer in the WireWorld rule. It finds one prime number after another, and \
                      shows each on its display.",
        credit: "David Moore and Mark Owen; the program by Michael Fryers",
        file: golly_file!(
            "Patterns/WireWorld/primes.mc",
            76_848,
            "5bd58c299ee94d0bc4b66b9454e683ec241d6d90b21b45ddcfc9ad55271d15f2"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/wireworld-computer.png"),
        auto_fits: false,
        bookmarks: &[
            "region 34,27,568x903 speed 61440: The whole computer",
            "region 150,20,440x190 speed 61440: The display",
            "region 40,800,230x130 speed 15: Signals in the wires",
        ],
    },
    GalleryEntry {
        name: "wireworld-multiplier",
        title: "WireWorld multiplier",
        group: GROUP,
        description: "Multiplies two numbers of 8 bits, with a row of 16 half-adders.",
        credit: "Nick Gardner, 2002",
        file: golly_file!(
            "Patterns/WireWorld/NickGardner.mcl",
            17_437,
            "cf18143846319c5b0dfe40ed9f24ff02b3f0983ee515f4a7f03818ccde993bd6"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/wireworld-multiplier.png"),
        auto_fits: false,
        bookmarks: &[
            "region -129,-71,259x143 speed 30: The whole circuit",
            "region -110,-65,100x70 speed 8: The half-adders",
        ],
    },
    GalleryEntry {
        name: "hex-counter",
        title: "Seven-segment counter",
        group: GROUP,
        description: "Counts in binary, decodes the count, and shows it as three hexadecimal digits whose segments \
                      fill with gliders.",
        credit: "Calcyman, 2008",
        file: large_file!(
            "hex-3digit-7seg.mc.gz",
            226_243,
            "3853cf45195cba627b7289e8ec571b051adffbeddbd1fd0e78c4d16cb2f5ba14"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/hex-counter.png"),
        auto_fits: false,
        bookmarks: &[
            "region 0,0,9568x6767 speed 7680: The whole counter",
            "region 6400,0,3200x4200 speed 7680: The last digit",
            "region 6400,4000,2000x2767 speed 480: Its decoder",
        ],
    },
    GalleryEntry {
        name: "twin-primes",
        title: "Twin prime sieve",
        group: GROUP,
        description: "A spaceship escapes to the left for each pair of primes that differ by 2, such as 11 and 13. \
                      Gliders shoot down the rest.",
        credit: "Dean Hickerson, 1994",
        file: golly_file!(
            "Patterns/Life/Miscellaneous/twinprimes.rle",
            7962,
            "754eedfdf911822c29f5a891f199fe2b1cbeab010bbc27602329561f656060b0"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/twin-primes.png"),
        auto_fits: false,
        bookmarks: &[
            "region -900,-900,2400x1250 speed 120: The sieve",
            "region -120,130,380x200 speed 60: Where ships escape",
            "region -2500,-3000,6000x3400 generation 6000 speed 120: The first pairs",
        ],
    },
    GalleryEntry {
        name: "fermat-primes",
        title: "Fermat prime calculator",
        group: GROUP,
        description: "Destroys itself if it finds a Fermat prime above 65,537. Nobody knows whether there is one, so \
                      nobody knows whether it grows for ever.",
        credit: "Jason Summers, 2000",
        file: golly_file!(
            "Patterns/Life/Miscellaneous/fermat-primes.rle",
            27_252,
            "cb8733d38203692a3b7ccc84b1f80cac983e2647822802e7551319107f3f52a4"
        ),
        rule_files: &[],
        thumbnail: include_bytes!("../../../thumbnails/fermat-primes.png"),
        auto_fits: true,
        bookmarks: &[
            "region 0,0,838x736 generation 0 speed 120: The start",
            "region -169,-1000,2007x1897 generation 2000 speed 120: After 17 is found",
        ],
    },
];
