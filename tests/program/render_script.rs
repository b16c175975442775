//! Tests of how `render` plays a LifeViewer script where its flags are silent.

use std::fs::{self, File};

use tempfile::tempdir;

use crate::{succeed, text};

/// Renders a glider with a script. Returns the GIF's frames, its length in hundredths of a second, and any warnings.
fn movie(commands: &str, flags: &str) -> (Vec<Vec<u8>>, u32, String) {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.rle"), format!("#C [[ {commands} ]]\nx = 3, y = 3\nbo$2bo$3o!")).unwrap();
    let output = succeed(folder.path(), format!("render a.rle -o a.gif --size 96x96 --view density {flags}").trim());
    let mut decoder = gif::Decoder::new(File::open(folder.path().join("a.gif")).unwrap()).unwrap();
    let (mut frames, mut length) = (Vec::new(), 0);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        frames.push(frame.buffer.to_vec());
        length += u32::from(frame.delay);
    }
    (frames, length, text(&output.stderr))
}

#[test]
fn a_loop_is_played_once_at_the_scripts_speed() {
    const VIEW: &str = "--region -2,-2,12x12";
    let (plain, ..) = movie("", &format!("{VIEW} --frames 13"));
    let (frames, length, warnings) = movie("GPS 10 AUTOSTART LOOP 12 THUMBNAIL", VIEW);
    assert!(frames == plain[..12] && length == 120 && warnings.is_empty(), "{length} {warnings}");
    assert!(movie("GPS 10 LOOP 12 STARTFROM 5", VIEW).0 == [&plain[5..12], &plain[..5]].concat());
    assert!(movie("GPS 10 STEP 5 STOP 12", VIEW).0 == [0, 5, 10, 12].map(|at| plain[at].clone()));

    // A GIF has at most 50 frames a second, and skips no generation at the usual speed of 60.
    let (frames, length, _) = movie("LOOP 12", VIEW);
    assert!(frames == plain[..12] && length == 24, "{length}");
    assert!(movie("GPS 55 STOP 12", VIEW).0 == plain && movie("GPS 37.5 LOOP 12", VIEW).0 == plain[..12]);

    // The flags win.
    assert!(movie("LOOP 4", &format!("{VIEW} --every 2^1024")).0 == plain[..1]);
    assert!(movie("GPS 10 LOOP 4 STARTFROM 2", &format!("{VIEW} -n 0 --every 1 --frames 13")).0 == plain);
    assert!(movie("GPS 1 LOOP 4 THEME 5 STARS", &format!("{VIEW} --no-script --frames 13")).0 == plain);
}

#[test]
fn the_camera_tracks_and_a_pause_shows_its_caption() {
    let (frames, ..) = movie("ZOOM 40 TRACKLOOP 4 1/4 1/4 GRID OFF", "--every 1");
    assert!(frames.len() == 40 && frames[0] != frames[1] && frames[0] == frames[36]);

    let (frames, length, warnings) = movie(r#"GPS 25 ZOOM 40 PAUSE 1 "Hello" PAUSE 1 T 5 ANGLE 9"#, "");
    assert!(frames[1] == frames[25] && frames[25] != frames[26] && frames[0] == frames[50] && frames[50] != frames[51]);
    assert!(length == 224 && warnings.contains("not followed: ANGLE"), "{length} {warnings}");
}
