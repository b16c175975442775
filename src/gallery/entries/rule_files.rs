//! The rule files that Golly comes with, as they are in Golly 5.1, apart from those whose rules are built in.

use crate::gallery::entry::GalleryFile;

macro_rules! rule_file {
    ($name:literal, $bytes:literal, $sha256:literal) => {
        GalleryFile {
            address: concat!(
                "https://raw.githubusercontent.com/AlephAlpha/golly/34de86c7ae41b9d82badb6fba6517418ea79dc05/Rules/",
                $name,
                ".rule"
            ),
            sha256: $sha256,
            bytes: $bytes,
            in_golly: Some(concat!("Rules/", $name, ".rule")),
            unpacked_sha256: None,
        }
    };
}

pub(in crate::gallery) static RULE_FILES: &[GalleryFile] = &[
    rule_file!(
        "AbsoluteTurmite_0N21S10E00S01W11N2",
        11_487,
        "2080898b5001c3a82c7f705eecc3b3b37f207f8617e220877e0eec74b327f558"
    ),
    rule_file!(
        "AbsoluteTurmite_0S11W11E21S21W00N0",
        11_513,
        "78de941039d1c4b36f1da99e4c0e81788725f772788fdb8f2c043e5b24713939"
    ),
    rule_file!(
        "AbsoluteTurmite_1N10S11S30N21W01N11S20E1",
        14_782,
        "1316bd0396cd482c23d7f0286f8dd9f305504525c59b494bef943f4cd6539dbb"
    ),
    rule_file!("BBM-Margolus-emulated", 3415, "03c8bc9c4756965bfbf3743bdfea2b8e9385131e4d0a15aba02ebd296b5db9ef"),
    rule_file!("Banks-II", 430, "f37725cb901a5667afeb0e2475a0007d0055bbdc8d7ff52e6e174ed693a06d9b"),
    rule_file!("Banks-IV", 662, "427413ed7c44a7ceb28fbef63ef3447eaad4541e1c1fa556ae839617f7765b4e"),
    rule_file!("Byl-Loop", 4378, "bb7a280079c12ecbbdd7fe16a5b315368bdd26974aa85a5179b0085c80751f4b"),
    rule_file!("Chou-Reggia-1", 6314, "e925dfe7bebf252aa6b0c75055226e1dc87e541ae5a574da8e6403e17bcf8afd"),
    rule_file!("Chou-Reggia-2", 3269, "8e5712d09c71908f01413ccf33e99767ca34db6d006a73fc44d0bc73569571b0"),
    rule_file!("Circle", 1502, "7680581082181d956c9c9e1ce358b385d1199179470edaa432e7c66d981c3793"),
    rule_file!("Codd", 8334, "7aaccb69f8eef9fb83992cf936660ad41be17e099e4ecd046fed6ab3e7c2b371"),
    rule_file!("Codd2", 9090, "b3a3dd86afc659e02ead0ca7e44843558c831ad3e80bdb480429ecffe6b78678"),
    rule_file!("CrittersMargolus_emulated", 3527, "8e169d7ced9a4a8cf171f9062663bf4aa2e1a7cc2eeeb37d08c42afbd920d6e4"),
    rule_file!("DLA-Margolus-emulated", 4664, "d7c808fa03c80a15dcb0922e6cb40345c925cc34b2314e89e650e86893981da0"),
    rule_file!("Devore", 6422, "50791204395c7d97299b1d753146151c49049e1ee1155a2c85f38c0bd54d3f27"),
    rule_file!("Display256", 3839, "0e2eca782f7b224235fd8eb5c4359f53b59f7628e76917ca6c5dd9f2e79bdf64"),
    rule_file!("Ed-rep", 1044, "25fcc2dbbfd5d26da11e92c70f2341e7d2677dc0631e3b0e479065d3fa94d463"),
    rule_file!("Evoloop-finite", 4341, "16e86170c14d3e583ca67072b49a92c5e4678d51d05b840fbdc9a1524791ecae"),
    rule_file!("Evoloop", 16_263, "66bd78244429a4315a12079b30c5c00e1faf8cd3cf10fe4c6bb12d0f1ed9ee82"),
    rule_file!("HPP", 27_057, "6b535f6418a6a873edb35b3c57541cd44824be8cfeb235f1caf41aa70ed8f123"),
    rule_file!("HPPMargolus_emulated", 2225, "c2423c99f9a98651cf57475da77fd9ebb0247f6dcfa2de8ccb73aa9599d40dd3"),
    rule_file!("Langtons-Loops", 7142, "3b5210464bb19eb35b86b8b09ecdcd633344082da4e4f3fd5251accffb63c443"),
    rule_file!("LangtonsAnt_LLRR", 29_675, "6d93dc6f48dc7f9bf2b9ca90b0d807ec142134d9f489f52f6c707c0860e5e99b"),
    rule_file!("LifeOnTheEdge", 5503, "d5bd1c85cdafef7153db0f0864af0f271d963ebe45eb05e08792d317f4c32e5a"),
    rule_file!("LifeOnTheSlope", 4164, "c4f642a0212ac81a86cec9f798a72d691fbdb4ccf374db3c164fb2f5223ea674"),
    rule_file!("MarBlocks-3-rep", 1458, "a14faea7bd531f21581e58c3362fae59b1bf56b30ee44341de2b3b99bf854dc5"),
    rule_file!("MarBlocks-5-rep", 5580, "cd92fe94551bb95458b83ab1153def9a2a79a5393aa0b1548de754ffb7f434ef"),
    rule_file!("MarBlocks-7-rep", 14_832, "32a5b0ba9c6a113983f801b472df81e4c935d36be8003499c5cbbc98620a1ce8"),
    rule_file!("MarBlocks3-OT-2x2-minimal", 1693, "c6b8dc52342beb6f3729d97bf600d74e82fe1a477a4e3bb38d57e503cb23292b"),
    rule_file!("MarBlocks5-OT-2x2-minimal", 11_298, "66def1d6cd10a446866f80befbb1a28b65aae8bf482b030d55d05c0bccd20438"),
    rule_file!("MarBlocks7-OT-2x2-minimal", 42_119, "028c1e154e239699b6f03cc78c315c79bdfda941fb985516506ad849c887d361"),
    rule_file!("Perrier", 10_599, "583630b4b03557b0b09c2a44607cb4bf735a387087eb45ca0057ad1e1552334f"),
    rule_file!("SDSR-Loop", 15_049, "9b7b7423edfc36875d8a1ad03427507e4c324d8147af64172e565d183301506b"),
    rule_file!("SMOSMOSMOSMOS_Rule", 12_583, "283e10496b62be77ff48798e64ab58985325d0ba0e315bf4f43347f95270c5ad"),
    rule_file!("Sand-Margolus-emulated", 3222, "a742524ff247178fb1811c59e54a5486bcdb2d7443feea4b14ca3088645d0235"),
    rule_file!(
        "Sand-square4cyclic_emulated",
        14_874,
        "1c1bc8dac7b3997b6c7556f7cf2248038b1d1e506c35f442e07aa253a97994eb"
    ),
    rule_file!("SoManyShips2", 28_086, "5129600a685f8743d9bd2fbc404329072a2f8df85fbb7247097bb4b69632080f"),
    rule_file!("TMGasMargolus_emulated", 10_383, "ee7236a62eb428a73b613c00903e68628be1f64b8c3cf7b4f0efdd8e22e3818f"),
    rule_file!("Tempesti", 22_129, "dab7bb9b9fbc061daa129b0b6d946c7dd2370055b9de8e50cd0441c31dd0f978"),
    rule_file!("TriRep", 6753, "c9321b31b48fcb95a5bc05b841646473278f1e42fb41e9dd831621610cd06398"),
    rule_file!("TriTurmite_120010", 31_183, "57c3b80c9518647085b6546695eb47757a84e5e22e95d7abcd36d9756364b147"),
    rule_file!("TripATronMargolus_emulated", 1919, "b59c44af789cfebfffb6cd582455e010a2e7ef89a1f556a9668de7f2beeeabd4"),
    rule_file!(
        "Turmite_1202822111121111812a0281282",
        61_285,
        "12cf3a76b69c5f87c312d702be70c96011c72b4d3bf50c0cf6b882e462344dd6"
    ),
    rule_file!("Turmite_121181121020", 27_150, "8bc214c4bb4a2515a0b44ee5fb323538e18614a3e55654281befd886371b710a"),
    rule_file!("Turmite_180121020081", 27_118, "664049d9e512cc8e281c0d5f7e4b15643aa65643ac3e9c9ef80708ea1f636364"),
    rule_file!("Turmite_181181121010", 27_150, "2e11b22ec3295eb56b73905cf6732c5ccbca47a8d11a12d473bdb2bfae7bdb6b"),
    rule_file!(
        "Turmite_6110000000000000000001260000000000000000001424225826120000003130421832233131442453\
         46243124284314000000000143125285315000000000343126286316000000000",
        592_728,
        "24fea4f9a63c3d6ffd450716b140e50ad1199d4eb9be5bda430d3d77194550c4"
    ),
    rule_file!("Worm-1040512", 4777, "f1fdb2a0e7d440951ca9f4c8a6e0413c68254b20c07f15e73fb9777047d8e00a"),
    rule_file!("Worm-1042015", 4794, "7d05ce5d77f776510065b28e69079a7d6f4ed0cf9b4b65f85e6f9d0d3f653d31"),
    rule_file!("Worm-1042020", 4752, "211d88108e308e9514cc037f2e5583b298626256bc85df732b5ebb7687980761"),
    rule_file!("Worm-1252121", 4841, "0472629e80e4b5bf9a8f53e4d695925ee86b02e677f8cf3d89a8d5fa0fa74774"),
    rule_file!("Worm-1525115", 4841, "79746902c7bdf58dde7d40ab7c53785bae0eba680261fdc257f002418e3f2b1f"),
    rule_file!("Worm-complement", 1397, "16dff68627056f1e913095dff0eb48f866e5dbf89207d8f9759db36708068e5a"),
    rule_file!("Worm-shared", 24_609, "114212efb1d4342fcc4c99a1f39f4547221b318affcadb188c7ad5aabde19325"),
];
