//! Tests of flights, bookmarks, labels, links and the commands that render a view.

use egui::{Key, Modifiers};
use tempfile::tempdir;

use super::CTRL;
use super::driver::Window;
use crate::cells::geometry::{Point, power_of_two};
use crate::world::Topology;

fn view(window: &Window) -> (Point, f64) {
    let camera = &window.workspace().canvas.camera;
    (camera.cell_at([0.0; 2], Topology::Unbounded), camera.scale())
}

fn go_to(window: &mut Window, texts: [&str; 3]) {
    window.press(CTRL, Key::G);
    ["X", "Y", "Pixels to a cell"].into_iter().zip(texts).for_each(|(label, text)| window.fill_in(label, text));
    window.key(Key::Enter);
    window.lands();
}

#[test]
fn the_camera_flies_far_away_and_back_and_follows_a_typed_velocity() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.until(|explorer| explorer.tabs.current().canvas.has_camera());
    let start = view(&window);
    go_to(&mut window, ["2^200+1", "-35328*8", "1/4"]);
    assert_eq!(view(&window), (Point::new(power_of_two(200) + 1, -282_624), 2.0));
    window.press(CTRL, Key::B);
    window.lands();
    assert_eq!(view(&window), start);
    window.command("follow a velocity");
    window.fill_in("Cells down", "-1");
    window.key(Key::Enter);
    window.key(Key::Tab);
    window.is_titled("glider - generation 64");
    assert_eq!(view(&window).0, Point::new(17, -15));
    [Key::A, Key::F].into_iter().for_each(|key| window.press(CTRL, key));
    window.lands();
    assert_eq!(view(&window).0, Point::new(17, 17));
}

#[test]
fn bookmarks_and_labels_are_saved_with_the_world_and_flown_through() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    for (place, name) in
        [(["500", "-20", "2"], "Near"), (["2^100", "0", "1/16"], "Far: away"), (["0", "0", "1"], "Spare")]
    {
        go_to(&mut window, place);
        window.press(CTRL, Key::D);
        window.fill_in("Bookmark", name);
        window.key(Key::Enter);
    }
    let saved_width = window.workspace().canvas.area.width();
    window.press(CTRL, Key::L);
    window.fill_in("Label", "Home");
    window.key(Key::Enter);
    window.is_titled("*glider");
    window.command("copy flight");
    window.sees("Save the world first");
    window.press(CTRL, Key::S);
    window.enter_path("it's $HOME.mc");
    window.sees("Saved to");
    window.command("copy flight");
    let path = folder.path().join("it's $HOME.mc");
    let words = shlex::split(&window.clipboard.borrow()).unwrap();
    assert_eq!(
        words,
        ["lifescope", "render", path.to_str().unwrap(), "-o", "glider.mp4", "--every", "0", "--bookmarks"]
    );
    drop(window);

    let mut window = Window::open(&folder, "block");
    window.press(CTRL, Key::O);
    window.enter_path("it's $HOME.mc");
    window.has_population(5);
    window.press(CTRL | Modifiers::SHIFT, Key::B);
    window.sees("Home");
    window.click("Near");
    window.lands();
    // The panel has made the canvas narrower, so the same region is drawn smaller.
    let (width, (middle, scale)) = (window.workspace().canvas.area.width(), view(&window));
    assert!(middle == Point::new(500, -20) && (scale + 1.0 - f64::from(saved_width / width).log2()).abs() < 0.01);
    ["Remove", "Remove"].into_iter().for_each(|label| window.click(label));
    [(CTRL | Modifiers::SHIFT, Key::B), (Modifiers::NONE, Key::F6)]
        .into_iter()
        .for_each(|(held, key)| window.press(held, key));
    window.lands();
    assert!(view(&window).0 == Point::new(power_of_two(100), 0) && (view(&window).1 - 4.0).abs() < 0.001);
    let last = window.workspace().info.metadata.comments.last().unwrap();
    assert!(last.starts_with("Bookmark region 12676506002282294014967031") && last.ends_with(": Far: away"), "{last}");
}

#[test]
fn a_scripts_labels_show_at_their_own_zoom() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    let text = "#C [[ ZOOM 16 LABEL 0 0 16 \"close\" LABEL 0 0 -2 \"far\" POI Z -2 ]]\n2o$2o!";
    window.paste(CTRL | Modifiers::SHIFT, Key::O, text);
    window.has_population(4);
    let shown = |window: &Window| {
        let text = |shape: &egui::Shape| {
            if let egui::Shape::Text(own) = shape { Some(own.galley.text().to_owned()) } else { None }
        };
        window.workspace().labels.iter().filter_map(text).collect::<Vec<_>>()
    };
    assert_eq!(shown(&window), ["close"]);
    window.key(Key::F3);
    window.lands();
    assert_eq!(shown(&window), ["far"]);
}
