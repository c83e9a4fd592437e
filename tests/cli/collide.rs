//! `gpulife collide`, and the contact sheets of finds.

use serde_json::{Value, json};

use crate::{Folder, assert_has, assert_says, stdout_of};

/// The parts of the JSON that do not depend on the engine or on the time.
pub fn findings(json: &Value) -> [&Value; 4] {
    ["collisions", "outcomes", "found", "found_count"].map(|key| &json[key])
}

fn size_of_png(folder: &Folder, name: &str) -> (u32, u32) {
    let file = std::io::Cursor::new(std::fs::read(folder.path(name)).unwrap());
    png::Decoder::new(file).read_info().unwrap().info().size()
}

#[test]
fn every_collision_of_two_gliders_is_listed_and_can_be_read_back() {
    let folder = Folder::new();
    let json = folder.json("collide --gliders 2 --all -o all.rle");
    assert_has(&json, &json!({"collisions": 71, "unlisted": 0}));
    assert_has(&json["outcomes"][0], &json!({"objects": {}, "count": 28}));
    assert!(json["collisions_per_second"].as_f64().unwrap() > 0.0 && json.get("found").is_none());
    let read_back = folder.json("search --from all.rle");
    assert_eq!(read_back["soups"], json["outcomes"].as_array().unwrap().len());
    assert!(stdout_of(&folder.run("collide --gliders 2 --all").success()).contains("28  nothing"));
}

#[test]
fn an_object_is_found_by_its_name_its_apgcode_or_its_file() {
    let folder = Folder::new();
    folder.write("eater.cells", "!Name: eater\nOO\nO.O\n..O\n..OO\n");
    let [by_name, by_code, by_file] = ["eater", "xs7_178c", "eater.cells"]
        .map(|it| folder.json(&format!("collide --gliders 2 --all --find {it} -o found.rle")));
    assert!(findings(&by_name) == findings(&by_code) && findings(&by_name) == findings(&by_file));
    assert_eq!(by_name["found"][0]["objects"], json!({"xs7_178c": 1}));
    let identity = folder.json("identify found.rle");
    assert_has(
        &identity,
        &json!({"apgcode": "xs7_178c", "onset": by_name["found"][0]["generations"]}),
    );
}

#[test]
fn a_file_may_hold_several_targets_or_one_in_any_format() {
    let folder = Folder::new();
    folder.write("two.rle", "#C A block.\nx = 2, y = 2\n2o$2o!\nx = 3, y = 1\n3o!\n");
    folder.write("two.txt", "xs4_33\nxp2_7\n");
    folder.write("one.cells", "!Name: block\n!\nOO\nOO\n");
    let hit = |name: &str| folder.json(&format!("collide {name} --gliders 1 --all"));
    let count = |name| hit(name)["collisions"].as_u64().unwrap();
    assert_eq!([count("one.cells"), count("two.rle") - count("blinker")], [6, 6]);
    folder.write("names.txt", "\u{feff}# My list\r\nblock\r\n\r\nxp2_7 is a blinker\r\n");
    for name in ["two.txt", "names.txt"] {
        assert_has(&hit(name), &json!({"targets": 2, "collisions": count("two.rle")}));
    }
    folder.write("titled.rle", "block\nx = 3, y = 1\n3o!\n");
    assert_eq!(count("titled.rle"), count("blinker"));
}

#[test]
fn no_target_in_a_file_is_dropped_because_of_the_text_beside_it() {
    let (folder, block) = (Folder::new(), "x = 2, y = 2\n2o$2o!\n");
    for (text, words) in [
        (format!("Two targets:\n{block}{block}"), "line 1"),
        (format!("{block}And then this one:\n{block}"), "line 3"),
        ("block\nbeehive\nno such thing\n".to_owned(), "line 3"),
    ] {
        folder.write("targets.txt", &text);
        assert_says(&folder.run("collide targets.txt --gliders 1 --all").code(1), words);
    }
}

#[test]
fn a_target_that_grows_does_not_make_its_rule_explosive() {
    let found = Folder::new().json("collide gosper-gun --gliders 1 --count 2");
    assert_has(&found, &json!({"collisions": 2}));
}

#[test]
fn a_checkpoint_is_carried_on_and_never_replaced_by_other_collisions() {
    let (folder, collide) = (Folder::new(), "collide boat --gliders 2 --seed 5 --find blinker");
    folder.json(&format!("{collide} --count 70 --checkpoint c.json"));
    let resumed = folder.json(&format!("{collide} --count 200 --checkpoint c.json"));
    assert_eq!(findings(&resumed), findings(&folder.json(&format!("{collide} --count 200"))));
    let kept = folder.read("c.json");
    for (arguments, words) in [
        ("collide boat --gliders 2 --find blinker --count 300", "--seed 5"),
        ("collide tub --gliders 2 --seed 5 --find blinker --count 300", "other targets"),
        ("collide boat --gliders 2 --seed 5 --count 300", "--find xp2_7"),
        (&format!("{collide} --count 100"), "200 collisions already"),
        ("search --soups 300", "not a search's checkpoint"),
    ] {
        assert_says(&folder.run(&format!("{arguments} --checkpoint c.json")).code(1), words);
    }
    assert_eq!(folder.read("c.json"), kept);
}

#[test]
fn a_checkpoint_of_version_1_still_stands_for_the_same_collisions() {
    let (folder, collide) = (Folder::new(), "collide --gliders 4 --seed 9 --find block --count 20");
    folder.write("c.json", include_str!("../data/collider-version-1.json"));
    let resumed = folder.json(&format!("{collide} --checkpoint c.json"));
    assert_eq!(findings(&resumed), findings(&folder.json(collide)));
}

#[test]
fn finds_are_drawn_on_a_sheet() {
    let folder = Folder::new();
    folder.run("collide --gliders 2 --all --find eater -o hits.png").success();
    assert_eq!(size_of_png(&folder, "hits.png"), (208, 239));
    // This soup leaves two kinds of object.
    folder.run("search --root k_gpulife --soups 1 -o rare.png").success();
    assert_eq!(size_of_png(&folder, "rare.png"), (408, 239));
}

#[test]
fn what_cannot_be_done_is_refused_at_once() {
    let folder = Folder::new();
    folder.write("mixed.rle", "x=2,y=2,rule=Life\n2o$2o!\nx=2,y=2,rule=HighLife\n2o$2o!\n");
    for (arguments, code, words) in [
        ("--gliders 3", 2, "--count"),
        ("--gliders 3 --all", 2, "cannot all be listed"),
        ("--gliders 1 --count 9", 2, "from 1 with a target"),
        ("--gliders 2 --all --rule Seeds", 2, "does not fly"),
        ("--gliders 2 --all --rule B3/S23:T20,20", 2, "no bounded board"),
        ("--gliders 2 --all --find diehard", 1, "no object to look for"),
        ("--gliders 2 --all --find no-such-thing", 1, "--find no-such-thing"),
        ("--gliders 2 --all -o found.gif", 2, ".rle or .png"),
        ("mixed.rle --gliders 1 --all", 1, "target 1: its rule is B36/S23"),
        ("mixed.rle --gliders 1 --all -o ./mixed.rle", 2, "a file of its own"),
    ] {
        assert_says(&folder.run(&format!("collide {arguments}")).code(code), words);
    }
}
