//! Golly's other rules and surfaces.

use std::fs::{self, File};
use std::io::BufReader;

use assert_cmd::assert::OutputAssertExt;
use serde_json::json;

use crate::{Folder, assert_has, assert_says, json_of, stdout_of};

/// Every cell moves one to the right.
pub const DRIFT: &str =
    "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none
var a={0,1,2}\nvar b={a}\nvar c={a}\na,b,c,b\n@COLORS\n1 10 20 30\n2 200 100 50\n";

const PAIR: &str = "x = 2, y = 1, rule = Drift\nAB!";

#[test]
fn a_rule_file_is_looked_for_beside_the_pattern_and_then_in_the_rule_folders() {
    let folder = Folder::new();
    ["own", "flag", "variable"]
        .into_iter()
        .for_each(|name| fs::create_dir(folder.path(name)).unwrap());
    folder.write("own/pair.rle", PAIR);
    let run = || {
        let mut command = folder.command("run own/pair.rle -g 4 --rules flag --json");
        command.env("GPULIFE_RULES", folder.path("variable")).assert()
    };
    assert_says(&run().code(1), "no Drift.rule beside the pattern, in --rules or in GPULIFE_RULES");
    for (place, transition, x) in
        [("variable", "a,b,c,b", 4), ("flag", "a,b,c,c", -4), ("own", "a,b,c,a", 0)]
    {
        folder.write(&format!("{place}/Drift.rule"), &DRIFT.replace("a,b,c,b", transition));
        assert_eq!(json_of(&run().success())["bounding_box"]["x"], x, "{place}");
    }
    for rule in ["flag/Drift.rule", "Drift --rules flag"] {
        assert_eq!(folder.json(&format!("run block -g 1 --rule {rule}"))["bounding_box"]["x"], -1);
    }
    assert_says(&folder.run("run block -g 1 --rule Drift").code(2), "no Drift.rule");
    for command in ["run block -g 1", "convert block --to mc -o out"] {
        assert_says(&folder.run(&format!("{command} --rules nowhere")).code(2), "no such folder");
    }
    folder.write("own/Drift.rule", &DRIFT.replace("a,b,c,b", "a,b,c,7"));
    assert_says(&run().code(1), "line 9: there is no state 7");
}

#[test]
fn a_run_of_each_family_resumes_from_each_kind_of_checkpoint() {
    let folder = Folder::new();
    for rule in ["StarWars --edge klein", "Bosco --edge dead", "Drift.rule", "LifeHistory:S300"] {
        folder.write("Drift.rule", DRIFT);
        let soup = format!("run --soup 0.4 --size 300 --rule {rule}");
        let whole = stdout_of(&folder.run(&format!("{soup} -g 30 -o -")).success());
        let names = ["half.gpulife", "half.rle", "half.mc"];
        folder.run(&format!("{soup} -g 11 -o {}", names.join(" -o "))).success();
        fs::remove_file(folder.path("Drift.rule")).unwrap();
        for name in names {
            assert_eq!(
                stdout_of(&folder.run(&format!("run {name} --to 30 -o -")).success()),
                whole,
                "{rule}: {name}"
            );
        }
    }
}

#[test]
fn pictures_have_the_rules_colours() {
    let folder = Folder::new();
    folder.write("pair.rle", &format!("{PAIR}\n{DRIFT}"));
    folder.run("run pair.rle -g 2 -o pair.png -o pair.gif").success();
    let file = |name| BufReader::new(File::open(folder.path(name)).unwrap());

    let mut png = png::Decoder::new(file("pair.png")).read_info().unwrap();
    let mut pixels = vec![0; png.output_buffer_size().unwrap()];
    png.next_frame(&mut pixels).unwrap();
    let mut gif = gif::DecodeOptions::new().read_info(file("pair.gif")).unwrap();
    let first_frame = gif.read_next_frame().unwrap().unwrap().buffer.to_vec();
    for (palette, mut pixels) in
        [(png.info().palette.as_deref(), pixels), (gif.global_palette(), first_frame)]
    {
        assert_eq!(palette.unwrap()[..9], [0, 0, 0, 10, 20, 30, 200, 100, 50]);
        pixels.retain(|&state| state != 0);
        pixels.dedup();
        assert_eq!(pixels[..2], [1, 2]);
    }
}

#[test]
fn periods_take_states_into_account_but_not_marks() {
    let folder = Folder::new();
    assert_has(&folder.json("run wire-clock --until-periodic"), &json!({"period": 6, "onset": 0}));
    for output in ["", "-o trail.rle"] {
        let found =
            folder.json(&format!("run history-glider --size 7x5 --until-periodic {output}"));
        assert_has(
            &found,
            &json!({"period": 140, "onset": 0, "population": 5, "rule": "LifeHistory"}),
        );
    }
    assert!(folder.read("trail.rle").contains('B'));
}

#[test]
fn auto_keeps_on_tiles_what_hashlife_cannot_take() {
    let folder = Folder::new();
    let lapped = folder.json("run brain-ship --size 64 -g 64000000000");
    assert_eq!(lapped["hash"], folder.json("run brain-ship --size 64 -g 0")["hash"]);
    assert_says(
        &folder.run("run glider --rule Bosco -g 1 --backend hashlife").code(1),
        "only rules on the three by three",
    );
    // With nothing to show the marks in, a History rule is as quick as Life.
    assert_eq!(
        folder.json("run gosper-gun --rule LifeHistory -g 30000000")["population"],
        5_000_036
    );
}

#[test]
fn a_saved_board_keeps_its_rule_even_under_the_name_of_another() {
    let folder = Folder::new();
    folder.write("Mine.rule", &DRIFT.replace("Drift", "Life"));
    folder.run("run r-pentomino --rule Mine.rule -g 2 -o m.rle -o m.mc").success();
    folder.run("run r-pentomino --rule WireWorld -g 0 -o w.rle -o w.mc").success();
    folder.write("WireWorld.rule", &DRIFT.replace("Drift", "WireWorld"));
    for extension in ["rle", "mc"] {
        assert_eq!(folder.json(&format!("run m.{extension} --to 100"))["population"], 5);
        assert_eq!(folder.json(&format!("run w.{extension} -g 9"))["bounding_box"]["x"], 0);
    }
    folder.write("other.rle", &format!("x = 3, y = 1, rule = Life\n3o!\n{DRIFT}"));
    assert_says(&folder.run("run other.rle -g 1").success(), "embedded rule file was not used");
}

#[test]
fn saving_a_board_that_golly_would_run_differently_gives_a_notice() {
    let folder = Folder::new();
    let save = |surface| folder.run(&format!("run glider --rule Bosco:{surface} -g 0 -o b.rle"));
    assert_says(&save("T8,8").success(), "10 cells long");
    assert_says(&save("T0,100").success(), "10 cells long");
    assert_says(&save("K100*,100").success(), "only on a plain torus");
    assert!(!String::from_utf8_lossy(&save("T10,10").get_output().stderr).contains("Golly"));
}
