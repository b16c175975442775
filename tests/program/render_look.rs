//! Tests of the themes, labels and figures that `render` draws.

use std::fs::{self, File};

use tempfile::tempdir;

use super::render::picture;
use super::succeed;

const VIEW: &str = "--region 0,0,20x10 --scale 8 --size 160x80";
const RED: [u8; 3] = [255, 0, 0];

#[test]
fn a_scripts_theme_and_figures_are_drawn_unless_flags_overrule_them() {
    let folder = tempdir().unwrap();
    let script = "THEME Book COLOR POLY Red POLYFILL 12 1 16 1 16 5 12 5 8";
    fs::write(folder.path().join("in.rle"), format!("#C [[ {script} ]]\n$3o!")).unwrap();
    let colours = |flags: &str| {
        succeed(folder.path(), &format!("render in.rle -n 3 {VIEW} -o out.png {flags}"));
        let (width, pixels) = picture(&folder.path().join("out.png"));
        [(1, 0), (0, 1), (8, 8), (14, 3)].map(|(x, y)| pixels[(8 * y + 4) * width + 8 * x + 4])
    };
    assert_eq!(colours(""), [[0; 3], [192, 220, 255], [255; 3], RED]);
    assert_eq!(colours("--no-labels")[3], [255; 3]);
    assert_eq!(colours("--palette dark")[2..], [[0x0b, 0x10, 0x18], RED]);

    succeed(folder.path(), &format!("render in.rle --frames 2 {VIEW} -o out.gif"));
    let mut decoder = gif::Decoder::new(File::open(folder.path().join("out.gif")).unwrap()).unwrap();
    let index = decoder.read_next_frame().unwrap().unwrap().buffer[28 * 160 + 116];
    assert_eq!(decoder.global_palette().unwrap().as_chunks::<3>().0[usize::from(index)], RED);
}

#[test]
fn a_label_is_drawn_around_its_cell() {
    let folder = tempdir().unwrap();
    let (scripted, own) = ("[[ LABEL 12 5 8 \"HHHH\" ]]", "Label at 12,5 scale 8: HHHH");
    // As in LifeViewer, a script's positions on a grid count from the grid's middle, which is its origin.
    for (comment, rule) in [(scripted, "Life"), (own, "Life"), (scripted, "B3/S23:P61,40")] {
        fs::write(folder.path().join("in.rle"), format!("#C {comment}\nx = 9, y = 9, rule = {rule}\no!")).unwrap();
        succeed(folder.path(), &format!("render in.rle {VIEW} -o out.png"));
        let (width, pixels) = picture(&folder.path().join("out.png"));
        let inked = (0..pixels.len()).filter(|&at| pixels[at][0] > 128 && at % width > 16);
        let (xs, ys): (Vec<_>, Vec<_>) = inked.map(|at| (at % width, at / width)).unzip();
        let middle = |places: &[usize]| places.iter().min().unwrap().midpoint(*places.iter().max().unwrap());
        assert!(middle(&xs).abs_diff(100) <= 2 && middle(&ys).abs_diff(44) <= 2, "{comment}");
    }
}
