//! Sharded and spilled boards.

use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use serde_json::json;

use crate::faults::wait_for_file;
use crate::{Folder, assert_has, assert_says, json_of};

/// It never settles, and a fault spreads through it at the speed of light.
pub const SOUP: &str = "--soup 0.4 --size 1501x1203 --rule B2/S --backend cpu";

/// Runs `arguments` through `split` and on one engine, and compares all that they write.
pub fn check_against_one_engine(folder: &Folder, arguments: &str, split: impl Fn(&str) -> Command) {
    let outputs = |name| {
        format!("--every 170 --stats {name}.csv -o {name}.rle -o {name}.png -o {name}.gpulife")
    };
    let expected = folder.json(&format!("run {arguments} {}", outputs("whole")));
    let actual =
        json_of(&split(&format!("run {arguments} {} --json", outputs("split"))).assert().success());
    for key in ["generation", "population", "bounding_box", "hash", "period", "onset"] {
        assert_eq!(actual[key], expected[key], "{key} of {arguments}");
    }
    assert_eq!(folder.json("run split.gpulife -g 0")["hash"], expected["hash"]);
    for extension in ["csv", "rle", "png", "gpulife"] {
        let [split, whole] = ["split", "whole"].map(|name| {
            let path = folder.path(&format!("{name}.{extension}"));
            let bytes = std::fs::read(&path).unwrap();
            std::fs::remove_file(path).map(|()| bytes).unwrap()
        });
        assert!(split == whole || extension == "gpulife", "the .{extension} of {arguments}");
    }
}

/// Kills a run at some moment of its checkpoints, again and again. Each resumes from the last.
pub fn check_kills(
    folder: &Folder,
    kills: usize,
    start: impl Fn(usize, &str) -> Command,
    kill: impl Fn(&mut Child),
) {
    let mut random = fastrand::Rng::with_seed(1);
    folder.json(&format!("run {SOUP} -g 0 -o 0.gpulife"));
    for index in 0..kills {
        let next = format!("{}.gpulife", index + 1);
        let arguments =
            format!("run {index}.gpulife -g 99999999 --checkpoint {next} --every 8 --backend cpu");
        let mut child = start(index, &arguments).stderr(Stdio::null()).spawn().unwrap();
        wait_for_file(folder, &next, &mut child);
        sleep(Duration::from_micros(random.u64(..30_000)));
        kill(&mut child);
        assert!(!child.wait().unwrap().success());
    }
    let resumed = folder.json(&format!("run {kills}.gpulife -g 7"));
    assert!(resumed["generation"].as_u64() > Some(8 * kills as u64));
    assert_eq!(
        folder.json(&format!("run {SOUP} -g {}", resumed["generation"]))["hash"],
        resumed["hash"]
    );
}

const WAYS: [&str; 3] =
    ["--shards 5", "--spill tiles --max-memory 900KiB", "--shards 3 --spill tiles"];

#[test]
fn every_output_is_that_of_one_engine() {
    let folder = Folder::new();
    for way in WAYS {
        let settling = "pentadecathlon --size 2001 --until-periodic --backend cpu";
        for arguments in [&format!("gosper-gun {SOUP} --edge mirror -g 500"), settling] {
            check_against_one_engine(&folder, arguments, |it| {
                folder.command(&format!("{it} {way}"))
            });
        }
    }
    assert_eq!(folder.path("tiles").read_dir().unwrap().count(), 0);
}

#[test]
fn a_run_killed_in_a_parallel_checkpoint_resumes_split_another_way() {
    let folder = Folder::new();
    let start = |index: usize, it: &str| folder.command(&format!("{it} {}", WAYS[index % 3]));
    check_kills(&folder, 18, start, |child| child.kill().unwrap());
}

#[test]
fn adapters_are_chosen_by_index_and_several_at_once() {
    let folder = Folder::new();
    let first = &folder.json("adapters")["adapters"][0];
    assert_eq!(first["index"], 0);
    let soup = "run --soup 0.5 --size 1000x700 -g 250";
    let hash = &folder.json(soup)["hash"];
    for (adapters, workers) in [("0", 1), ("0 --adapter 0", 2), ("all --shards 3", 3)] {
        let expected = json!({"adapter": first["name"], "workers": workers, "hash": hash});
        assert_has(&folder.json(&format!("{soup} --adapter {adapters}")), &expected);
    }
    // Each half of this soup fits the limit, but both are on one card.
    let twice = "run --soup 0.5 --size 8000 -g 1 --adapter 0 --adapter 0 --max-memory 14MiB";
    assert_says(&folder.run(twice).code(1), "out of memory");
}

#[test]
fn what_cannot_be_split_says_why() {
    let folder = Folder::new();
    folder.write("file", "");
    for (arguments, code, words) in [
        ("run --soup 0.5 --size 1000000 -g 1 --max-memory 1GiB", 1, "--spill DIR"),
        ("run glider --soup 0.5 --size 1000000 -g 1 --max-memory 1GiB", 1, "--spill DIR"),
        ("run glider -g 1 --shards 0", 2, "1..=1024"),
        ("run glider -g 1 --shards 2 --backend hashlife", 2, "a split board needs"),
        ("run glider -g 1 --spill file", 1, "cannot spill to file"),
        ("run glider -g 1 --spill tiles --max-memory 1KiB", 1, "out of memory"),
        ("run glider -g 1 --mpi --shards 2", 2, "cannot be used with"),
        #[cfg(not(feature = "mpi"))]
        ("run glider -g 1 --mpi", 1, "--features mpi"),
    ] {
        assert_says(&folder.run(arguments).code(code).stdout(""), words);
    }
}

#[test]
#[cfg(unix)]
fn a_full_disk_ends_a_spilled_run_and_the_checkpoint_stands() {
    let folder = Folder::new();
    folder.json("run --soup 0.5 --size 64 -g 0 -o seed.cells");
    let board = "seed.cells --rule B2/S --backend cpu";
    let arguments =
        format!("run {board} -g 99999 --spill tiles --checkpoint c.gpulife --every 240");
    assert_says(
        &folder.command_after("ulimit -f 2000", &arguments).assert().code(1),
        "cannot spill to tiles",
    );
    let kept = folder.json("run c.gpulife -g 0");
    assert_eq!(
        folder.json(&format!("run {board} -g {}", kept["generation"]))["hash"],
        kept["hash"]
    );
}
