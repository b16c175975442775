//! Keeps a script's camera and times in their places when its world is saved at a later generation.
//!
//! A script counts its times from the generation of its file, and its places depend on the size of the pattern in that
//! file: those of its camera on the plane, and those of its annotations on a grid. All would change with every save or
//! link. So where they would, one more comment records the first ones:
//!
//! ```text
//! Script counts from generation 0 and cell 18,4
//! ```

use super::anchor_text::{CELL, START};
use super::views::ViewerScript;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::world::{ScriptAnchor, Topology, World};

/// The comment to save with `world`, whose cells fill `area`. Returns `None` if the file's script would count from the
/// same generation and cell without one, or has nothing to count.
pub(in crate::format) fn anchor_comment(world: &World, area: Option<Rect>) -> Option<String> {
    let (metadata, ScriptAnchor { generation, middle }) = (world.metadata(), &world.metadata().script_anchor);
    // The world may have been given a lower generation since it was read.
    let generation = generation.min(world.generation());
    // Formats differ in how they find the middle, but agree on a pattern whose corner is at the origin.
    let own_middle = area.filter(|area| area.first() == Point::default()).map(|area| area.middle());
    let script = ViewerScript::of(metadata, world.rule());
    let would_move = match world.topology() {
        Topology::Unbounded => *middle != own_middle && (script.camera.sets_view() || !script.camera.points.is_empty()),
        _ => !script.look.annotations.is_empty(),
    };
    let is_needed =
        (middle.is_some() && would_move) || (generation != world.generation() && script.names_generations());
    let cell = middle.as_ref().map(|Point { x, y }| format!("{CELL}{x},{y}")).unwrap_or_default();
    is_needed.then(|| format!("{START}{generation}{cell}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::{Format, ReadOptions, read, write};

    fn saved(world: &World, format: Format) -> String {
        let mut file = Vec::new();
        write(world, format, &mut file).unwrap();
        String::from_utf8(file).unwrap()
    }

    fn opened(file: &str) -> World {
        read(file.as_bytes(), "file", &ReadOptions::default()).unwrap().world
    }

    #[test]
    fn a_saved_script_keeps_its_camera_and_its_times_on_every_grid() {
        let script = "#C [[ X 3 Y 1 ZOOM 8 STOP 50 ]]";
        let macrocell = saved(&opened(&format!("{script}\nx = 3, y = 3\nbo$2bo$3o!")), Format::Macrocell);
        let grids = ["", ":T21,14", ":P40,40", ":K20*,20", ":T0,9"];
        let files = grids.map(|grid| format!("{script}\nx = 3, y = 3, rule = B3/S23{grid}\nbo$2bo$3o!"));
        for file in files.into_iter().chain([macrocell]) {
            let facts = |world: &World| {
                let script = ViewerScript::of(world.metadata(), world.rule());
                let origin = script.camera_origin(world.topology(), world.area().unwrap().as_ref());
                (origin, script.generation(50u32), world.metadata().comments.clone())
            };
            let first = opened(&file);
            assert!(!saved(&first, Format::Rle).contains(START), "{file}");
            let mut world = first.clone();
            for format in [Format::Rle, Format::Macrocell, Format::Rle] {
                world = opened(&saved(&world.advanced(12u32).unwrap(), format));
                assert_eq!(facts(&world), facts(&first), "{file}");
            }
        }
    }

    #[test]
    fn a_saved_label_goes_on_counting_generations() {
        let world = opened("#C [[ LABEL 0 0 8 \"#G\" ]]\nx = 3, y = 1\n3o!").advanced(12u32).unwrap();
        let world = opened(&saved(&world, Format::Rle));
        assert_eq!(ViewerScript::of(world.metadata(), world.rule()).elapsed(world.generation()), 12.0);
    }

    /// The corners are those from which LifeViewer draws these labels.
    #[test]
    fn labels_on_a_grid_count_from_the_first_patterns_corner() {
        for (grid, corner) in [("", [0.0, 0.0]), (":P30,30", [-3.0, -1.0]), (":T21,14", [-3.0, -1.0])] {
            let mut world =
                opened(&format!("#C [[ LABEL 4 5 8 \"a\" ]]\nx = 7, y = 3, rule = B3/S23{grid}\nbo$3bo$2o2b3o!"));
            for format in [Format::Rle, Format::Macrocell, Format::Rle, Format::Rle] {
                assert_eq!(
                    ViewerScript::of(world.metadata(), world.rule()).look.origin_on(world.topology()),
                    corner,
                    "{grid}"
                );
                world = opened(&saved(&world.advanced(12u32).unwrap(), format));
            }
        }
    }

    #[test]
    fn a_world_with_nothing_to_count_gets_no_comment() {
        let world = opened("#C [[ THEME Mono ]]\nx = 3, y = 3\nbo$2bo$3o!").advanced(12u32).unwrap();
        assert!(!saved(&world, Format::Rle).contains(START));
    }
}
