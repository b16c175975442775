//! Tests of where annotations are placed, and of when they show.

use super::{AnnotationView, PlacedShape, PlacedText};
use crate::cells::geometry::Point;
use crate::format::ViewerScript;
use crate::view::{Camera, Tiling};
use crate::world::{Metadata, Spec};

/// A picture of 200 by 100 points, with the middle of one cell in its middle.
struct Shot {
    spec: Spec,
    cell: [i32; 2],
    zoom: f64,
    generation: u32,
}

const USUAL: fn() -> Shot = || Shot { spec: Spec::default(), cell: [0, 0], zoom: 8.0, generation: 0 };

impl Shot {
    fn shapes(&self, commands: &str) -> Vec<PlacedShape> {
        let mut metadata = Metadata { comments: vec![format!("[[ {commands} ]]")], ..Metadata::default() };
        metadata.script_anchor.middle = Some(Point::new(3, 2));
        let script = ViewerScript::of(&metadata, self.spec.rule);
        let cell = Point::new(self.cell[0], self.cell[1]);
        let view = AnnotationView {
            camera: &Camera::at(&cell, -(2.0 * self.zoom).log2(), Tiling::of(self.spec)),
            size: [200.0, 100.0],
            pixel_ratio: 2.0,
            zoom_reduction: script.camera.zoom_reduction([200.0, 100.0]),
            spec: self.spec,
            generation: &(self.generation + 500).into(),
            elapsed: self.generation.into(),
            population: &7u32.into(),
            background: 0,
        };
        view.shapes(&script.look, &[])
    }

    fn label(&self, commands: &str) -> Option<PlacedText> {
        self.shapes(commands).pop().map(|shape| if let PlacedShape::Text(text) = shape { text } else { panic!() })
    }

    fn anchor(&self, commands: &str) -> [f32; 2] {
        self.label(commands).unwrap().anchor.map(f32::round)
    }

    fn opacity(&self, commands: &str) -> f32 {
        self.label(commands).map_or(0.0, |label| (label.opacity * 100.0).round() / 100.0)
    }
}

#[test]
fn a_label_is_on_the_middle_of_its_cell_on_every_grid() {
    const LABEL: &str = "LABEL 2 1 8 \"a\"";
    let spec = |rule: &str, grid: &str| Spec { rule: rule.parse().unwrap(), topology: grid.parse().unwrap() };
    assert_eq!(USUAL().anchor(LABEL), [116.0, 58.0]);
    let hexagons = Spec { rule: "B2/S34H".parse().unwrap(), ..Spec::default() };
    assert_eq!(Shot { spec: hexagons, ..USUAL() }.anchor(LABEL), [112.0, 57.0]);
    // On a grid, positions count from the corner of the centred pattern. On a torus that is in the copy in view.
    assert_eq!(Shot { spec: spec("Life", "P21,10"), ..USUAL() }.anchor(LABEL), [92.0, 42.0]);
    assert_eq!(Shot { spec: spec("Life", "T20,10"), cell: [40, -10], ..USUAL() }.anchor(LABEL), [92.0, 42.0]);
}

#[test]
fn a_label_moves_by_its_own_track_and_with_the_cameras() {
    let later = Shot { generation: 8, ..USUAL() };
    assert_eq!(later.anchor("LABELT 4 99 0 LABELTRACK 1/2 -1/4 LABEL 0 0 8 \"a\""), [116.0, 42.0]);
    assert_eq!(later.anchor("TRACK 1/4 0 LABEL 0 0 8 \"a\""), [116.0, 50.0]);
    assert_eq!(later.anchor("TRACK 1/4 0 LABEL 0 0 8 FIXED \"a\""), [100.0, 50.0]);
    assert_eq!(later.label("LABEL 0 0 8 \"#G #I #P #R ##G #x\"").unwrap().text, "8 508 7 B3/S23 #G #x");
}

#[test]
fn a_label_fades_with_zoom_time_and_distance() {
    let at_zoom = |zoom| Shot { zoom, ..USUAL() }.opacity("LABEL 0 0 8 \"a\"");
    assert_eq!([2.0, 8f64.sqrt(), 4.0, 16.0, 32.0].map(at_zoom), [0.0, 0.5, 1.0, 1.0, 0.0]);
    // A picture a quarter as wide as the author's has a quarter of the zoom, and shows the labels that they saw.
    assert_eq!(Shot { zoom: 2.0, ..USUAL() }.opacity("WIDTH 800 HEIGHT 400 ZOOM 8 LABEL 0 0 8 \"a\""), 1.0);
    let at_time =
        |generation| Shot { generation, ..USUAL() }.opacity("LABELT 10 30 4 LABELALPHA 0.8 LABEL 0 0 8 \"a\"");
    assert_eq!([9, 10, 13, 29, 31].map(at_time), [0.0, 0.2, 0.8, 0.4, 0.0]);
    let at_distance = |x| Shot { cell: [x, 0], ..USUAL() }.opacity("LABELVIEWDIST 8 LABEL 0 0 8 \"a\"");
    assert_eq!([6, 7, 8].map(at_distance), [1.0, 0.5, 0.0]);
    let size = |commands| Shot { zoom: 16.0, ..USUAL() }.label(commands).unwrap().size;
    assert_eq!(["LABEL 0 0 8 \"a\"", "LABELSIZE 10 FIXED LABEL 0 0 8 \"a\""].map(size), [36.0, 10.0]);
}

#[test]
fn an_arrow_is_turned_about_its_tail() {
    let shapes = USUAL().shapes("ARROWANGLE 90 ARROWSIZE 3 0.5 ARROWSHADOW OFF ARROW 1 0 6 0 8");
    let [PlacedShape::Lines { paths, width: 3.0, .. }] = &shapes[..] else { panic!("{shapes:?}") };
    let points: Vec<_> = paths.concat().into_iter().map(|point| point.map(f32::round)).collect();
    assert_eq!(points, [[108.0, 50.0], [108.0, 90.0], [99.0, 72.0], [108.0, 90.0], [117.0, 72.0]]);
}

#[test]
fn vast_figures_are_cut_to_the_picture_and_their_number_is_bounded() {
    let vast = "POLYFILL -1e14 -1e14 1e14 -1e14 0 1e14 8 ";
    let shapes = USUAL().shapes(&format!("POLYSHADOW OFF {vast} ARROW 1e14 0 1e14 9 8 LABEL 1e14 0 8 \"a\""));
    let [PlacedShape::Fill { corners, .. }] = &shapes[..] else { panic!("{shapes:?}") };
    for corner in [[-2.0, -2.0], [202.0, -2.0], [202.0, 102.0], [-2.0, 102.0]] {
        assert!(corners.contains(&corner), "{corners:?}");
    }
    assert!((100..2000).contains(&USUAL().shapes(&vast.repeat(5000)).len()));
    let giant = USUAL().label("LABELZOOMRANGE 1 1e9 LABEL 0 0 1e-9 \"a\"").unwrap();
    assert_eq!(giant.size, 512.0);
}
