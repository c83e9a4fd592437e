//! Video, which the real ffmpeg encodes and decodes.

use std::process::Command;

use assert_cmd::prelude::*;

use crate::Folder;

fn output_of(program: &str, arguments: &str, folder: &Folder) -> Vec<u8> {
    let mut command = Command::new(program);
    command.args(["-v", "error"]).args(arguments.split(' ')).current_dir(folder.path("."));
    let output = command.output().expect("ffmpeg is missing; install it");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// A video's codec, width, height, frame rate and number of frames.
fn probe(folder: &Folder, name: &str) -> String {
    let entries = "stream=codec_name,width,height,r_frame_rate,nb_read_frames";
    let arguments = format!("-count_frames -show_entries {entries} -of csv=p=0 {name}");
    String::from_utf8(output_of("ffprobe", &arguments, folder)).unwrap().trim().to_owned()
}

#[test]
fn a_video_is_1080p_unless_it_is_asked_for_another_size() {
    let folder = Folder::new();
    folder.json("run r-pentomino -g 1 -o a.mp4");
    folder.json("run glider -g 9 --resolution 101x60 --frame-delay 50 -o b.webm");
    assert_eq!(probe(&folder, "a.mp4"), "h264,1920,1080,30/1,2");
    // The glider loops, and its odd width is padded.
    assert_eq!(probe(&folder, "b.webm"), "vp9,102,60,20/1,8");
    assert_eq!(folder.names(), ["a.mp4", "b.webm"]);
}

#[test]
fn a_video_shows_what_the_gif_does() {
    let folder = Folder::new();
    let flight = "--view -60,-40,120,80 --end-view -6,-4,12,8 --resolution 120x80 --theme ink";
    folder.json(&format!("run pulsar -g 8 {flight} -o a.mp4 -o a.gif"));
    let [video, gif] = ["a.mp4", "a.gif"].map(|name| {
        output_of("ffmpeg", &format!("-i {name} -vsync 0 -f rawvideo -pix_fmt rgb24 -"), &folder)
    });
    assert_eq!([video.len(), gif.len()], [9 * 120 * 80 * 3; 2]);
    let error: usize = video.iter().zip(&gif).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
    assert!(error < 6 * video.len(), "{error}");
}

#[test]
fn without_ffmpeg_a_video_is_refused_before_the_run() {
    let folder = Folder::new();
    let mut command = folder.command("run --soup 0.5 -g 1e15 -o a.mp4 -o a.rle");
    let refusal = command.env("PATH", folder.path(".")).assert().failure();
    let said = String::from_utf8_lossy(&refusal.get_output().stderr);
    assert!(said.contains("install ffmpeg") && folder.names().is_empty(), "{said}");
}

#[test]
#[cfg(unix)]
fn if_ffmpeg_fails_the_old_video_stays_and_the_board_is_saved() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    folder.write("a.mp4", "old");
    folder.write("ffmpeg", "#!/bin/sh\necho libx264\necho 'No space left' >&2\nexit 1\n");
    std::fs::set_permissions(folder.path("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command =
        folder.command("run blinker -g 9 --size 9 --resolution 320x200 -o a.mp4 -o a.rle");
    let failure = command.env("PATH", folder.path(".")).assert().code(1);
    let said = String::from_utf8_lossy(&failure.get_output().stderr);
    assert!(said.contains("ffmpeg failed: No space left"), "{said}");
    assert_eq!(std::fs::read(folder.path("a.mp4")).unwrap(), b"old");
    assert_eq!(folder.names(), ["a.mp4", "a.rle", "ffmpeg"]);
}
