use assert_cmd::assert::OutputAssertExt;
use serde_json::json;

use crate::{Folder, assert_has, assert_says, json_of, stdout_of, without_graphics};

#[test]
fn run_reports_the_same_on_every_backend() {
    let folder = Folder::new();
    let reports = ["gpu", "cpu", "reference"].map(|backend| {
        let report = folder.json(&format!(
            "run --soup 35% --seed 9 --size 301x77 --edge dead --rule HighLife -g 21 --backend {backend}"
        ));
        assert_eq!(report["backend"], backend);
        assert_eq!(report["adapter"].is_string(), backend == "gpu");
        assert!(report["seconds"].is_f64() && report["cell_updates_per_second"].as_f64() > Some(0.0));
        report
    });
    let expected = json!({
        "generation": 21, "width": 301, "height": 77, "rule": "B36/S23", "edge": "dead",
        "hash": reports[2]["hash"], "population": reports[2]["population"],
        "bounding_box": {"x": -150, "y": -38, "width": 301, "height": 77},
    });
    reports.iter().for_each(|report| assert_has(report, &expected));
}

#[test]
fn a_rule_replaces_the_files_board_only_if_it_has_a_suffix() {
    let folder = Folder::new();
    folder.write("boxed.rle", "x = 3, y = 1, rule = B3/S23:P9,9\n3o!");
    for (rule, width, edge) in
        [("Life", 9, "dead"), ("Life:T20,20", 20, "torus"), ("Life:T0,0", 1 << 30, "torus")]
    {
        let report = folder.json(&format!("run boxed.rle -g 1 --backend cpu --rule {rule}"));
        assert_has(&report, &json!({"width": width, "edge": edge, "population": 3}));
    }
}

#[test]
fn a_pattern_is_a_file_a_name_an_apgcode_or_standard_input() {
    let folder = Folder::new();
    folder.write("misnamed.cells", "x=3,y=3\nbo$2bo$3o");
    let expected = json!({"population": 5, "width": 1 << 30, "edge": "torus"});
    for pattern in ["misnamed.cells", "Glider", "xq4_153"] {
        assert_has(&folder.json(&format!("run {pattern} -g 4")), &expected);
    }
    let mut piped = assert_cmd::Command::from_std(folder.command("run - -g 4 --json"));
    assert_has(&json_of(&piped.write_stdin(".O\n..O\nOOO").assert().success()), &expected);
}

#[test]
fn an_empty_board_has_no_bounding_box_and_a_soup_has_a_default_size() {
    let folder = Folder::new();
    assert_has(&folder.json("run diehard -g 130"), &json!({"population": 0, "bounding_box": null}));
    assert_has(
        &folder.json("run --soup 1 -g 0"),
        &json!({"width": 4096, "population": 4096 * 4096}),
    );
}

/// `auto` takes this for a job that is worth a GPU, but every cell survives and none is born.
const LONG_FOR_ONE_THREAD: &str = "run --soup 0.5 --size 11000 --rule B/S012345678 -g 1000";

#[test]
fn with_no_driver_auto_says_so_and_gpu_says_what_to_install() {
    let folder = Folder::new();
    let mut long_job = folder.command(&format!("{LONG_FOR_ONE_THREAD} --json"));
    long_job.env("RAYON_NUM_THREADS", "1");
    let auto = without_graphics(&mut long_job).assert().success();
    assert_says(&auto, "using the CPU engine");
    assert_has(&json_of(&auto), &json!({"backend": "cpu", "generation": 1000}));

    let gpu = without_graphics(&mut folder.command("run acorn -g 1 --backend gpu")).assert();
    assert_says(&gpu.code(1), "mesa-vulkan-drivers");
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn auto_loads_no_driver_for_a_short_job() {
    let folder = Folder::new();
    let loads_driver = |arguments| {
        let done = folder
            .command(arguments)
            .envs([("LD_DEBUG", "libs"), ("RAYON_NUM_THREADS", "1")])
            .assert()
            .success();
        String::from_utf8_lossy(&done.get_output().stderr).contains("libvulkan")
    };
    assert!(!loads_driver("run r-pentomino -g 1103"));
    assert!(!loads_driver("identify loafer"));
    assert!(loads_driver(LONG_FOR_ONE_THREAD));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_window_points_to_run() {
    let folder = Folder::new();
    assert_says(&without_graphics(&mut folder.command("glider")).assert().code(1), "gpulife run");
}

#[test]
fn until_periodic_reports_a_period_or_the_limit() {
    let folder = Folder::new();
    assert_has(&folder.json("run classic --until-periodic"), &json!({"period": 960, "onset": 0}));
    assert_has(
        &folder.json("run classic --until-periodic -g 959"),
        &json!({"period": null, "onset": null, "generation": 959}),
    );
    assert_says(&folder.run("run classic --until-periodic -o -").success(), "period 960");
}

#[test]
fn identify_answers_in_json_and_in_words() {
    let folder = Folder::new();
    let ship = json!({
        "kind": "spaceship", "period": 4, "onset": 0, "population": 5, "dx": 1, "dy": 1,
        "apgcode": "xq4_153", "speed": "c/4 diagonal", "evidence": "cells",
    });
    assert_has(&folder.json("identify glider"), &ship);
    let gun = json!({"kind": "grows", "period": 30, "apgcode": null, "evidence": "population"});
    assert_has(&folder.json("identify gosper-gun --backend cpu"), &gun);
    assert!(stdout_of(&folder.run("identify diehard")).starts_with("dies at generation 130"));
}

#[test]
fn bench_measures_four_engines_that_agree() {
    let report = Folder::new().json("bench --size 250x100 -g 16");
    let engines = report["engines"].as_array().unwrap();
    assert_eq!(engines.len(), 4);
    for engine in engines {
        assert_eq!(engine["hash"], engines[0]["hash"]);
        assert!(engine["slowest"].as_f64() <= engine["cell_updates_per_second"].as_f64());
        let [cells, generations] =
            ["cell_updates_per_second", "generations_per_second"].map(|key| engine[key].as_f64());
        assert_eq!((cells.unwrap() / generations.unwrap()).round(), 250.0 * 100.0);
    }
    assert!(report["adapter"].is_string() && report["software"].is_boolean());
}

#[test]
fn bench_takes_any_simd_level_that_the_processor_has() {
    let folder = Folder::new();
    let (oldest, _) = gpulife::internal::cpu_engines().pop().unwrap();
    let mut bench = folder.command(&format!("bench --size 64 -g 8 --simd {oldest} --json"));
    assert_eq!(json_of(&without_graphics(&mut bench).assert().success())["simd"], oldest);
    assert_says(&folder.run("bench --simd mmx").code(2), oldest);
}

#[test]
fn the_report_measures_the_cpu_where_there_is_no_adapter() {
    let folder = Folder::new();
    let mut command = folder.command("bench --report --max-memory 256KiB -g 8 --json");
    let report = json_of(&without_graphics(&mut command).assert().success());
    let boards = report["boards"].as_array().unwrap();
    // A rule of many states may not fit in so little memory, and then has no rate.
    let measured =
        boards.iter().filter(|it| it["cpu"]["cell_updates_per_second"].as_f64() > Some(0.0));
    assert!(measured.count() >= 8 && report["adapter"].is_null(), "{report}");
}

#[test]
fn engines_are_timed_on_the_same_generations_if_a_rule_speeds_up_as_its_soup_settles() {
    let report = Folder::new().json("bench --report --max-memory 1MiB --only JvN29");
    for engine in ["gpu", "cpu"] {
        let rates = &report["boards"][0][engine];
        assert!(rates["generations"] == 8 && rates["runs"] == 5, "{report}");
    }
}

#[test]
fn the_report_can_be_held_to_some_rows() {
    let folder = Folder::new();
    let run = |only| {
        let line = format!("bench --report --max-memory 1MiB -g 2 --only {only}");
        without_graphics(&mut folder.command(&line)).assert()
    };
    let text = stdout_of(&run("BOSCO").success());
    assert!(text.contains("Bosco's Rule") && text.contains("generations"), "{text}");
    assert!(!text.contains("WireWorld") && !text.contains("search"), "{text}");
    assert_says(&run("nothing").code(2), "matches no row");
}

#[test]
#[ignore = "long: scripts/test --full runs it"]
fn the_report_names_the_hardware_and_goes_up_to_the_largest_board_that_fits() {
    let report = Folder::new().json("bench --report --max-memory 1MiB -g 8");
    assert!(["processor", "adapter", "driver"].iter().all(|key| report[key].is_string()));
    let boards = report["boards"].as_array().unwrap();
    assert_eq!(boards[0]["width"], 1024);
    // 7 by 7 tiles fit, and 8 by 8 do not.
    assert!((1600..=1680).contains(&boards[1]["width"].as_u64().unwrap()), "{report}");
    assert!(boards.iter().any(|board| board["edge"] == "mirror"));
    for rule in ["B36/S23", "WireWorld", "LifeHistory", "LifeSuper", "JvN29"] {
        assert!(boards.iter().any(|board| board["rule"] == rule), "{rule} is not in {report}");
    }
    for engine in ["gpu", "cpu"] {
        assert!(
            boards
                .iter()
                .all(|board| board[engine]["cell_updates_per_second"].as_f64() > Some(0.0))
        );
        assert!(report["search"][engine]["soups_per_second"].as_f64() > Some(0.0));
        assert!(report["start_up_seconds"][engine]["again"].is_f64());
    }
}

#[test]
#[ignore = "long: scripts/test --full runs it"]
fn selftest_passes_on_this_adapter() {
    let folder = Folder::new();
    let run = folder.run("selftest --json").success();
    assert!(!String::from_utf8_lossy(&run.get_output().stderr).contains("note:"));
    let report = json_of(&run);
    let checks = report["checks"].as_array().unwrap();
    assert!(report["passed"] == true && checks.iter().all(|check| check["passed"] == true));
    for subject in ["shape", "edge", "rule", "seams", "sleeping"] {
        assert!(checks.iter().any(|check| check["name"].as_str().unwrap().starts_with(subject)));
    }
}

#[test]
fn selftest_fails_with_no_adapter() {
    let folder = Folder::new();
    assert_says(
        &without_graphics(&mut folder.command("selftest")).assert().code(1),
        "no graphics adapter",
    );
}

#[test]
fn tuning_is_remembered_and_a_damaged_record_means_the_default() {
    let folder = Folder::new();
    let shape = || folder.json("bench --size 64 -g 8")["shape"].clone();
    let default = shape();
    folder
        .command("bench --size 64 -g 8 --tune")
        .env("RUST_LOG", "gpulife=error")
        .assert()
        .success();
    let mut record: serde_json::Value = folder.read("cache/tuning.json").parse().unwrap();
    let mut remember = |rows: u32| {
        let entry = record.as_object_mut().unwrap().values_mut().next().unwrap();
        *entry = json!({"rows": rows, "shuffles": false});
        folder.write("cache/tuning.json", &record.to_string());
    };
    remember(1);
    assert_eq!(shape(), "256 lanes x 1 rows, workgroup memory");
    remember(3);
    assert_eq!(shape(), default);
    folder.write("cache/tuning.json", "{\"half");
    assert_eq!(shape(), default);
}

#[test]
#[cfg(target_os = "linux")]
fn pipelines_and_circuits_are_kept_and_a_damaged_cache_changes_nothing() {
    let folder = Folder::new();
    folder.run("run glider --rule B37/S23 -g 10 --backend cpu").success();
    assert!(!folder.path("cache/circuits").exists(), "a short run optimised its circuit");
    // Printing the shader does optimise it, and then the run uses the result.
    let hash = || {
        folder.run("shader --rule B37/S23").success();
        folder.json("run acorn --rule B37/S23 -g 50 --backend gpu")["hash"].clone()
    };
    let kept = || -> Vec<_> {
        let files_in = |name| std::fs::read_dir(folder.path(name)).unwrap();
        let files = ["cache/circuits", "cache/pipelines"].into_iter().flat_map(files_in);
        files.map(|file| file.unwrap().path()).collect()
    };
    let first = hash();
    let written_at = |file| std::fs::metadata(file).unwrap().modified().unwrap();
    let circuit_was_written = written_at(kept()[0].clone());
    assert_eq!(hash(), first);
    assert_eq!(written_at(kept()[0].clone()), circuit_was_written);

    kept().iter().for_each(|file| std::fs::write(file, "damaged").unwrap());
    assert_eq!(hash(), first);
    assert!(kept().iter().all(|file| std::fs::read(file).unwrap() != b"damaged"));
}

#[test]
fn adapters_patterns_help_and_completions_are_listed() {
    let folder = Folder::new();
    let name = folder.json("adapters")["adapters"][0]["name"].as_str().unwrap().to_owned();
    let mut chosen = folder.command("run block -g 1 --json --adapter");
    assert_eq!(json_of(&chosen.arg(name.to_uppercase()).assert().success())["adapter"], name);

    assert!(folder.json("patterns")["patterns"].as_array().unwrap().len() >= 30);
    assert!(stdout_of(&folder.run("--help").success()).contains("Examples:"));
    assert!(stdout_of(&folder.run("completions bash").success()).contains("--until-periodic"));
}
