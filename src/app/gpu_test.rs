//! "Test my GPU": runs the measurements of `gpulife bench` and the checks of `gpulife selftest` on
//! another thread, and collects their report line by line.

use std::sync::mpsc::{self, Receiver, TryRecvError};

use anyhow::{Result, anyhow};

use crate::backend::cpu::simd::SimdLevel;
use crate::backend::gpu::GpuSetup;
use crate::diagnostics::checks;
use crate::diagnostics::measure::{CHECKED_GENERATIONS, Rates, Workload, describe_adapter};
use crate::platform::{numbers, threads, wording};
use crate::{Edge, Engine, Rule, Size};

const SOUP_SIDE: u32 = 8192;

/// A test in progress. If this is dropped, the test's thread stops when it next has a line to
/// report.
pub struct GpuTest {
    lines: Receiver<String>,
    pub report: String,
    pub is_finished: bool,
}

impl GpuTest {
    /// Starts the test. Without a GPU `setup`, it names the adapter that draws the window, and
    /// measures only the CPU engine.
    pub fn start(
        setup: Option<GpuSetup>,
        drawing: wgpu::AdapterInfo,
        context: egui::Context,
    ) -> Self {
        let (sender, lines) = mpsc::channel();
        threads::spawn(move || {
            let say = |line: String| {
                context.request_repaint();
                threads::share_time();
                sender.send(line).map_err(|_| anyhow!("nobody is reading the report"))
            };
            _ = run(setup.as_ref(), &drawing, &say)
                .or_else(|error| say(format!("FAILED: {error:#}")));
            drop(sender);
            context.request_repaint();
        });
        Self { lines, report: String::new(), is_finished: false }
    }

    pub fn collect_lines(&mut self) {
        loop {
            match self.lines.try_recv() {
                Ok(line) => self.report.extend([&line, "\n"]),
                Err(reason) => return self.is_finished = reason == TryRecvError::Disconnected,
            }
        }
    }
}

fn run(
    setup: Option<&GpuSetup>,
    drawing: &wgpu::AdapterInfo,
    say: &dyn Fn(String) -> Result<()>,
) -> Result<()> {
    say(format!("gpulife {}", env!("CARGO_PKG_VERSION")))?;
    say(format!("Adapter: {}", describe_adapter(setup.map_or(drawing, |setup| &setup.gpu.info))))?;
    if setup.is_none() {
        say(wording::NO_COMPUTE_SHADERS.to_owned())?;
    }
    say(format!("\nCell updates a second, on a {SOUP_SIDE} × {SOUP_SIDE} soup:"))?;
    let rate = rate_of(&Engine::cpu())?;
    say(format!("CPU: {rate} ({}; threads: {})", SimdLevel::best().name, threads::count()))?;
    let Some(setup) = setup else { return Ok(()) };
    let rate = rate_of(&Engine::on_gpu(setup.with_fixed_kernel(setup.shape)))?;
    say(format!("Shader: {rate} ({})\n", setup.shape))?;

    let mut failed = 0;
    for check in checks::of_boards(setup)? {
        let outcome = check.run();
        failed += usize::from(outcome.is_err());
        say(format!("{}: {}", check.name, checks::verdict(&outcome)))?;
    }
    say(match failed {
        0 => format!("\n{}", checks::ALL_PASSED),
        _ => format!("\n{failed} checks FAILED, so do not trust this GPU."),
    })
}

fn rate_of(engine: &Engine) -> Result<String> {
    let size = Size::new(SOUP_SIDE, SOUP_SIDE)?;
    let mut board = Workload { size, edge: Edge::Torus, rule: Rule::default() }.on(engine)?;
    // Warm up before timing.
    board.step(CHECKED_GENERATIONS)?;
    Ok(numbers::rate(Rates::measure(&mut board, None, u64::MAX)?.median))
}
