use std::fs::File;
use std::io::BufReader;

use assert_cmd::assert::OutputAssertExt;
use serde_json::json;

use crate::{Folder, assert_has, assert_says, stdout_of, without_graphics};

#[test]
fn every_saved_format_carries_on_with_the_same_run() {
    let folder = Folder::new();
    let start = "run --soup 0.3 --size 99x70 --edge mirror --rule B036/S125 --backend cpu";
    let unbroken = folder.json(&format!("{start} -g 40"));
    let expected = json!({"generation": 40, "hash": unbroken["hash"], "edge": "mirror"});
    for name in ["a.rle", "a.RLE.gz", "a.mc", "a.mc.gz", "a.gpulife"] {
        folder.json(&format!("{start} -g 13 -o {name}"));
        assert_has(&folder.json(&format!("run {name} --to 40 --backend cpu")), &expected);
    }
}

#[test]
fn a_macrocell_file_that_golly_cannot_open_gets_a_notice() {
    let folder = Folder::new();
    let save = |rule| folder.run(&format!("run glider --rule {rule} -g 0 --backend cpu -o a.mc"));
    assert_says(&save("B03/S23").success(), "Golly cannot open");
    save("B03/S238").success().stderr("");
}

#[test]
fn a_file_keeps_its_notes_when_written_over_itself() {
    let folder = Folder::new();
    folder.write("b.rle", "#N Blinker\n#O Conway\n#C It blinks.\nx = 3, y = 1\n3o!");
    folder.json("run b.rle -g 1 -o b.rle -o b.cells");
    assert_eq!(folder.read("b.cells"), "!Name: Blinker\n!Author: Conway\n! It blinks.\nO\nO\nO\n");
    assert_eq!(stdout_of(&folder.run("run b.rle -g 0 -o -").success()), folder.read("b.rle"));
}

#[test]
fn statistics_have_a_row_for_the_start_each_multiple_and_the_end() {
    let folder = Folder::new();
    folder.json("run diehard -g 130 --stats s.csv --every 100");
    let text = folder.read("s.csv");
    let rows: Vec<&str> = text.lines().collect();
    let hash = folder.json("run diehard -g 0")["hash"].as_str().unwrap().to_owned();
    assert_eq!(
        rows[..2],
        ["generation,population,x,y,width,height,hash", &format!("0,7,0,0,8,3,{hash}")]
    );
    assert!(rows[2].starts_with("100,"));
    assert_eq!(rows[3..], ["130,0,,,,,0000000000000000"]);
}

/// The width, and how green each pixel is.
fn png(folder: &Folder, name: &str) -> (usize, Vec<u8>) {
    let file = BufReader::new(File::open(folder.path(name)).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let palette = reader.info().palette.as_ref().unwrap();
    (width, pixels.iter().map(|&index| palette[3 * usize::from(index) + 1]).collect())
}

#[test]
fn a_picture_needs_no_graphics_and_shows_the_latest_generation() {
    let folder = Folder::new();
    without_graphics(&mut folder.command("run blinker --size 5 -g 1 -o b.png")).assert().success();
    let (width, pixels) = png(&folder, "b.png");
    let scale = width / 5;
    for (x, y) in (0..25).map(|cell| (cell % 5, cell / 5)) {
        let expected = if x == 2 && (1..=3).contains(&y) { 255 } else { 0 };
        assert_eq!(
            pixels[(y * scale + scale / 2) * width + x * scale + scale / 2],
            expected,
            "{x}, {y}"
        );
    }
}

#[test]
fn a_large_picture_is_shaded_and_loses_no_lone_cell() {
    let folder = Folder::new();
    folder.write("far.rle", "o3000000$3000000bo!");
    folder.json("run far.rle -g 0 -o far.png");
    let (width, pixels) = png(&folder, "far.png");
    let lit: Vec<u8> = pixels.into_iter().filter(|&shade| shade > 0).collect();
    assert!(width <= 4096 && lit.len() == 2 && lit.iter().all(|shade| (60..200).contains(shade)));
}

#[test]
fn an_animation_has_a_frame_for_each_sample_and_room_for_the_whole_run() {
    let folder = Folder::new();
    without_graphics(&mut folder.command("run glider -g 40 --every 8 -o g.gif")).assert().success();
    let decoder = gif::DecodeOptions::new().read_info(File::open(folder.path("g.gif")).unwrap());
    let frames: Vec<_> = decoder.unwrap().into_iter().map(|frame| frame.unwrap().buffer).collect();
    let lit = |frame: &[u8]| frame.iter().filter(|&&shade| shade > 0).count();
    assert_eq!(frames.len(), 6);
    assert!(frames.windows(2).all(|pair| pair[0] != pair[1] && lit(&pair[0]) == lit(&pair[1])));
}

#[test]
#[cfg(target_os = "linux")]
fn the_frames_of_an_animation_do_not_wait_in_memory() {
    let folder = Folder::new();
    // Stripes stay alive under this rule, and 100 frames of their cells would take 100 MiB.
    folder
        .write("stripes.rle", &format!("x = 0, y = 0, rule = B/S012\n{}!", "8192o2$".repeat(1024)));
    let arguments = "run stripes.rle -g 100 -o s.gif --backend cpu";
    let mut command = folder.command_after("ulimit -d 80000", arguments);
    command.env("RAYON_NUM_THREADS", "2").assert().success();
    let decoder = gif::DecodeOptions::new().read_info(File::open(folder.path("s.gif")).unwrap());
    let frames: Vec<_> = decoder.unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!(frames.len(), 101);
    assert!(frames.iter().all(|frame| frame.width <= 1024 && frame.buffer.contains(&0)));
    assert!(
        frames[0].buffer == frames[100].buffer && frames[0].buffer.iter().any(|&shade| shade > 0)
    );
    assert_eq!(folder.names(), ["s.gif", "stripes.rle"]);
}

#[test]
fn an_animation_of_a_pattern_that_dies_ends_with_an_empty_frame() {
    let folder = Folder::new();
    folder.json("run diehard -g 140 --every 70 -o d.gif --backend cpu");
    let decoder = gif::DecodeOptions::new().read_info(File::open(folder.path("d.gif")).unwrap());
    let is_lit = |frame: gif::Frame| frame.buffer.iter().any(|&shade| shade > 0);
    let lit: Vec<_> = decoder.unwrap().into_iter().map(Result::unwrap).map(is_lit).collect();
    assert_eq!(lit, [true, true, false]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_very_wide_board_is_saved_in_little_more_memory_than_it_takes() {
    let folder = Folder::new();
    // The board takes 92 MiB, and one more copy of its cells would take 57 MiB.
    let arguments =
        "run --soup 1 --size 2000000x240 -g 0 --backend cpu -o a.gpulife -o a.rle -o a.mc";
    let mut command = folder.command_after("ulimit -d 145000", arguments);
    command.env("RAYON_NUM_THREADS", "2").assert().success();
    assert_eq!(folder.names(), ["a.gpulife", "a.mc", "a.rle"]);
}
