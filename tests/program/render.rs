//! Tests of `render`.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

use tempfile::tempdir;

use super::{assert_fails, lifescope, succeed, text};

const LIVE: [u8; 3] = [0xc4, 0xf3, 0xff];

/// Reads a PNG, and returns its width and its pixels.
pub(super) fn picture(path: &Path) -> (usize, Vec<[u8; 3]>) {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut bytes).unwrap().width as usize, bytes.as_chunks().0.to_vec())
}

#[test]
fn a_picture_shows_each_cell_where_the_region_puts_it_with_no_driver() {
    let folder = tempdir().unwrap();
    let mut render =
        lifescope(folder.path(), "render glider -n 4 --region 0,0,5x5 --scale 4 --size 20x20 -o glider.png");
    assert!(
        render
            .env("VK_ICD_FILENAMES", "none")
            .env("VK_DRIVER_FILES", "none")
            .env("WGPU_BACKEND", "vulkan")
            .status()
            .unwrap()
            .success()
    );
    let (width, pixels) = picture(&folder.path().join("glider.png"));
    let cells = (0..5).flat_map(|y| (0..5).map(move |x| (x, y)));
    let live: Vec<_> = cells.filter(|(x, y)| pixels[(4 * y + 2) * width + 4 * x + 2] == LIVE).collect();
    assert_eq!(live, [(2, 1), (3, 2), (1, 3), (2, 3), (3, 3)]);
}

/// Reads the frames of a GIF, each as indices into its table of colours.
fn gif_frames(path: &Path) -> Vec<Vec<u8>> {
    let mut decoder = gif::Decoder::new(File::open(path).unwrap()).unwrap();
    std::iter::from_fn(|| decoder.read_next_frame().unwrap().map(|frame| frame.buffer.to_vec())).collect()
}

#[test]
fn a_zoom_with_no_target_ends_on_live_cells() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("apart.rle"), "2o$2o5000$5000b3o$5000b3o!").unwrap();
    for (name, zoom) in [("in.gif", "--zoom-to 8"), ("out.gif", "--scale 8 --zoom-to fit")] {
        succeed(
            folder.path(),
            &format!("render apart.rle -o {name} --every 0 --frames 12 --size 65x65 --view density {zoom}"),
        );
    }
    succeed(folder.path(), "render apart.rle -o empty.gif --frames 1 --size 65x65 --region 100,0,50x50 --scale 1/2");
    let [inward, outward, empty] = ["in.gif", "out.gif", "empty.gif"].map(|name| gif_frames(&folder.path().join(name)));
    assert!(inward.iter().all(|frame| *frame != empty[0]) && inward[11][65 * 32 + 32] != empty[0][0]);
    assert!(inward[11] == outward[0] && inward[0] == outward[11]);
}

#[test]
fn a_flight_goes_from_the_first_bookmark_to_the_last() {
    let folder = tempdir().unwrap();
    let places =
        "#C Bookmark at 1,1 scale 8: Glider\n#C Bookmark at 2^200,0 scale 1/4\n#C Bookmark at 3,1 scale 4: Beside";
    fs::write(folder.path().join("tour.rle"), format!("{places}\nbo$2bo$3o!")).unwrap();
    let frames = |flags: &str| {
        succeed(folder.path(), &format!("render tour.rle -o a.gif --size 48x48 --every 0 --fps 2 {flags}"));
        gif_frames(&folder.path().join("a.gif"))
    };
    let flight = frames("--bookmarks");
    assert_eq!(flight.len(), 2 * (3 + 2 * 20), "three rests, and two flights of the longest time");
    assert_eq!(flight[0], frames("--frames 1 --region 1,1,1x1 --scale 8")[0]);
    assert_eq!(frames("--bookmarks --grid 64 --edges bounded --frames 9").len(), 9);
    assert_eq!(flight[85], frames("--frames 1 --region 3,1,1x1 --scale 4")[0]);
}

#[test]
fn a_flight_fits_each_region_and_goes_to_each_generation_and_speed() {
    let folder = tempdir().unwrap();
    let places = "#C Bookmark region 0,0,30x20 generation 41\n#C Bookmark region -9,-9,20x20 generation 2 speed 6";
    fs::write(folder.path().join("tour.rle"), format!("{places}\nbo$2bo$3o!")).unwrap();
    for size in ["96x48", "48x96"] {
        let frames = |flags: &str| {
            succeed(folder.path(), &format!("render tour.rle -o a.gif --size {size} --fps 2 --view density {flags}"));
            gif_frames(&folder.path().join("a.gif"))
        };
        // The flight takes 1.5 seconds between two rests of a second, so the last rest has two frames.
        let flight = frames("--bookmarks");
        assert_eq!(flight.len(), 7);
        assert!(flight[0] == flight[1] && flight[0] == frames("--frames 1 --region 0,0,30x20 -n 41")[0]);
        assert!(flight[6] == frames("--frames 1 --region -9,-9,20x20 -n 8")[0]);
    }
}

#[test]
fn a_gif_has_a_frame_for_each_step() {
    let folder = tempdir().unwrap();
    succeed(folder.path(), "render pulsar -o pulsar.gif --frames 4 --size 90x90 --palette light");
    let frames = gif_frames(&folder.path().join("pulsar.gif"));
    assert!(frames.len() == 4 && frames[0] != frames[1] && frames[1] != frames[2]);
}

#[test]
fn a_gif_of_one_period_loops_without_a_jump_although_its_cells_fade() {
    let folder = tempdir().unwrap();
    let scene = "render pentadecathlon -n 45 --size 80x80 --scale 4";
    succeed(folder.path(), &format!("{scene} --frames 16 -o loop.gif"));
    succeed(folder.path(), &format!("{scene} --frames 1 -o still.gif"));
    let [movie, still] = ["loop.gif", "still.gif"].map(|name| gif_frames(&folder.path().join(name)));
    let background = movie[0][0];
    let drawn = |frame: &[u8]| frame.iter().filter(|&&index| index != background).count();
    assert!(drawn(&movie[0]) > drawn(&still[0]) + 100);
    assert!(drawn(&movie[0]).abs_diff(drawn(&movie[15])) < drawn(&movie[0]) / 10);
}

#[test]
fn history_has_gollys_colours_on_request() {
    let folder = tempdir().unwrap();
    let has_golly_green = |flags: &str| {
        succeed(folder.path(), &format!("render glider --rule LifeHistory --size 99x99 -o a.png {flags}"));
        picture(&folder.path().join("a.png")).1.contains(&[0, 255, 0])
    };
    assert_eq!(["", "--golly-colours"].map(has_golly_green), [false, true]);
}

#[test]
fn a_rules_icons_are_drawn_unless_they_are_refused() {
    let folder = tempdir().unwrap();
    let rule = "@RULE Dots\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n@ICONS\ndiamonds\n";
    std::fs::write(folder.path().join("dot.rle"), format!("x = 1, y = 1, rule = Dots\nA!\n{rule}")).unwrap();
    let [diamond, square] = ["", "--no-icons"].map(|flags| {
        succeed(folder.path(), &format!("render dot.rle --scale 64 --size 99x99 -o a.png {flags}"));
        picture(&folder.path().join("a.png")).1.iter().filter(|&&pixel| pixel == [255, 0, 0]).count()
    });
    assert!((40..55).contains(&(100 * diamond / square)), "{diamond} of {square}");
}

#[test]
fn a_video_goes_through_ffmpeg_whatever_its_name() {
    let folder = tempdir().unwrap();
    succeed(folder.path(), "render acorn --output=-i:$(x).mp4 --frames 7 --size 65x49 --zoom-to 1/4");
    let mut probe = Command::new("ffprobe");
    probe
        .args([
            "-v",
            "error",
            "-show_entries",
            "stream=nb_frames,color_space,color_primaries,color_transfer",
            "-of",
            "csv=p=0",
        ])
        .arg(folder.path().join("-i:$(x).mp4"));
    assert_eq!(text(&probe.output().expect("ffmpeg is needed").stdout).trim(), "bt709,bt709,bt709,7");
    assert_fails(lifescope(folder.path(), "render acorn -o a.mp4").env("PATH", ""), 1, "video needs ffmpeg");
}

#[test]
fn render_refuses_what_it_cannot_make() {
    let folder = tempdir().unwrap();
    for (args, status, cause) in [
        ("-o a.jpg", 1, "expected .png, .gif"),
        ("-o a.png --frames 3", 2, "a PNG is one frame"),
        ("-o a.gif --bookmarks", 1, "has no bookmarks"),
        ("-o a.gif --bookmarks --scale 2", 2, "cannot be used with"),
        ("-o a.png --size 0x5", 2, "from 1 to 16000"),
        ("-o a.png --region 1,2", 2, "top-left cell and a size"),
        ("-o nowhere/a.png", 1, "cannot save to"),
    ] {
        assert_fails(&mut lifescope(folder.path(), &format!("render glider {args}")), status, cause);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn render_has_a_picture_of_its_own_for_each_view() {
    let folder = tempdir().unwrap();
    let pictures = ["", "--view density", "--view activity", "--view age"].map(|view| {
        succeed(folder.path(), &format!("render --grid 400 --soup 0.4 -n 300 --size 250x250 -o a.png {view}"));
        fs::read(folder.path().join("a.png")).unwrap()
    });
    assert_eq!(std::collections::HashSet::from(pictures).len(), 4);
}
