//! Real ranks, under `mpirun`.

use std::process::{Child, Command, Stdio};

use assert_cmd::assert::OutputAssertExt;
use serde_json::json;

use crate::faults::wait_for_file;
use crate::search::findings;
use crate::split::{SOUP, check_against_one_engine, check_kills};
use crate::{Folder, assert_has, assert_says, collide, json_of, one_in};

fn mpirun(folder: &Folder, ranks: usize, arguments: &str) -> Command {
    let mut command = Command::new("mpirun");
    command.args(["-n", &ranks.to_string(), env!("CARGO_BIN_EXE_gpulife")]).stdin(Stdio::null());
    // Open MPI refuses root, and more ranks than cores. Its jobs race for one temporary folder.
    command
        .envs(["OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"].map(|name| (name, "1")));
    command.env("OMPI_MCA_rmaps_base_oversubscribe", "1").env("OMPI_MCA_mpi_yield_when_idle", "1");
    command.env("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe");
    command.env("TMPDIR", folder.path(""));
    folder.prepared(command, &format!("{arguments} --mpi"))
}

/// `options` pick among the launcher's children.
fn signal_ranks(launcher: &Child, options: &[&str]) {
    Command::new("pkill").args(options).args(["-P", &launcher.id().to_string()]).assert().success();
}

#[test]
fn one_to_four_ranks_give_one_engines_outputs_on_every_edge() {
    let folder = Folder::new();
    let cases = (1..=4).flat_map(|ranks| ["torus", "dead", "mirror"].map(|edge| (ranks, edge)));
    for (ranks, edge) in cases.rev().step_by(one_in(5)) {
        let arguments = format!("gosper-gun {SOUP} --edge {edge} -g 500");
        check_against_one_engine(&folder, &arguments, |it| mpirun(&folder, ranks, it));
    }
}

#[test]
fn ranks_share_out_collisions_and_find_what_one_process_does() {
    let (folder, arguments) = (Folder::new(), "collide toad --gliders 2 --count 400 --find block");
    let shared = json_of(&mpirun(&folder, 2, &format!("{arguments} --json")).assert().success());
    assert_eq!(collide::findings(&shared), collide::findings(&folder.json(arguments)));
}

#[test]
fn ranks_share_out_a_search_and_find_what_one_process_does() {
    let (folder, arguments) = (Folder::new(), "search --soups 700 --root k_test --first 5");
    let shared = json_of(&mpirun(&folder, 3, &format!("{arguments} --json")).assert().success());
    assert_eq!(findings(&shared), findings(&folder.json(arguments)));
    assert_says(
        &mpirun(&folder, 2, "search --soups 99 --rule Seeds").assert().failure(),
        "explosive",
    );
}

#[test]
fn ranks_get_a_rule_file_from_the_leader() {
    let folder = Folder::new();
    folder.write("Drift.rule", crate::rules::DRIFT);
    let arguments = "--soup 0.5 --size 1000x700 -g 250 --rule Drift.rule --edge torus-y+5";
    check_against_one_engine(&folder, arguments, |it| mpirun(&folder, 2, it));
}

#[test]
fn ranks_find_periods_and_run_on_gpus_and_may_outnumber_the_tiles() {
    let folder = Folder::new();
    for arguments in [
        "pentadecathlon --size 2001 --until-periodic --backend cpu",
        "--soup 0.5 --size 1000x700 -g 250 --backend gpu",
        "--soup 0.5 --size 9 -g 3 --rule B2-a/S12",
    ] {
        check_against_one_engine(&folder, arguments, |it| mpirun(&folder, 3, it));
    }
}

#[test]
fn a_killed_rank_ends_the_job_and_any_number_of_ranks_resume_it() {
    let folder = Folder::new();
    let start = |index, it: &str| mpirun(&folder, [2, 4, 3][index % 3], it);
    let which = std::cell::Cell::new("--newest");
    check_kills(&folder, 6 / one_in(3), start, |launcher| {
        let next = if which.get() == "--newest" { "--oldest" } else { "--newest" };
        signal_ranks(launcher, &["-KILL", which.replace(next)]);
    });
}

#[test]
fn a_signal_to_every_rank_saves_the_board() {
    let folder = Folder::new();
    let arguments =
        format!("run {SOUP} -g 99999999 --checkpoint c.gpulife --every 99 -o out.gpulife --json");
    let mut launcher = mpirun(&folder, 3, &arguments)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_for_file(&folder, "c.gpulife", &mut launcher);
    signal_ranks(&launcher, &["-TERM"]);
    let report = json_of(&launcher.wait_with_output().unwrap().assert().failure());
    let expected = json!({"generation": report["generation"], "hash": report["hash"]});
    assert_has(&folder.json("run out.gpulife -g 0"), &expected);
    assert_has(&folder.json(&format!("run {SOUP} -g {}", report["generation"])), &expected);
}

#[test]
fn a_failure_on_any_rank_ends_the_job_with_a_message() {
    let folder = Folder::new();
    for (arguments, words) in [
        ("run missing.rle -g 1", "missing.rle: no such file"),
        ("run glider -g 1 --adapter no-such-card", "no adapter's name contains"),
        ("run --soup 0.5 --size 100000 -g 1 --max-memory 1MiB", "out of memory"),
        ("run glider -g 1 -o out.jpg", "must end in"),
    ] {
        assert_says(&mpirun(&folder, 3, arguments).assert().failure(), words);
    }
}

#[test]
fn a_world_of_one_is_refused_if_the_launcher_started_more_tasks() {
    let folder = Folder::new();
    for command in ["run glider -g 1 --checkpoint c.gpulife", "search --soups 1"] {
        let mut alone = folder.command(&format!("{command} --mpi"));
        alone.env("SLURM_STEP_NUM_TASKS", "4").env("TMPDIR", folder.path(""));
        assert_says(&alone.assert().failure(), "MPI sees only this one");
    }
    assert!(!folder.path("c.gpulife").exists());
    mpirun(&folder, 1, "run glider -g 1").env("SLURM_NTASKS", "4").assert().success();
}
