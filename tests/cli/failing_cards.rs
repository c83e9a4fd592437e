//! With no flag, a graphics card's faults never lose a run. The cards are those of `mock_card.c`.
//!
//! | Variable | The discrete card's fault |
//! |---|---|
//! | `MOCK_NO_DEVICE=1` | It refuses to open |
//! | `MOCK_MEMORY_MIB=N` | It has only so much memory |
//! | `MOCK_SHADERS_FAIL_FROM=N` | Its Nth shader and all later ones fail, which loses the device |
//! | `MOCK_SPARE_FAILS_FROM=N` | Likewise, but only on the devices after the first, which the tuner uses. It writes the file `spare-faulted` |
//! | `MOCK_SPARE_HANGS_FROM=N` | Likewise, but the shader never finishes compiling |

use std::process::{Command, Stdio};
use std::time::Duration;

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::{Value, json};

use super::faults::{send, wait_for_file};
use super::{Folder, assert_has, assert_says, json_of};

/// One thread would take long enough over this soup that `auto` makes it on a GPU.
const LONG_SOUP: &str = "run --soup 0.5 --size 11000 -g 1000 --rule B/S2345678 --json";

struct Machine {
    folder: Folder,
}

impl Machine {
    fn new() -> Self {
        let folder = Folder::new();
        for (name, is_discrete) in [("discrete", 1), ("integrated", 0)] {
            let (source, library) =
                (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/mock_card.c"), folder.path(name));
            let mut compiler = Command::new("cc");
            compiler.args([
                "-shared",
                "-fPIC",
                &format!("-DIS_DISCRETE={is_discrete}"),
                source,
                "-ldl",
                "-o",
            ]);
            compiler.arg(&library).assert().success();
            let driver = json!({"api_version": "1.1.230", "library_path": library});
            let manifest = json!({"file_format_version": "1.0.0", "ICD": driver});
            folder.write(&format!("{name}.json"), &manifest.to_string());
        }
        Self { folder }
    }

    fn run(&self, cards: &[&str], fault: (&str, u32), arguments: &str) -> Assert {
        self.command(cards, fault, arguments).assert()
    }

    fn command(&self, cards: &[&str], fault: (&str, u32), arguments: &str) -> Command {
        let manifests = cards.iter().map(|card| self.folder.path(&format!("{card}.json")));
        let mut command = self.folder.command(arguments);
        command.env("VK_ICD_FILENAMES", std::env::join_paths(manifests).unwrap());
        command.envs([("WGPU_BACKEND", "vulkan"), ("RAYON_NUM_THREADS", "1")]);
        command.env(fault.0, fault.1.to_string());
        command
    }

    /// The result that the CPU engine gives.
    fn expected(&self, arguments: &str) -> Value {
        let report = json_of(&self.folder.run(&format!("{arguments} --backend cpu")).success());
        json!({"population": report["population"], "hash": report["hash"]})
    }
}

fn notices(done: &Assert) -> Vec<String> {
    String::from_utf8_lossy(&done.get_output().stderr).lines().map(str::to_owned).collect()
}

/// Makes the driver refuse its first shader, then its second, and so on until the run needs no more.
fn check_each_refusal(arguments: &str) {
    let machine = Machine::new();
    let expected = machine.expected(arguments);
    for first_refused in 1.. {
        let fault = ("MOCK_SHADERS_FAIL_FROM", first_refused);
        let done = machine.run(&["discrete"], fault, arguments).success();
        assert_has(&json_of(&done), &expected);
        if notices(&done).is_empty() {
            assert!(first_refused > 4, "the card was hardly used");
            break;
        }
        assert_eq!(notices(&done).len(), 1, "{:?}", notices(&done));
        assert_says(&done, "Mock discrete");
        assert_says(&done, "using the CPU engine");
        assert_eq!(json_of(&done)["backend"], "cpu");
    }
}

#[test]
fn a_soup_ends_right_whichever_shader_the_driver_refuses() {
    check_each_refusal(LONG_SOUP);
}

#[test]
fn a_split_board_ends_right_whichever_shader_the_driver_refuses() {
    check_each_refusal("run --soup 0.5 --size 999x600 --edge dead -g 300 --shards 2 --json");
}

#[test]
fn a_survey_of_many_batches_has_one_notice_of_a_lost_card() {
    let (machine, survey) = (Machine::new(), "survey --all-life-like --soups 1 -g 8 --csv");
    let done = machine.run(&["discrete"], ("MOCK_SHADERS_FAIL_FROM", 2), survey).success();
    assert_eq!(notices(&done).len(), 1, "{:?}", notices(&done));
    assert_says(&done, "Mock discrete");
}

#[test]
fn the_next_card_or_the_cpu_takes_over_from_a_faulty_card() {
    let machine = Machine::new();
    let expected = machine.expected(LONG_SOUP);
    for fault in [("MOCK_NO_DEVICE", 1), ("MOCK_MEMORY_MIB", 12), ("MOCK_SHADERS_FAIL_FROM", 3)] {
        for (cards, words) in [
            (&["discrete"][..], &["using the CPU engine"][..]),
            (&["discrete", "integrated"], &["using Mock integrated", "trying the next adapter"]),
        ] {
            let done = machine.run(cards, fault, LONG_SOUP).success();
            assert_has(&json_of(&done), &expected);
            let [notice] = &notices(&done)[..] else { panic!("{fault:?}: {:?}", notices(&done)) };
            assert!(notice.contains("Mock discrete"), "{notice}");
            assert!(words.iter().any(|words| notice.ends_with(words)), "{notice}");
        }
    }
}

#[test]
fn a_named_backend_or_adapter_is_obeyed_or_fails_with_the_cause() {
    let (machine, both) = (Machine::new(), ["discrete", "integrated"]);
    for fault in [("MOCK_NO_DEVICE", 1), ("MOCK_SHADERS_FAIL_FROM", 1)] {
        for options in ["--backend gpu", "--shards 2"] {
            let done =
                machine.run(&both, fault, &format!("run glider -g 4 --json {options}")).success();
            assert_eq!(json_of(&done)["adapter"], "Mock integrated");
        }
        for (cards, options) in [(&both[..], "--adapter discrete"), (&both[..1], "--backend gpu")] {
            let done = machine.run(cards, fault, &format!("run glider -g 4 {options}")).code(1);
            assert_says(&done, "cannot use Mock discrete through vulkan");
            assert!(!notices(&done).concat().contains("\\n"), "{:?}", notices(&done));
        }
    }
}

/// Runs a soup on the card until `file` appears, and checks that the run goes on with the right cells.
fn check_tuning(fault: (&str, u32), file: &str) -> Machine {
    let (machine, soup) = (Machine::new(), "run --soup 0.5 --size 480 --rule B34/S34 --json");
    let endless = format!("{soup} --backend gpu -g 1000000000");
    let mut command = machine.command(&["discrete"], fault, &endless);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_for_file(&machine.folder, file, &mut child);
    std::thread::sleep(Duration::from_millis(200));
    send("-INT", &child);
    let done = child.wait_with_output().unwrap().assert().code(130);
    assert_eq!(notices(&done).len(), 1, "{:?}", notices(&done));
    let report = json_of(&done);
    assert_has(&report, &machine.expected(&format!("{soup} -g {}", report["generation"])));
    machine
}

/// The spare device first compiles the running shape, and two kernels that its trial needs.
const FIRST_OTHER_SHAPE: u32 = 4;

#[test]
fn a_run_outlives_a_shape_that_the_driver_refuses() {
    check_tuning(("MOCK_SPARE_FAILS_FROM", FIRST_OTHER_SHAPE), "spare-faulted");
}

#[test]
fn a_run_goes_on_and_ends_while_a_shape_compiles_for_ever() {
    check_tuning(("MOCK_SPARE_HANGS_FROM", FIRST_OTHER_SHAPE), "spare-faulted");
}

#[test]
fn a_long_run_compares_shapes_and_saves_the_faster() {
    let machine = check_tuning(("MOCK_NO_DEVICE", 0), "cache/tuning.json");
    let record: Value = machine.folder.read("cache/tuning.json").parse().unwrap();
    let (adapter, found) = record.as_object().unwrap().iter().next().unwrap();
    assert!(adapter.starts_with("Mock discrete"), "{adapter}");
    assert!(found["boards"]["B34/S34 on 4 tiles"]["rows"].is_u64(), "{found}");
}
