use std::process::Child;
#[cfg(unix)]
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use serde_json::json;

use crate::{Folder, assert_has, assert_says, json_of, one_in};

/// Enough that a run which starts never ends.
const FOR_EVER: &str = "--soup 0.5 --size 512 --rule B2/S -g 1000000000000 --backend cpu";

pub fn wait_for_file(folder: &Folder, name: &str, child: &mut Child) {
    while !folder.path(name).exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        sleep(Duration::from_millis(2));
    }
}

#[cfg(unix)]
pub fn send(signal: &str, child: &Child) {
    let kill = format!("kill {signal} {}", child.id());
    std::process::Command::new("sh").args(["-c", &kill]).assert().success();
}

#[test]
fn bad_usage_exits_with_2_and_failures_with_1() {
    let folder = Folder::new();
    folder.write("bad.rle", "x = 3, y = 1\n2o?o!");
    folder.write("later.rle", "#CXRLE Gen=9\nx = 3, y = 1\n3o!");
    folder.write("long.rle", "x = 300, y = 1\n300o!");
    for (arguments, code, words) in [
        ("run glider", 2, "--generations"),
        ("run -g 1", 2, "nothing to run"),
        ("run glider -g 1 --size 0", 2, "from 1 to 1073741824"),
        ("run glider -g 1 --size 1073741825x1", 2, "from 1 to 1073741824"),
        ("run glider -g 1 --rule B9/S", 2, "at most 8"),
        ("run glider -g 1 --edge round", 2, "torus, dead or mirror"),
        ("run --soup NaN -g 1", 2, "from 0 to 1"),
        ("run glider -g 1 -o out.jpg", 2, "must end in"),
        ("run glider -g 1 --every 5", 2, "--every needs"),
        ("run glider -g 99999 -o out.gif", 2, "at most 10000 frames"),
        ("run bad.rle -g 1 --stats ./bad.rle", 2, "a file of its own"),
        ("run glider -g 1 --checkpoint c --stats ./c", 2, "a file of its own"),
        ("run glider -g 1 --checkpoint c.cells", 2, "a file to resume from"),
        ("run later.rle -g 1 --soup 0.5", 1, "leave it out to resume"),
        ("run missing.rle -g 1", 1, "missing.rle: no such file"),
        ("run bad.rle -g 1", 1, "bad.rle: line 2, column 3"),
        ("run long.rle -g 1 --size 64", 1, "needs 300x1"),
        ("run --soup 0.5 --size 100000000 -g 1", 1, "out of memory"),
        ("run glider -g 1 --adapter no-such-card", 1, "no adapter's name contains"),
    ] {
        assert_says(&folder.run(arguments).code(code).stdout(""), words);
    }
}

#[test]
fn a_mistyped_command_gets_a_suggestion() {
    for (arguments, command) in [
        ("rnu glider -g 5", "run"),
        ("Run glider -g 5", "run"),
        ("idnetify glider", "identify"),
        ("ident glider", "identify"),
        ("benchmark", "bench"),
        ("adaptors", "adapters"),
        ("pattern --json", "patterns"),
        ("hlep", "help"),
    ] {
        assert_says(&Folder::new().run(arguments).code(2), &format!("exists: '{command}'"));
    }
}

/// Other systems have a display whatever the environment says.
#[test]
#[cfg(target_os = "linux")]
fn a_pattern_is_not_taken_for_a_mistyped_command() {
    let folder = Folder::new();
    folder.write("runs", "3o!");
    for pattern in ["runs", "run.rle", "beacon", "xq4_153", "-"] {
        let done = crate::without_graphics(&mut folder.command(pattern)).assert();
        assert_says(&done.code(1), "window");
    }
}

#[test]
fn a_path_that_cannot_be_written_fails_before_the_run() {
    for (option, name) in [("-o", "a.rle"), ("--stats", "a.csv"), ("--checkpoint", "a.gpulife")] {
        let done = Folder::new().run(&format!("run {FOR_EVER} {option} no/such/{name}"));
        assert_says(&done.code(1), "cannot write no/such/a.");
    }
}

#[test]
fn a_run_that_outgrows_memory_still_writes_its_output() {
    let folder = Folder::new();
    folder.json("run --soup 0.5 --size 16 -g 0 -o seed.cells");
    let stopped = folder
        .run("run seed.cells --rule B2/S -g 99999 --max-memory 1MiB -o out.rle --json")
        .code(1);
    assert_says(&stopped, "out of memory");
    let generation = &json_of(&stopped)["generation"];
    let unbroken = folder.json(&format!("run seed.cells --rule B2/S -g {generation}"));
    let expected = json!({"generation": generation, "hash": unbroken["hash"]});
    assert_has(&folder.json("run out.rle -g 0"), &expected);
}

#[test]
#[cfg(target_os = "linux")]
fn memory_that_the_system_refuses_is_an_error_on_both_engines() {
    let folder = Folder::new();
    for backend in ["cpu", "gpu"] {
        let arguments =
            format!("run --soup 0.5 --size 1000000 -g 1 --max-memory 1TiB --backend {backend}");
        let done = folder.command_after("ulimit -d 4194304", &arguments).assert();
        assert_says(&done.code(1), "out of memory");
    }
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_half_way_leaves_the_old_file() {
    let folder = Folder::new();
    for name in ["old.rle", "old.gpulife", "old.png"] {
        folder.write(name, "old");
        let arguments = format!("run --soup 0.5 --size 1000 -g 1 --backend cpu -o {name}");
        let done = folder.command_after("ulimit -f 20", &arguments).assert();
        assert_says(&done.code(1), "cannot write");
        assert_eq!(folder.read(name), "old");
    }
    assert_eq!(folder.path("").read_dir().unwrap().count(), 3);
}

#[test]
fn a_format_that_cannot_hold_the_board_gives_way_to_a_snapshot() {
    let folder = Folder::new();
    folder.write("far.rle", "2o$2o100000$100000b2o$100000b2o!");
    folder.write("a.cells", "old");
    for rescue in ["a.cells.rescue.gpulife", "a.cells.rescue.2.gpulife"] {
        let done = folder.run("run far.rle -g 9 -o a.cells --backend cpu").code(1);
        assert_says(&done, "a.cells cannot hold the board as it is now");
        assert_says(&done, &format!("saved in {rescue}"));
        let saved = folder.json(&format!("run {rescue} -g 0 --backend cpu"));
        assert_has(&saved, &json!({"generation": 9, "population": 8}));
    }
    assert_eq!(folder.read("a.cells"), "old");
}

#[test]
fn every_output_that_fails_is_reported() {
    let folder = Folder::new();
    folder.write("far.rle", "o100000$100000bo!");
    let done = folder.run("run far.rle -g 0 -o a.cells -o b.cells --backend cpu").code(1);
    assert_says(&done, "saved in a.cells.rescue.gpulife");
    assert_says(&done, "saved in b.cells.rescue.gpulife");
}

#[test]
#[cfg(unix)]
fn the_cause_of_a_stop_is_reported_before_what_failed_after_it() {
    let folder = Folder::new();
    let arguments = "run --soup 0.5 --size 300 -g 900 --backend cpu -o a.gif -o b.rle";
    let done = folder.command_after("ulimit -f 8", arguments).assert().code(1);
    let said = String::from_utf8_lossy(&done.get_output().stderr);
    let places = ["cannot write a.gif", "cannot write b.rle", "rescue.gpulife either"]
        .map(|it| said.find(it));
    assert!(places[0].is_some() && places.is_sorted(), "{said}");
}

#[test]
#[cfg(unix)]
fn a_spill_disk_that_fails_leaves_the_last_whole_sweep_saved() {
    let (folder, soup) = (Folder::new(), "--soup 0.5 --size 500 --backend cpu");
    std::fs::create_dir(folder.path("disk")).unwrap();
    let files = "--checkpoint c.gpulife --every 50 -o out.gpulife";
    let mut command =
        folder.command(&format!("run {soup} -g 1e12 --shards 2 --spill disk {files}"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    wait_for_file(&folder, "c.gpulife", &mut child);
    while std::fs::remove_dir(folder.path("disk")).is_err() {}
    assert_says(&child.wait_with_output().unwrap().assert().code(1), "cannot spill to disk");
    let saved = folder.json("run out.gpulife -g 0");
    assert!(saved["generation"].as_u64() >= Some(50));
    assert_eq!(
        folder.json(&format!("run {soup} -g {}", saved["generation"]))["hash"],
        saved["hash"]
    );
}

#[test]
fn a_board_that_shrinks_in_time_is_saved_as_asked() {
    let folder = Folder::new();
    folder.write("far.rle", "2o$2o100000$100000bo!");
    assert_says(&folder.run("run far.rle -g 1 -o a.cells").success(), "cannot hold the board");
    assert_eq!(folder.read("a.cells"), "!\nOO\nOO\n");
}

#[test]
#[cfg(unix)]
fn a_snapshot_is_saved_where_there_is_no_room_for_the_output() {
    let (folder, arguments) = (Folder::new(), "run --soup 0.5 --size 200 -g 0 --backend cpu");
    let done = folder.command_after("ulimit -f 20", &format!("{arguments} -o a.rle")).assert();
    assert_says(&done.code(1), "saved in a.rle.rescue.gpulife");
    assert_eq!(
        folder.json("run a.rle.rescue.gpulife -g 0")["hash"],
        folder.json(arguments)["hash"]
    );
}

#[test]
#[cfg(unix)]
fn a_signal_stops_at_a_whole_generation_and_writes_everything() {
    for (signal, backend) in [("-INT", "cpu"), ("-TERM", "cpu"), ("-INT", "hashlife")] {
        let (folder, board) = (Folder::new(), FOR_EVER.replace("cpu", backend));
        let arguments = format!("run {board} --checkpoint c.gpulife --every 999 -o out.rle --json");
        let mut child = folder
            .command(&arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        wait_for_file(&folder, "c.gpulife", &mut child);
        send(signal, &child);
        let report = json_of(&child.wait_with_output().unwrap().assert().code(130));

        let expected = json!({"generation": report["generation"], "hash": report["hash"]});
        let unbroken = FOR_EVER.replace("1000000000000", &report["generation"].to_string());
        for arguments in ["c.gpulife -g 0", "out.rle -g 0", &unbroken] {
            assert_has(&folder.json(&format!("run {arguments}")), &expected);
        }
    }
}

#[test]
fn a_run_killed_at_many_moments_resumes_on_the_other_engine_to_the_same_hash() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    let soup = "--soup 0.5 --size 490x250 --rule B34/S34";
    folder.json(&format!("run {soup} -g 0 -o 0.gpulife"));
    let kills = 50 / one_in(5);
    for kill in 0..kills {
        let (backend, next) = (["cpu", "gpu"][kill % 2], format!("{}.gpulife", kill + 1));
        let arguments = format!(
            "run {kill}.gpulife -g 99999999 --checkpoint {next} --every 5 --backend {backend}"
        );
        let mut child = folder.command(&arguments).spawn().unwrap();
        wait_for_file(&folder, &next, &mut child);
        sleep(Duration::from_micros(random.u64(..20_000)));
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    let resumed = folder.json(&format!("run {kills}.gpulife -g 7"));
    assert!(resumed["generation"].as_u64() > Some(5 * kills as u64));
    assert_eq!(
        folder.json(&format!("run {soup} -g {}", resumed["generation"]))["hash"],
        resumed["hash"]
    );
}

#[test]
#[cfg(unix)]
fn a_run_under_nohup_outlives_its_terminal() {
    let folder = Folder::new();
    let arguments = format!("run {FOR_EVER} --checkpoint c.gpulife --every 999");
    let mut child = folder.command_after("trap '' HUP", &arguments).spawn().unwrap();
    wait_for_file(&folder, "c.gpulife", &mut child);
    send("-HUP", &child);
    for _ in 0..3 {
        std::fs::remove_file(folder.path("c.gpulife")).unwrap();
        wait_for_file(&folder, "c.gpulife", &mut child);
    }
    child.kill().and_then(|()| child.wait()).unwrap();
}

#[test]
#[cfg(unix)]
fn a_checkpoint_that_fails_does_not_end_the_run() {
    use std::fs;
    use std::io::{BufRead, BufReader};

    let folder = Folder::new();
    let arguments = format!("run {FOR_EVER} --checkpoint c.gpulife --every 999");
    let mut child =
        folder.command(&arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notices = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    wait_for_file(&folder, "c.gpulife", &mut child);

    // A folder in the file's place stands for anything that keeps it from being replaced.
    let path = folder.path("c.gpulife");
    while fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).is_err() {}
    assert!(notices.next().unwrap().contains("saved in c.gpulife.rescue.gpulife"));
    fs::remove_dir(&path).unwrap();
    assert!(notices.next().unwrap().contains("checkpoints are saved again"));

    send("-INT", &child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(folder.names(), ["c.gpulife"]);
}

#[test]
fn statistics_outlast_a_kill_and_carry_on_when_resumed() {
    let (folder, files) = (Folder::new(), "--checkpoint c.gpulife --stats s.csv --every 100");
    let mut child = folder.command(&format!("run {FOR_EVER} {files}")).spawn().unwrap();
    wait_for_file(&folder, "c.gpulife", &mut child);
    child.kill().and_then(|()| child.wait()).unwrap();
    let end = &folder.json(&format!("run c.gpulife -g 300 {files}"))["generation"];
    let unbroken = FOR_EVER.replace("1000000000000", &end.to_string());
    folder.json(&format!("run {unbroken} --stats unbroken.csv --every 100"));
    assert_eq!(folder.read("s.csv"), folder.read("unbroken.csv"));
}

#[test]
fn a_closed_pipe_is_quiet() {
    for arguments in ["run --soup 0.5 --size 999 -g 1 --backend cpu -o -", "patterns"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Folder::new().command(arguments).stdout(writer).assert().success().stderr("");
    }
}
