//! Tests of the Census panel, and of naming the object under the pointer.

use std::any::Any;

use egui::{Event, Key};
use egui_kittest::kittest::Queryable;
use tempfile::tempdir;

use super::driver::Window;
use crate::app::actions::table::Action;
use crate::app::explorer::Explorer;
use crate::app::panels::census::{self, CensusPanel};
use crate::cells::Rect;
use crate::cells::geometry::Point;

#[test]
fn the_census_settles_a_world_lists_the_rarest_first_and_flies_to_them() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "r-pentomino");
    window.key(Key::F7);
    window.sees("Not counted: 1 group");
    window.click("Settle and count");
    window.sees("25 objects of 7 kinds");
    window.has_population(116);
    let rows = |window: &Window| {
        let panel: &dyn Any = window.harness.state().panels.get(&census::PANEL, window.workspace()).unwrap();
        let (_, table) = panel.downcast_ref::<CensusPanel>().unwrap().census.taken.as_ref().unwrap();
        table.as_ref().unwrap().objects.clone()
    };
    assert!(rows(&window).iter().map(|object| object.count).eq([1, 1, 1, 4, 4, 6, 8]));

    let gliders = rows(&window).into_iter().find(|object| object.name == Some("glider")).unwrap();
    for place in &gliders.places[..2] {
        window.click("6 × glider");
        window.lands();
        assert!(place.widened(&1.into()).contains(&Rect::new(window.workspace().canvas.middle_cell(), 1, 1)));
    }
    window.key(Key::R);
    window.sees("No objects");
}

#[test]
fn each_tab_has_its_own_census_which_goes_when_the_tab_closes() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.key(Key::F7);
    window.sees("1 × glider");
    let context = window.harness.ctx.clone();
    window.harness.state_mut().perform(Action::NewTab, &context);
    window.sees("No objects");
    let (explorer, states) = (window.harness.state(), |explorer: &Explorer| explorer.panels.len());
    let [first, second] = [0, 1].map(|nth| explorer.panels.get(&census::PANEL, &explorer.tabs.all()[nth]).unwrap());
    assert!(!std::ptr::addr_eq(first, second) && states(explorer) == 2);
    window.harness.state_mut().perform(Action::CloseTab, &context);
    window.sees("1 × glider");
    assert_eq!(states(window.harness.state()), 1);
}

#[test]
fn pointing_at_an_object_names_it() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "pulsar");
    window.lands();
    let Point { x, y } = window.workspace().playback.status().frame.census.bounds.as_ref().unwrap().middle();
    let middle = window.middle_of((x.try_into().unwrap(), y.try_into().unwrap()));
    window.harness.event(Event::PointerMoved(middle));
    window.sees("xp3_co9nas0san9oczgoldlo0oldlogz");
    window.key(Key::Space);
    window.has_population(56);
    assert!(window.harness.query_by_label_contains("xp3_").is_none());
}
