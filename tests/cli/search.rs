//! `census` and `search`.

use serde_json::{Value, json};

use crate::{Folder, assert_has, assert_says, stdout_of};

/// What must not depend on how a search was run.
pub fn findings(report: &Value) -> Value {
    json!(["objects", "soups", "root", "longest_lived", "growing"].map(|key| &report[key]))
}

#[test]
fn a_census_is_a_table_or_json_or_csv() {
    let folder = Folder::new();
    let report = folder.json("census soup:k_gpulife0");
    assert_has(&report, &json!({"population": 27, "settled": true}));
    assert_has(
        &report["objects"][0],
        &json!({"apgcode": "xs6_696", "name": "beehive", "count": 4}),
    );
    let csv = stdout_of(&folder.run("census soup:k_gpulife0 --csv").success());
    assert_eq!(csv, "name,apgcode,count,cells\nbeehive,xs6_696,4,24\nblinker,xp2_7,1,3\n");
    assert!(
        stdout_of(&folder.run("census r-pentomino --shards 2").success()).contains("6  glider")
    );
    assert_has(&folder.json("identify xs7_178c"), &json!({"name": "eater 1"}));
}

#[test]
fn a_sample_soup_opens_as_a_pattern_and_has_its_object() {
    let folder = Folder::new();
    let report = folder.json("search --soups 200 --root k_test --first 1k --symmetry d2_+1");
    assert_has(
        &report,
        &json!({"root": "k_test", "soups": 200, "first": 1000, "symmetry": "D2_+1"}),
    );
    let rarest = report["objects"].as_array().unwrap().last().unwrap();
    let census = folder.json(&format!("census soup:D2_+1:k_test{}", rarest["samples"][0]));
    assert!(
        census["objects"].as_array().unwrap().iter().any(|it| it["apgcode"] == rarest["apgcode"])
    );
}

#[test]
fn a_checkpoint_is_carried_on_and_never_replaced_by_another_search() {
    let folder = Folder::new();
    let root =
        folder.json("search --soups 150 --checkpoint c.json")["root"].as_str().unwrap().to_owned();
    let kept = folder.read("c.json");
    folder.write("notes.txt", "not a search");
    for (arguments, words) in [
        ("--soups 400 --root other --checkpoint c.json", "another search"),
        ("--soups 400 --rule HighLife --checkpoint c.json", "--rule B3/S23"),
        ("--soups 100 --checkpoint c.json", "150 soups already"),
        ("--soups 100 --checkpoint notes.txt", "not a search's checkpoint"),
        ("--soups 100 --checkpoint no/folder.json", "cannot write"),
    ] {
        assert_says(&folder.run(&format!("search {arguments}")).code(1), words);
    }
    assert_eq!(
        (folder.read("c.json"), folder.read("notes.txt")),
        (kept, "not a search".to_owned())
    );
    let whole = folder.json(&format!("search --soups 400 --root {root}"));
    assert_eq!(findings(&folder.json("search --soups 400 --checkpoint c.json")), findings(&whole));
}

#[test]
#[cfg(unix)]
fn a_signal_keeps_the_soups_so_far() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let folder = Folder::new();
    let soups = "--root k_gpulife --first 94400 --backend cpu";
    let mut command =
        folder.command(&format!("search --soups 1e12 {soups} --checkpoint c.json --json"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notices = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(notices.any(|line| line.contains("switch engine) in soup:k_gpulife94401")));
    crate::faults::send("-INT", &child);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let stopped: Value = serde_json::from_slice(&output.stdout).unwrap();
    for again in [soups, "--checkpoint c.json"] {
        let report = folder.json(&format!("search --soups {} {again}", stopped["soups"]));
        assert_eq!(findings(&report), findings(&stopped));
    }
}

#[test]
fn what_cannot_be_counted_is_refused_by_name() {
    let folder = Folder::new();
    for (arguments, code, words) in [
        ("census", 2, "nothing to count"),
        ("census brain-ship", 1, "two-state rule"),
        ("census soup:C3:k_test0", 1, "D2_+1"),
        ("search --soups 9 --symmetry C2", 2, "C2_1"),
        ("search --soups 9 --rule B2/S34H", 2, "isotropic"),
        ("search --soups 1e9 --rule Seeds --backend cpu", 1, "explosive"),
        ("search --soups 7 --first 18446744073709551610", 1, "under 2^64"),
    ] {
        assert_says(&folder.run(arguments).code(code), words);
    }
}

#[test]
fn the_very_last_soup_can_be_searched() {
    let (folder, search) =
        (Folder::new(), "search --first 18446744073709551610 --checkpoint c.json");
    for soups in [4, 6, 6] {
        assert_eq!(folder.json(&format!("{search} --soups {soups}"))["soups"], soups);
    }
}

#[test]
fn a_searchs_own_soups_give_the_same_table_from_a_file_and_a_pipe_and_resume() {
    let folder = Folder::new();
    let soup = |number| {
        crate::stdout_of(
            &folder.run(&format!("run soup:D2_+1:k_a{number} --rule B36/S23 -g 0 -o -")),
        )
    };
    let text = String::from_iter((0..12).map(soup));
    folder.write("soups.rle", &format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let expected = folder.json("search --root k_a --symmetry D2_+1 --rule B36/S23 --soups 12");
    let expected = serde_json::json!({"objects": expected["objects"], "longest_lived": expected["longest_lived"], "soups": 12});

    folder.json("search --from soups.rle --soups 5 --checkpoint c.json");
    crate::assert_has(&folder.json("search --from soups.rle --checkpoint c.json"), &expected);
    crate::assert_says(
        &folder.run("search --soups 20 --checkpoint c.json").code(1),
        "soups from soups.rle",
    );
    let piped = assert_cmd::Command::from(folder.command("search --from - --backend gpu --json"))
        .write_stdin(text)
        .assert();
    crate::assert_has(&crate::json_of(&piped.success()), &expected);
}

#[test]
fn a_bad_soup_is_named_and_those_before_it_are_counted() {
    let folder = Folder::new();
    for (third, words) in [
        ("2o?o!", "soup 2: line 2, column 3"),
        ("2o$2o", "no final '!'"),
        ("x = 1, y = 1, rule = B36/S23\no!", "its rule is B36/S23"),
        ("#r 23/36\nx = 1, y = 1\no!", "its rule is B36/S23"),
        ("x = 1, y = 1, rule = B3/S23:T16,16\no!", "no bounded board"),
        ("o5000bo!", "sides of at most 4096"),
    ] {
        folder.write("soups.rle", &format!("3o! 4o!\n{third}"));
        let done = folder.run("search --from soups.rle --json").code(1);
        crate::assert_says(&done, words);
        assert_eq!(crate::json_of(&done)["soups"], 2);
    }
}

#[test]
fn a_checkpoint_knows_its_soups_by_their_content() {
    let folder = Folder::new();
    let (soups, others) =
        ("3o! 4o! 5o! 40o! 7o!", ["3o! 4o! 5o! 39o! 7o!", "4o! 3o! 5o! 40o!", "3o! 4o!"]);
    folder.write("s.rle", soups);
    let whole = findings(&folder.json("search --from s.rle"));
    folder.json("search --from s.rle --soups 4 --checkpoint c.json");
    let kept = folder.read("c.json");
    let mut stored: Value = kept.parse().unwrap();
    let digest = stored.as_object_mut().unwrap().remove("from_digest").unwrap();
    assert_eq!(digest, "fdf7801c9ad35286db6fcf7b9f16da39bd4f7834d753982ec2d8f8ed2160e32f");

    // An earlier release stored no digest.
    for (checkpoint, others) in
        [(kept, &others[..]), (stored.to_string(), &["7o! 5o! 4o! 3o!", "3o!"])]
    {
        folder.write("c.json", &checkpoint);
        for other in others {
            folder.write("s.rle", other);
            assert_says(
                &folder.run("search --from s.rle --checkpoint c.json").code(1),
                "other soups",
            );
            assert_eq!(folder.read("c.json"), checkpoint);
        }
        folder.write("s.rle", soups);
        assert_eq!(findings(&folder.json("search --from s.rle --checkpoint c.json")), whole);
    }

    let piped = |text: &str| {
        let command = folder.command("search --from - --checkpoint c.json --json");
        assert_cmd::Command::from(command).write_stdin(text).assert()
    };
    assert_says(&piped(others[0]).code(1), "other soups");
    let longer = format!("#C The same soups, and one more\n{soups}\n8o!");
    assert_has(&crate::json_of(&piped(&longer).success()), &json!({"soups": 6}));
}

#[test]
fn soups_of_a_bounded_board_run_in_empty_space_once_that_is_asked_for() {
    let folder = Folder::new();
    folder.write("s.rle", &"x = 3, y = 1, rule = B3/S23:T16,16\n3o!\n".repeat(3));
    folder.json("search --from s.rle --rule Life --soups 1 --checkpoint c.json");
    assert_eq!(folder.json("search --from s.rle --checkpoint c.json")["soups"], 3);
}
