//! The commands that take many patterns.

use serde_json::{Value, json};

use crate::{Folder, assert_has, assert_says, stdout_of};

fn collection() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("in/deeper")).unwrap();
    folder.write("in/a.rle", "#N =SUM(1, 2)\n3o!");
    folder.write("in/bad.rle", "x = 3, y = 1\n2o?o!");
    folder.write("in/deeper/c.cells", ".O\n..O\nOOO\n");
    folder.write("in/notes.pdf", "It is no pattern.");
    folder
}

#[test]
fn identify_gives_a_row_for_each_pattern_whatever_becomes_of_the_others() {
    let folder = collection();
    // The glider needs two billion generations to go round.
    folder.write(
        "slow.rle",
        "x = 53, y = 3, rule = B3/S23:T500000000,500000000\nbo50b2o$2bo49b2o$3o!",
    );
    let done = folder.run("identify slow.rle in gosper-gun -g 1e12 --time-limit 3 --json").code(1);
    assert_says(&done, "2 of 5 patterns have no answer");
    let rows = Vec::from_iter(stdout_of(&done).lines().map(|it| it.parse::<Value>().unwrap()));
    assert_has(
        &rows[0],
        &json!({"file": "slow.rle", "kind": null, "error": "no answer within the time limit of 3 s"}),
    );
    assert_has(
        &rows[1],
        &json!({"title": "=SUM(1, 2)", "mod": 1, "heat": 4.0, "min_rule": "B3i/S2i", "error": null}),
    );
    assert!(rows[2]["error"].as_str().unwrap().starts_with("line 2, column 3"));
    assert_has(
        &rows[3],
        &json!({"name": "glider", "volatility": null, "width": 3, "symmetry": "C1"}),
    );
    let emits = json!([{"apgcode": "xq4_153", "name": "glider", "count": 1}]);
    let source =
        json!({"kind": "gun", "period": 30, "dx": 0, "dy": 0, "speed": null, "emits": emits});
    assert_has(&rows[4], &json!({"kind": "grows", "growth": "linear", "source": source}));
}

#[test]
fn a_folder_without_patterns_is_an_error_even_among_other_arguments() {
    let folder = collection();
    std::fs::create_dir_all(folder.path("empty/deeper")).unwrap();
    std::fs::create_dir(folder.path("in/deeper/unused")).unwrap();
    let error = "there are no pattern files in this folder";

    let done = folder.run("identify block empty in/deeper --json").code(1);
    assert_says(&done, "1 of 3 patterns have no answer");
    let rows = Vec::from_iter(stdout_of(&done).lines().map(|it| it.parse::<Value>().unwrap()));
    assert_has(&rows[1], &json!({"file": "empty", "kind": null, "error": error}));
    assert_has(&rows[2], &json!({"name": "glider"}));
    assert!(stdout_of(&folder.run("identify empty").code(1)).contains(error));

    assert_says(&folder.run("convert empty in/a.rle --to cells -o out").code(1), error);
    assert!(folder.path("out/a.cells").exists());
}

#[test]
fn a_table_has_true_periods_and_csv_keeps_a_formula_as_text() {
    let folder = collection();
    let table = stdout_of(&folder.run("identify glider gosper-gun").success());
    assert!(table.lines().nth(2).unwrap().split_whitespace().take(3).eq([
        "gosper-gun",
        "gun",
        "30"
    ]));
    let text = stdout_of(&folder.run("identify in --csv").code(1));
    let rows =
        Vec::from_iter(csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap));
    assert_eq!((rows.len(), &rows[0][1], &rows[0][2]), (3, "'=SUM(1, 2)", "oscillator"));
}

#[test]
fn each_of_many_files_gets_its_notices_and_any_failure_is_the_exit_code() {
    let folder = Folder::new();
    for name in ["cut.rle", "cut2.rle"] {
        folder.write(name, "x = 2, y = 9\n2o$2o");
    }
    for style in ["", "--csv", "--json"] {
        let done = folder.run(&format!("identify cut.rle block cut2.rle {style}")).success();
        assert_says(&done, "note: cut.rle: the file seems cut short");
        assert_says(&done, "note: cut2.rle: the file seems cut short");
        let rows = stdout_of(&done);
        let are_cut = rows.lines().rev().take(3).map(|row| row.contains("cut short"));
        assert!(are_cut.eq([true, false, true]), "{rows}");

        let done = folder.run(&format!("identify missing.rle block {style}")).code(1);
        assert!(stdout_of(&done).contains("missing.rle") && stdout_of(&done).contains("still"));
    }
    assert!(folder.json("identify cut.rle")["notices"][0].as_str().unwrap().contains("cut short"));
    folder.run("identify missing.rle --csv").code(1);
}

#[test]
fn convert_keeps_the_cells_and_the_notes_and_goes_on_after_a_bad_file() {
    let folder = collection();
    assert_says(
        &folder.run("convert in --to .mc.gz -o out").code(1),
        "1 of 3 files were not converted",
    );
    folder.run("convert out --to rle -o back").success();
    assert!(folder.read("back/a.rle").contains("#N =SUM(1, 2)"));
    assert_eq!(
        folder.json("run back/deeper/c.rle -g 0")["hash"],
        folder.json("run in/deeper/c.cells -g 0")["hash"]
    );
    assert_says(&folder.run("convert in --to jpg -o out").code(2), "ends in .rle");
}

#[test]
fn convert_never_overwrites_an_input_or_one_result_with_another() {
    let folder = Folder::new();
    [("a.rle", "3o!"), ("a.cells", "OO\nOO\n")]
        .into_iter()
        .for_each(|(name, text)| folder.write(name, text));
    assert_says(
        &folder.run("convert a.cells ./a.rle --to rle -o . --force").code(1),
        "a.rle is an input",
    );
    assert_eq!(folder.read("a.rle"), "3o!");
    assert_says(
        &folder.run("convert a.cells a.rle --to mc -o out").code(1),
        "was made from a.cells",
    );
    assert_eq!(folder.json("run out/a.mc -g 0")["population"], 4);
}

#[test]
fn convert_replaces_only_its_own_output_unless_it_is_forced() {
    let folder = Folder::new();
    let population = || folder.json("run a.rle -g 0")["population"].clone();
    let convert = "convert a.cells --to rle -o .";
    folder.write("a.cells", "OO\nOO\n");
    folder.write("a.rle", "3o!");
    assert_says(&folder.run(convert).code(1), "--force");
    assert_eq!(folder.read("a.rle"), "3o!");
    folder.run(&format!("{convert} --force")).success();
    assert_eq!(population(), 4);

    // A changed input replaces its own output, but another input does not.
    folder.write("a.cells", "OOOOO\n");
    folder.run(convert).success();
    folder.write("a.lif", "#Life 1.06\n0 0\n");
    folder.run("convert a.lif --to rle -o .").code(1);
    assert_eq!(population(), 5);

    // Without the record, an output is known only if it would be written again byte for byte.
    std::fs::remove_dir_all(folder.path("cache")).unwrap();
    folder.run(convert).success();
    let edited = folder.read("a.rle") + "My own note";
    folder.write("a.rle", &edited);
    folder.run(convert).code(1);
    assert_eq!((folder.read("a.rle"), folder.names().len()), (edited, 3));
}

#[test]
fn convert_keeps_subfolders_and_names_the_file_of_each_notice() {
    let folder = Folder::new();
    for (name, text) in [("a", "x = 3, y = 9\n3o"), ("b", "x = 2, y = 1, rule = B2/S\n2o!")] {
        std::fs::create_dir_all(folder.path(&format!("in/{name}"))).unwrap();
        folder.write(&format!("in/{name}/x.rle"), text);
    }
    for (inputs, output) in [
        ("in", "1"),
        ("in/a in/b", "2"),
        ("in/a/x.rle in/b/x.rle", "3"),
        ("in in/a/x.rle", "4"),
        ("in", "in/out"),
        ("in", "in/out"),
    ] {
        let done = folder.run(&format!("convert {inputs} --to cells -o {output}")).success();
        assert_says(&done, "x.rle: the file seems cut short");
        assert_says(&done, "x.rle: a .cells file does not keep the rule");
        let written = ["a", "b"].map(|name| folder.read(&format!("{output}/{name}/x.cells")));
        assert_eq!(written, ["!\nOOO\n", "!\nOO\n"]);
    }
    folder.run("convert in/a/x.rle glider --to cells -o flat").success();
    assert!(folder.path("flat/x.cells").exists() && folder.path("flat/glider.cells").exists());
}

#[test]
#[cfg(unix)]
fn control_characters_in_names_and_titles_are_printed_as_text() {
    let folder = Folder::new();
    let (name, title) = ("a\x1b[2J\n\u{9b}b", "\t=1\x1b]0;x\x07\u{9b}\x7f");
    std::fs::create_dir(folder.path("in")).unwrap();
    folder.write(&format!("in/{name}.rle"), &format!("#N T{title}\nx = 3, y = 3\n3o"));
    folder.write(&format!("in/{name}2.rle"), "x = 1, y = 1, rule = \x1b[2J\no!");
    folder.write(name, "3o!");
    for (arguments, last) in [
        ("identify", "in"),
        ("identify --csv", "in"),
        ("identify --json", "in"),
        ("convert --to cells -o out", "in"),
        ("run -g 1 -o -", &format!("in/{name}.rle")),
        ("census", &format!("in/{name}2.rle")),
        ("search --from", name),
        ("run glider -g 1 -o", name),
        ("run glider -g", name),
        ("identify", &format!("--{name}")),
    ] {
        let mut command = folder.command(arguments);
        let output = command.arg(last).env("CLICOLOR_FORCE", "1").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let raw = ["\x1b[2J", "\x1b]", "\x07", "\x7f", "\u{9b}", "[2J\n"];
        assert!(!raw.iter().any(|it| text.contains(it)), "{arguments}: {text:?}");
    }
    let rows = stdout_of(&folder.run("identify in --json"));
    assert_has(
        &rows.lines().next().unwrap().parse().unwrap(),
        &json!({"file": format!("in/{name}.rle"), "title": format!("T{title}")}),
    );
}
