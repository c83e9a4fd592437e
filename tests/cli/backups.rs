//! A slip of the command line destroys no earlier result.

use crate::{Folder, assert_says};

const SOUP: &str = "run --soup .5 --size 100 --backend cpu";
const FILES: &str = "--checkpoint n.gpulife --stats n.csv";

fn generation_of(folder: &Folder, name: &str) -> u64 {
    folder.json(&format!("run {name} -g 0 --backend cpu"))["generation"].as_u64().unwrap()
}

#[test]
fn starting_again_keeps_every_earlier_checkpoint_and_its_rows() {
    let folder = Folder::new();
    folder.json(&format!("{SOUP} --to 5000 {FILES}"));
    let rows = folder.read("n.csv");
    assert_says(&folder.run(&format!("{SOUP} --to 10 {FILES}")).success(), "n.gpulife.old");
    for generation in [10, 5] {
        folder.json(&format!("{SOUP} --to {generation} {FILES}"));
    }
    for (ending, generation) in [("", 5), (".old", 5000), (".old.2", 10)] {
        assert_eq!(generation_of(&folder, &format!("n.gpulife{ending}")), generation);
        assert_eq!(folder.read(&format!("n.csv{ending}")).lines().count() as u64, generation + 2);
    }
    assert_eq!(folder.read("n.csv.old"), rows);
    assert_eq!(folder.names().len(), 6, "repeating a run exactly needs no backup");
}

#[test]
fn resuming_makes_no_backup() {
    for checkpoint in ["n.gpulife", "n.rle"] {
        let (folder, files) = (Folder::new(), format!("--checkpoint {checkpoint} --stats n.csv"));
        folder.json(&format!("{SOUP} --to 15 {files} --every 10"));
        folder.json(&format!("run ./{checkpoint} --size 100 --to 40 {files} --every 10"));
        assert_eq!(folder.names(), ["n.csv", checkpoint]);
        assert_eq!(folder.read("n.csv").lines().count(), 7);
    }
}

#[test]
fn another_run_does_not_replace_a_checkpoint_however_far_it_has_come() {
    for other in ["run later.gpulife -g 1", "run n.gpulife --rule B2/S -g 1", "run acorn -g 50"] {
        let folder = Folder::new();
        folder.json("run acorn -g 900 -o later.gpulife --backend cpu");
        let hash = &folder.json(&format!("{SOUP} --to 50 {FILES}"))["hash"];
        folder.json(&format!("{other} --checkpoint n.gpulife --backend cpu"));
        assert_eq!(&folder.json("run n.gpulife.old -g 0 --backend cpu")["hash"], hash, "{other}");
    }
}

#[test]
fn a_file_that_is_named_by_mistake_is_kept() {
    let folder = Folder::new();
    folder.write("drawing.rle", "3o!");
    folder.write("notes.txt", "my notes");
    folder.json("run drawing.rle -g 1 --checkpoint drawing.rle --stats notes.txt --backend cpu");
    assert_eq!(folder.read("drawing.rle.old"), "3o!");
    assert_eq!(folder.read("notes.txt.old"), "my notes");
}

#[test]
fn an_output_replaces_its_file_unless_that_is_a_later_snapshot() {
    let folder = Folder::new();
    for generation in [5, 50, 10] {
        folder.json(&format!("{SOUP} --to {generation} -o a.gpulife -o a.rle"));
    }
    assert_eq!(folder.names(), ["a.gpulife", "a.gpulife.old", "a.rle"]);
    assert_eq!(generation_of(&folder, "a.gpulife.old"), 50);
}

#[test]
#[cfg(unix)]
fn a_backup_needs_no_room_on_the_disk() {
    use assert_cmd::assert::OutputAssertExt;

    let folder = Folder::new();
    folder.json("run --soup .5 --size 1000 -g 9 --checkpoint n.gpulife --backend cpu");
    let arguments = "run glider -g 1 --checkpoint n.gpulife --backend cpu";
    folder.command_after("ulimit -f 8", arguments).assert().success();
    assert_eq!(generation_of(&folder, "n.gpulife.old"), 9);
}
