//! Tests of the codec and the quality of a video.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use tempfile::tempdir;

use super::{assert_fails, lifescope, shell, succeed, text};

const SCENE: &str = "render --grid 160x90 --soup 0.4 --engine cpu --size 320x180 --scale 2";

fn output_of(folder: &Path, script: &str) -> String {
    let output = shell(folder, script).output().unwrap();
    assert!(output.status.success(), "{script}: {}", text(&output.stderr));
    text(&output.stdout)
}

/// Checks the codec, colours and rate of a 12-frame video of [`SCENE`], and compares its last frame with a PNG.
fn assert_good_video(folder: &Path, name: &str, codec: &str) {
    let entries = "stream=codec_name,color_space,color_primaries,color_transfer,avg_frame_rate,nb_read_frames";
    let found =
        output_of(folder, &format!("ffprobe -v error -count_frames -show_entries {entries} -of csv=p=0 {name}"));
    assert_eq!(found.trim(), format!("{codec},bt709,bt709,bt709,30/1,12"), "{name}");
    succeed(folder, &format!("{SCENE} -n 11 -o last.png"));
    let graph = "[0]trim=start_frame=11,setpts=0[a];[1]scale=out_color_matrix=bt709,format=yuv420p[b];[a][b]psnr";
    let said = output_of(folder, &format!("ffmpeg -i {name} -i last.png -lavfi '{graph}' -f null - 2>&1"));
    let decibels: f64 = said.split("PSNR y:").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!(decibels > 38.0, "{name} has a luma PSNR of {decibels} dB");
}

/// Prepares to run `render` with an ffmpeg that hides the encoders which match the expression `encoders`.
fn render_without(folder: &Path, encoders: &str, name: &str) -> Command {
    let script = format!(
        "#!/bin/sh\nPATH=${{PATH#*:}}\ncase \"$*\" in *-encoders*) ffmpeg \"$@\" | grep -vE '{encoders}';; *) exec ffmpeg \"$@\";; esac\n"
    );
    fs::write(folder.join("ffmpeg.txt"), script).unwrap();
    fs::set_permissions(folder.join("ffmpeg.txt"), fs::Permissions::from_mode(0o755)).unwrap();
    // `cp` writes the script that is run, because another thread's child could inherit a file that this process has
    // open for writing, and such a file cannot be executed.
    output_of(folder, "cp -p ffmpeg.txt ffmpeg");
    let mut command = lifescope(folder, &format!("{SCENE} --frames 12 --fps 30 -o {name}"));
    command.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
    command
}

#[test]
fn each_kind_of_video_has_its_codec_at_a_high_quality() {
    let folder = tempdir().unwrap();
    for (name, codec) in [("a.mp4", "h264"), ("a.mov", "h264"), ("a.mkv", "h264"), ("a.webm", "vp9")] {
        assert_eq!(text(&succeed(folder.path(), &format!("{SCENE} --frames 12 --fps 30 -o {name}")).stderr), "");
        assert_good_video(folder.path(), name, codec);
    }
}

#[test]
fn an_ffmpeg_without_x264_writes_vp9_and_says_so_or_is_refused() {
    let folder = tempdir().unwrap();
    let output = render_without(folder.path(), "libx264", "a.mp4").output().unwrap();
    assert!(output.status.success() && text(&output.stderr).contains("lacks libx264, so the video is VP9"));
    assert_good_video(folder.path(), "a.mp4", "vp9");
    for (missing, name) in [("libx264", "b.mov"), ("libvpx-vp9", "b.webm"), ("libx264|libvpx", "b.mp4")] {
        assert_fails(&mut render_without(folder.path(), missing, name), 1, "needs an ffmpeg with lib");
        assert!(!folder.path().join(name).exists());
    }
}
