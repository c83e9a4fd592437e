use serde_json::{Value, json};

use crate::{Folder, assert_has, assert_says, stdout_of};

fn rows(folder: &Folder, arguments: &str) -> Vec<Value> {
    let done = folder.run(&format!("survey {arguments} --json")).success();
    stdout_of(&done).lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn each_rule_gets_a_row_and_a_place_on_the_sheet_on_both_engines() {
    let folder = Folder::new();
    folder.write("rules.txt", "\u{feff}# Two more\r\nB3/S2-i34q\r\n\r\n  B0/S  # It flashes.\r\n");
    let survey = "--rule B/S B/S012345678 Seeds --rule-list rules.txt --soups 3 --size 40x30 -g 50";
    let found = rows(&folder, &format!("{survey} --backend cpu -o sheet.png"));
    assert_eq!(found, rows(&folder, &format!("{survey} --backend gpu")));
    assert_has(&found[0], &json!({"rule": "B/S", "number": 0, "died": 3, "density": 0.0}));
    assert_has(&found[1], &json!({"settled": 3, "activity": 0.0}));
    assert_has(&found[2], &json!({"rule": "B2/S", "active": 3}));
    assert_has(&found[4], &json!({"rule": "B0/S", "active": 0}));
    let population = |seed| {
        folder.json(&format!("run --soup 0.5 --seed {seed} --size 40x30 --rule B3/S2-i34q -g 50"))["population"].as_f64().unwrap()
    };
    assert_has(
        &found[3],
        &json!({"number": null, "density": (0..3).map(population).sum::<f64>() / 3600.0}),
    );

    let sheet =
        png::Decoder::new(std::io::Cursor::new(std::fs::read(folder.path("sheet.png")).unwrap()));
    assert_eq!(sheet.read_info().unwrap().info().size(), (608, 308));
}

#[test]
fn a_survey_carries_on_from_a_checkpoint_of_version_1_and_refuses_another_surveys() {
    let (folder, survey) =
        (Folder::new(), "--rule Life Seeds --soups 2 -g 9 --density 0.3 --checkpoint c.json");
    let whole = rows(&folder, survey);
    // The first row is made up, to show that it is not worked out again.
    let experiment = json!({"soups": 2, "size": "64x64", "edge": "torus", "density": 0.3, "seed": 0, "generations": 9});
    let rules = "1cfc2c09b6721f02e29bad4eb671d52514901252bf0fd8d548ea8f9f1f40648c";
    let stored = json!({"gpulife_survey": 1, "experiment": experiment, "rules": rules, "rows": [[1, 1, 4096, 0]]});
    folder.write("c.json", &stored.to_string());
    let resumed = rows(&folder, survey);
    assert_has(&resumed[0], &json!({"died": 1, "density": 0.5}));
    assert_eq!(resumed[1], whole[1]);
    assert_says(&folder.run(&format!("survey {survey} --seed 1")).code(1), "another survey");
    assert_says(&folder.run(&format!("survey {survey} --rule B/S")).code(1), "other rules");
}

#[test]
fn a_survey_that_cannot_be_done_is_refused_at_once() {
    let folder = Folder::new();
    folder.write("rules.txt", "Life\nB9/S\n");
    for (arguments, code, words) in [
        ("", 2, "--all-life-like"),
        ("--rule WireWorld", 2, "two-state rules"),
        ("--rule-list rules.txt", 1, "rules.txt: line 2"),
        ("--all-life-like -o a.png", 2, "at most 1024 rules"),
        ("--all-life-like --checkpoint no/such/c.json", 1, "cannot write"),
        ("--rule Life --checkpoint rules.txt", 1, "not a survey's checkpoint"),
    ] {
        assert_says(&folder.run(&format!("survey {arguments}")).code(code).stdout(""), words);
    }
    assert_eq!(folder.read("rules.txt"), "Life\nB9/S\n");
}

#[test]
fn a_survey_and_a_run_start_from_the_same_soup_under_b0() {
    let (folder, board) = (Folder::new(), "--rule B0123478/S34678 --size 20 --seed 5 -g 1");
    folder.json(&format!("run --soup 0.2 {board} -o end.npy"));
    let file = std::fs::read(folder.path("end.npy")).unwrap();
    let alive = file.iter().rev().take(400).filter(|&&state| state == 1).count();
    let found = rows(&folder, &format!("--density 0.2 --soups 1 {board}"));
    assert_has(&found[0], &json!({"density": alive as f64 / 400.0}));
}

#[test]
#[cfg(target_os = "linux")]
fn a_survey_that_runs_out_of_memory_says_so() {
    use assert_cmd::assert::OutputAssertExt;

    let (folder, survey) = (Folder::new(), "survey --rule Life --size 16384 -g 1 --backend cpu");
    assert_says(
        &folder.command_after("ulimit -v 2000000", survey).assert().code(1),
        "out of memory",
    );
}

#[test]
fn a_rule_with_a_suffix_is_refused() {
    assert_says(&Folder::new().run("survey --rule B3/S23:P16,16").code(2), "--size and --edge");
}
