//! The real window, on a virtual X display, driven by xdotool.

#![cfg(all(feature = "app", target_os = "linux"))]

mod deadline;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

const INSTALL_HINT: &str = "this test needs Debian's xvfb and xdotool; scripts/test installs them";
/// Only a hung window takes this long.
const TIMEOUT: Duration = Duration::from_secs(120);

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Desktop {
    _server: KillOnDrop,
    _deadline: deadline::Deadline,
    display: String,
    settings: tempfile::TempDir,
}

impl Desktop {
    fn start() -> Self {
        let _deadline = deadline::Deadline::start();
        let mut command = Command::new("Xvfb");
        command.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1280x900x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        let mut server = KillOnDrop(command.stdout(Stdio::piped()).spawn().expect(INSTALL_HINT));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self {
            _server: server,
            _deadline,
            display: format!(":{}", number.trim()),
            settings: tempfile::tempdir().unwrap(),
        }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command.env("WINIT_X11_SCALE_FACTOR", "1").env("GPULIFE_CONFIG_DIR", self.settings.path());
        command
    }

    /// Runs xdotool's `commands` on the window.
    fn xdotool(&self, commands: &str) -> String {
        let mut xdotool = self.command("xdotool");
        xdotool.args(["search", "--onlyvisible", "--name", "gpulife"]).args(commands.split(' '));
        String::from_utf8_lossy(&xdotool.output().expect(INSTALL_HINT).stdout).into_owned()
    }

    /// Presses a key as a real keyboard would, rather than by sending an event to the window.
    fn press(&self, key: &str) {
        assert!(self.command("xdotool").args(["key", key]).status().unwrap().success());
    }

    #[track_caller]
    fn wait_for_title(&self, is_wanted: impl Fn(&str) -> bool) {
        let deadline = Instant::now() + TIMEOUT;
        loop {
            let title = self.xdotool("getwindowname");
            if is_wanted(title.trim()) {
                return;
            }
            assert!(Instant::now() < deadline, "the title stays {title:?}");
            sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    fn wait_for(&self, generation: u64, population: u64) {
        self.wait_for_title(|title| {
            title.ends_with(&format!("generation {generation} - population {population}"))
        });
    }
}

#[test]
fn the_first_launch_runs_a_huge_soup() {
    let desktop = Desktop::start();
    let _app = KillOnDrop(desktop.command(env!("CARGO_BIN_EXE_gpulife")).spawn().unwrap());
    desktop
        .wait_for_title(|title| title.contains("A huge soup") && !title.contains("generation 0"));
}

#[test]
fn a_small_board_runs_and_can_be_edited_resized_and_left() {
    let desktop = Desktop::start();
    let mut app =
        KillOnDrop(desktop.command(env!("CARGO_BIN_EXE_gpulife")).arg("classic").spawn().unwrap());
    desktop.wait_for_title(|title| {
        title.ends_with("population 14") && !title.contains("generation 0")
    });
    desktop.xdotool("windowfocus --sync");
    desktop.press("ctrl+r");
    desktop.wait_for(0, 14);
    desktop.press("Tab");
    desktop.wait_for(1, 14);

    desktop.xdotool("mousemove --window %1 700 200");
    assert!(desktop.command("xdotool").args(["click", "1"]).status().unwrap().success());
    desktop.wait_for(1, 15);

    for change in ["windowsize 330 250", "windowsize 1200 800"] {
        desktop.xdotool(change);
    }
    desktop.press("Tab");
    desktop.wait_for(2, 14);

    desktop.press("ctrl+q");
    // Keys are handled in order, so a window that steps again has already dealt with the quit.
    desktop.wait_for_title(|title| {
        ["Escape", "Tab"].into_iter().for_each(|key| desktop.press(key));
        title.contains("generation") && !title.contains("generation 2 ")
    });
    assert_eq!(app.0.try_wait().unwrap(), None, "it must ask about the unsaved cell");
}

#[test]
fn a_paused_pattern_waits_and_quitting_is_clean() {
    let desktop = Desktop::start();
    let mut command = desktop.command(env!("CARGO_BIN_EXE_gpulife"));
    let mut app = KillOnDrop(command.args(["gosper-gun", "--paused"]).spawn().unwrap());
    desktop.wait_for(0, 36);
    desktop.xdotool("windowfocus --sync");
    desktop.press("space");
    desktop.wait_for_title(|title| title.contains("generation") && !title.contains("generation 0"));
    desktop.press("ctrl+q");
    assert!(app.0.wait().unwrap().success());
}

#[test]
fn a_stroke_on_a_billion_cell_soup_survives_a_kill() {
    let desktop = Desktop::start();
    let launch = |arguments: &str| {
        let mut command = desktop.command(env!("CARGO_BIN_EXE_gpulife"));
        KillOnDrop(command.args(arguments.split(' ')).args(["--backend", "cpu"]).spawn().unwrap())
    };
    let mouse = |commands: &str| {
        assert!(desktop.command("xdotool").args(commands.split(' ')).status().unwrap().success());
    };
    let app = launch("--soup 0.5 --size 32768 --paused");
    desktop.wait_for_title(|title| title.contains("generation 0"));
    let population = |title: &str| title.trim().rsplit(' ').next().unwrap().to_owned();
    let before = population(&desktop.xdotool("getwindowname"));
    desktop.xdotool("windowfocus --sync mousemove --window %1 300 400");
    (0..9).for_each(|_| desktop.press("bracketright"));
    mouse("mousedown 1 mousemove_relative 400 0 mouseup 1");
    desktop.press("Tab");
    desktop.wait_for_title(|title| title.contains("soup* - generation 1 "));
    let drawn = desktop.xdotool("getwindowname");
    assert_ne!(population(&drawn), before);
    drop(app);

    let _app = launch("glider --paused");
    desktop.wait_for(0, 5);
    desktop.wait_for_title(|title| {
        // The offer takes a few frames to appear, and the Pan tool makes a miss harmless.
        if title.contains("glider") {
            desktop.xdotool("windowfocus --sync mousemove --window %1 365 91");
            desktop.press("F4");
            mouse("click 1");
        }
        title == drawn.trim()
    });
}

#[test]
fn memory_stays_level_from_frame_to_frame() {
    let desktop = Desktop::start();
    let app =
        KillOnDrop(desktop.command(env!("CARGO_BIN_EXE_gpulife")).arg("classic").spawn().unwrap());
    let number_after = |label, text: &str| {
        text.split_once(label)?.1.split_whitespace().next()?.parse::<u64>().ok()
    };
    let kilobytes = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", app.0.id())).unwrap();
        number_after("RssAnon:", &status).unwrap()
    };
    let stays_level_for_20_generations = |_| {
        let now = number_after("generation", &desktop.xdotool("getwindowname")).unwrap();
        let before = kilobytes();
        desktop.wait_for_title(|title| number_after("generation", title) >= Some(now + 20));
        kilobytes() < before + 1000
    };
    desktop.wait_for_title(|title| number_after("generation", title) > Some(0));
    // A leak would grow the memory in every attempt, while a shader that compiles late grows it
    // only once.
    assert!((0..5).any(stays_level_for_20_generations));
}

#[test]
fn with_no_adapter_the_window_points_to_run() {
    let desktop = Desktop::start();
    let mut command = desktop.command(env!("CARGO_BIN_EXE_gpulife"));
    let done = command.env("WGPU_BACKEND", "noop").output().unwrap();
    let said = String::from_utf8_lossy(&done.stderr);
    assert_eq!(done.status.code(), Some(1));
    assert!(said.contains("no graphics adapter") && said.contains("gpulife run"), "{said}");
}
