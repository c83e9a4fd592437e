//! Patterns, rules and numbers as people really have them.

use serde_json::json;

use crate::{Folder, assert_has, assert_says, stdout_of};

#[test]
fn a_run_records_which_soup_it_was() {
    let folder = Folder::new();
    let report = folder.json("run --soup 35% --seed 1k --size 64 -g 1");
    assert_has(&report, &json!({"density": 0.35, "seed": 1000}));
    assert_has(&folder.json("run glider -g 1"), &json!({"density": null, "seed": null}));
}

#[test]
fn a_run_carries_on_from_an_array() {
    let folder = Folder::new();
    let soup = "run --soup 0.4 --size 301x200 --rule BriansBrain";
    folder.run(&format!("{soup} -g 10 -o half.npy")).success();
    let whole = folder.json(&format!("{soup} -g 20"));
    let resumed = folder.json("run half.npy --rule BriansBrain -g 10");
    assert_has(&resumed, &json!({"hash": whole["hash"], "width": 301, "height": 200}));
    assert_says(&folder.run("run half.npy -g 1").failure(), "state 2");
    assert_says(&folder.run("run glider -g 1 --checkpoint a.npy").code(2), "resume from");
}

#[test]
fn a_hexagonal_map_has_gollys_order_of_bits() {
    let folder = Folder::new();
    folder.write("map.rle", "x = 3, y = 3, rule = MAPAAAAAAAAAAD//////////w:P3,3\n3o$o$2bo!");
    let done = folder.run("run map.rle -g 1 --backend cpu -o -").success();
    assert!(stdout_of(&done).ends_with("\no$2bo!\n"));
}

#[test]
fn a_rule_may_have_the_name_that_the_community_uses() {
    let folder = Folder::new();
    for (name, population) in [("DryLife", 25), ("LeapLife", 4)] {
        folder.write("r.rle", &format!("x = 3, y = 3, rule = {name}\nb2o$2o$bo!"));
        for arguments in ["r.rle".to_owned(), format!("r-pentomino --rule {name}")] {
            let report = folder.json(&format!("run {arguments} -g 30 --backend cpu"));
            assert_has(&report, &json!({"population": population}));
        }
    }
}

#[test]
fn a_suffix_with_no_height_is_square_and_an_empty_one_is_none() {
    let folder = Folder::new();
    folder.write("boxed.rle", "x = 3, y = 1, rule = B3/S23:P9,8\n3o!");
    for (rule, width, height) in
        [("B3/S23:T20,", 20, 20), ("Life:", 9, 8), ("Life:T", 1 << 30, 1 << 30)]
    {
        let report = folder.json(&format!("run boxed.rle -g 1 --backend cpu --rule {rule}"));
        assert_has(&report, &json!({"width": width, "height": height}));
    }
    folder.write("open.rle", "x = 3, y = 1, rule = B3/S23:T0,0\n3o!");
    assert_has(&folder.json("run open.rle --soup 0 -g 0 --backend cpu"), &json!({"width": 4096}));
}

#[test]
fn counts_are_taken_as_people_type_them() {
    let folder = Folder::new();
    for (text, count) in
        [("1e6", 1_000_000), ("2^20", 1 << 20), ("1,000,000", 1_000_000), ("1_000", 1000)]
    {
        for flag in ["-g", "--to"] {
            let report =
                folder.json(&format!("run block {flag} {text} --size {text} --backend cpu"));
            assert_has(&report, &json!({"generation": count, "width": count}));
        }
    }
    assert_has(&folder.json("identify acorn -g 1e2 --backend cpu"), &json!({"examined": 100}));
    assert_says(&folder.run("run block -g 1.5").code(2), "a whole number");
    assert_says(&folder.run("run block -g 1 --size 100,200").code(2), "100200 or 100x200");
}
