//! Which rows of an old CSV file a resumed run carries on.

use crate::{Folder, assert_says};

#[test]
#[cfg(unix)]
fn a_row_that_cannot_be_written_stops_the_run_and_resuming_leaves_no_gap() {
    use assert_cmd::assert::OutputAssertExt;

    for every in ["", "--every 1", "--every 7"] {
        let (folder, soup) = (Folder::new(), "--soup 0.5 --size 40");
        let options = format!("--to 2000 --backend cpu {every}");
        folder.json(&format!("run {soup} {options} --stats unbroken.csv"));
        let files = format!("{options} --checkpoint c.gpulife --stats s.csv");
        let stopped = folder.command_after("ulimit -f 8", &format!("run {soup} {files}")).assert();
        assert_says(&stopped.code(1), "cannot write s.csv");
        assert!(folder.read("s.csv").ends_with('\n'));

        folder.json(&format!("run c.gpulife {files}"));
        assert_eq!(folder.read("s.csv"), folder.read("unbroken.csv"), "{every}");
        assert_eq!(folder.names(), ["c.gpulife", "s.csv", "unbroken.csv"]);
    }
}

#[test]
fn the_rows_before_a_torn_one_are_kept() {
    let folder = Folder::new();
    folder.json("run acorn -g 9 -o 9.gpulife --stats s.csv --backend cpu");
    let whole = folder.read("s.csv");
    let resume_after_losing = |bytes: usize| {
        folder.write("s.csv", &whole[..whole.len() - bytes]);
        folder.run("run 9.gpulife -g 0 --stats s.csv --backend cpu").success()
    };
    let last_row = whole.lines().last().unwrap().len() + 1;
    for bytes in [1, 2, 17, last_row - 1, last_row] {
        resume_after_losing(bytes).stderr("");
        assert_eq!(folder.read("s.csv"), whole);
    }
    assert_says(&resume_after_losing(last_row + 5), "no rows between 7 and 9");
    assert_eq!(folder.read("s.csv").lines().count(), 10);
}

#[test]
fn the_rows_of_another_run_are_not_carried_on() {
    let folder = Folder::new();
    folder.json("run acorn -g 9 -o 9.gpulife --backend cpu");
    for generations in [5, 9, 20] {
        folder.json(&format!("run glider -g {generations} --stats s.csv --backend cpu"));
        folder.json("run 9.gpulife -g 0 --stats s.csv --backend cpu");
        assert_eq!(folder.read("s.csv").lines().count(), 2);
    }
}

#[test]
fn rows_that_only_happen_to_end_just_before_the_board_are_not_carried_on() {
    let folder = Folder::new();
    folder.json("run acorn -g 30 --every 10 --stats acorn.csv -o 30.gpulife");
    folder.json("run --soup .5 --size 64 -g 20 --every 10 --stats s.csv");
    let first = folder.read("s.csv");
    folder.json("run 30.gpulife -g 10 --every 10 --stats s.csv");
    assert_eq!((folder.read("s.csv.old"), folder.read("s.csv").lines().count()), (first, 3));
}

#[test]
fn a_plot_has_the_populations_and_a_resumed_one_keeps_the_earlier_ones() {
    let folder = Folder::new();
    // The population is the last line in the file, and each of its points is an x and a y.
    let heights = |name: &str| {
        let svg = folder.read(name);
        let points = svg.rsplit("points=\"").next().unwrap().split('"').next().unwrap();
        let height = |point: &str| -point.split_once(',').unwrap().1.parse::<i32>().unwrap();
        Vec::from_iter(points.split_whitespace().map(height))
    };
    folder.json("run r-pentomino -g 2 --stats a.csv --stats a.svg -o a.gpulife");
    folder.json("run a.gpulife -g 2 --stats a.csv --stats a.svg");
    let [five, six, seven, nine, eight] = heights("a.svg")[..] else { panic!("not five points") };
    assert!([five, six, seven, eight, nine].is_sorted_by(|a, b| a < b));
    folder.json("run block -g 1e9 --stats b.svg");
    assert!((1000..=2000).contains(&heights("b.svg").len()));
    folder.json("run blinker -g 2^60 -o late.gpulife");
    folder.json("run late.gpulife -g 100 --stats late.svg");
    let late = folder.read("late.svg");
    assert!(late.contains("after 1,152,921,504,606,846,976") && late.contains("\n100\n"), "{late}");
    folder.run("run block -g 1 --stats a.csv --stats b.csv").code(2);
}
