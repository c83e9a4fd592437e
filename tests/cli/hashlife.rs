use serde_json::json;

use crate::{Folder, assert_has, assert_says, json_of, stdout_of};

/// A macrocell file of a square 2^`level` a side, with a block in every 8 × 8 cells.
fn field_of_blocks(level: u32) -> String {
    let mut text = "[M2]\n#R B3/S23\n$$.**$.**$\n".to_owned();
    for (child, level) in (1..).zip(4..=level) {
        text += &format!("{level} {child} {child} {child} {child}\n");
    }
    text
}

#[test]
fn it_reports_and_writes_what_the_cpu_engine_does() {
    let folder = Folder::new();
    for board in ["acorn", "--soup 0.4 --size 256x64 --rule B3/S2-i34q", "glider --rule B026/S1"] {
        let [expected, actual] = ["cpu", "hashlife"].map(|backend| {
            let outputs = format!("--every 50 --stats {backend}.csv -o {backend}.rle");
            folder.json(&format!("run {board} -g 301 --backend {backend} {outputs}"))
        });
        assert_eq!(actual["backend"], "hashlife");
        for key in ["generation", "population", "bounding_box", "hash"] {
            assert_eq!(actual[key], expected[key], "{key} of {board}");
        }
        assert_eq!(folder.read("hashlife.rle"), folder.read("cpu.rle"));
        assert_eq!(folder.read("hashlife.csv"), folder.read("cpu.csv"));
    }
}

#[test]
fn it_stops_at_an_edge_that_it_cannot_run_and_names_those_that_it_can() {
    for board in ["--size 100", "--size 128 --edge dead"] {
        let run = |generations| {
            Folder::new().run(&format!("run glider -g {generations} --backend hashlife {board}"))
        };
        run(100).success();
        assert_says(&run(1000).code(1), "tori whose sides are powers of two");
    }
}

#[test]
fn auto_takes_an_oscillator_to_a_trillion_generations_on_any_board() {
    let folder = Folder::new();
    for board in ["", "--size 99x31", "--size 64 --edge dead"] {
        let near = folder.json(&format!("run pulsar -g 2 {board}"));
        let far = folder.json(&format!("run pulsar -g 1000000000001 {board}"));
        assert_has(&far, &json!({"generation": 1_000_000_000_001u64, "hash": near["hash"]}));
    }
}

#[test]
fn auto_takes_a_gun_to_a_billion_generations() {
    let report = Folder::new().json("run gosper-gun -g 1200000000");
    let gliders = 1_200_000_000 / 30;
    assert_has(&report, &json!({"backend": "hashlife", "population": 36 + 5 * gliders}));
}

#[test]
fn a_run_that_reaches_the_border_of_the_open_board_stops_there_and_is_saved() {
    let folder = Folder::new();
    folder.run("run glider -g 2e9").success().stderr("");
    let stopped = folder.run("run r-pentomino -g 1e19 -o last.gpulife --json").code(1);
    assert_says(&stopped, "reached the border of the unbounded board");
    let saved = folder.json("run last.gpulife -g 0");
    assert_has(&json_of(&stopped), &json!({"population": 116, "generation": saved["generation"]}));
}

#[test]
fn a_gun_runs_on_far_beyond_the_middle_of_the_open_board() {
    let folder = Folder::new();
    let expected = json!({
        "population": 183_251_938_004u64, "width": 1 << 30, "unbounded": true, "hash": null
    });
    assert_has(&folder.json("run gosper-gun -g 2^40 -o far.mc -o far.gpulife"), &expected);
    for file in ["far.mc", "far.gpulife"] {
        let later = folder.json(&format!("run {file} -g 30"));
        assert_has(&later, &json!({"population": 183_251_938_009u64}));
    }
    let table = stdout_of(&folder.run("run far.mc -g 0").success());
    assert!(table.contains("none: there are too many cells"), "{table}");
    assert_says(&folder.run("run far.mc -g 0 -o far.rle").code(1), ".mc and .gpulife");
    assert_says(&folder.run("run far.mc -g 1 --backend cpu").code(1), "only on HashLife");
}

#[test]
fn a_population_of_over_64_bits_is_printed_exactly() {
    let folder = Folder::new();
    folder.write("field.mc", &field_of_blocks(60));
    let population = (1u128 << (2 * 60 - 4)).to_string();
    let printed = |command| stdout_of(&folder.run(command).success());
    assert!(
        printed("run field.mc -g 9").contains("83,076,749,736,557,242,056,487,941,267,521,536")
    );
    let json = printed("run field.mc -g 9 --json --stats rows.csv --every 9");
    assert!(json.contains(&format!("\"population\":{population},")), "{json}");
    assert!(folder.read("rows.csv").contains(&format!("\n9,{population},")));
}

#[test]
fn a_tree_of_too_many_cells_to_list_is_run_saved_and_drawn() {
    let folder = Folder::new();
    folder.write("field.mc", &field_of_blocks(28));
    let population = 1u64 << (2 * 28 - 4);
    for (input, output) in
        [("field.mc", "out.mc"), ("out.mc", "out.gpulife"), ("out.gpulife", "out.png")]
    {
        let report = folder.json(&format!("run {input} -g 1000000 -o {output}"));
        assert_has(
            &report,
            &json!({"backend": "hashlife", "population": population, "hash": null}),
        );
        assert!(folder.path(output).metadata().unwrap().len() < 1 << 20, "{output} is too large");
    }
}

#[test]
fn every_engine_refuses_a_tree_that_it_cannot_hold_before_it_spends_memory() {
    let folder = Folder::new();
    folder.write("field.mc", &field_of_blocks(24));
    for engine in ["--backend cpu", "--backend reference", "--shards 2", "--shards 2 --backend cpu"]
    {
        assert_says(&folder.run(&format!("run field.mc -g 1 {engine}")).code(1), "out of memory");
    }
}

#[test]
fn a_huge_tree_is_identified_but_its_census_is_refused() {
    let folder = Folder::new();
    folder.write("huge.mc", &field_of_blocks(24));
    folder.write("vast.mc", &field_of_blocks(50));
    let expected = json!({"kind": "still_life", "population": 1u64 << 44});
    assert_has(&folder.json("identify huge.mc"), &expected);
    for (arguments, words) in [
        ("census huge.mc -g 0", "at most 2^36 cells"),
        ("census huge.mc", "at most 2^36 cells"),
        ("identify vast.mc", "at most 2^62 cells"),
    ] {
        assert_says(&folder.run(&format!("{arguments} --max-memory 256MiB")).code(1), words);
    }
}

#[test]
#[cfg(unix)]
fn a_signal_ends_the_hash_of_a_billion_cells_and_the_board_is_saved() {
    use assert_cmd::assert::OutputAssertExt;

    let folder = Folder::new();
    folder.write("field.mc", &field_of_blocks(17));
    let mut command = folder.command("run field.mc -g 1e9 --stats s.csv -o out.mc --json");
    let piped = std::process::Stdio::piped;
    let mut child = command.stdout(piped()).stderr(piped()).spawn().unwrap();
    let has_header = |name: &String| {
        std::fs::read(folder.path(name)).is_ok_and(|it| it.starts_with(b"generation"))
    };
    while !folder.names().iter().any(has_header) {
        assert_eq!(child.try_wait().unwrap(), None);
    }
    crate::faults::send("-INT", &child);
    // The report needs the hash too, so there is none.
    child.wait_with_output().unwrap().assert().code(130).stdout("");
    assert!(folder.read("out.mc").starts_with("[M2]"));
}
