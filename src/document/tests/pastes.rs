//! Tests of a script's pastes on the timeline.

use super::*;
use crate::format::{self, ReadOptions};
use crate::testing::available_engines;

fn scripted(script: &str) -> World {
    let file = format!("x = 0, y = 0, rule = Life:T60,40\n!\n[[ {script} ]]");
    format::read(file.as_bytes(), "test", &ReadOptions::default()).unwrap().world
}

const GLIDERS: &str = "PASTEMODE XOR PASTET EVERY 7 3 PASTEDELTA 2 1 PASTE bo$2bo$3o! -20 -15";

fn go_to(document: &mut Document, generation: u32) -> World {
    seek(document, SeekTarget::Generation(generation.into()))
}

#[test]
fn pastes_are_made_once_through_seeks_edits_undoing_and_changes_of_rule() {
    let world = scripted(GLIDERS);
    let later = |world: &World, generations: u32| world.advanced(generations).unwrap();
    for engine in available_engines(&world) {
        let document = &mut start(&world, engine);
        for generation in [40, 10, 9, 24] {
            assert_eq!(contents(&go_to(document, generation)), contents(&later(&world, generation)), "{engine}");
        }
        let edited = after(document, Command::Edit(Edit::Toggle(Point::new(-13, -12), Ink::State(1)), None));
        assert_ne!(contents(&edited), contents(&later(&world, 24)));
        go_to(document, 31);
        let spec = Spec { rule: "HighLifeHistory".parse().unwrap(), ..world.spec() };
        carry_out(document, Command::Reconfigure(WorldConfig { spec, engine: EngineKind::Cpu }));
        go_to(document, 5);
        assert_eq!(contents(&go_to(document, 50)), contents(&later(&later(&edited, 7).with_rule(spec.rule), 19)));
        [Command::Undo, Command::Undo].into_iter().for_each(|command| carry_out(document, command));
        assert_eq!(contents(&go_to(document, 40)), contents(&later(&world, 40)));

        carry_out(document, Command::SetGeneration(2u32.into()));
        assert_eq!(contents(&go_to(document, 12)), contents(&later(&world, 50)));
        carry_out(document, Command::Undo);
        assert_eq!(contents(&go_to(document, 45)), contents(&later(&world, 45)));
        assert_eq!(seek(document, SeekTarget::Reset).next_paste(), Some(3u32.into()));
        let area = SnapshotScope::Area(Grid::new(9, 9).unwrap().rect());
        assert_eq!(read(document, area).next_paste(), None);
    }
}

#[test]
fn a_world_is_not_settled_while_a_paste_is_to_come() {
    let document = &mut start(&scripted("PASTET 30 PASTE 2o$o!"), EngineKind::Cpu);
    for (generation, is_settled) in [(20u32, false), (30, false), (31, true), (29, false)] {
        carry_out_fully(document, Command::Seek(SeekTarget::Generation(generation.into())));
        assert_eq!(document.status().is_settled, is_settled, "{generation}");
    }
}

#[cfg(feature = "gpu")]
#[test]
fn no_paste_is_lost_with_a_graphics_device() {
    let world = scripted(GLIDERS);
    let (mut document, device) = super::device::on_own_device(&world);
    go_to(&mut document, 9);
    device.latest().raw.destroy();
    assert_eq!(contents(&go_to(&mut document, 30)), contents(&world.advanced(30u32).unwrap()));
}
