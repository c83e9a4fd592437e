//! `gpulife` with no command: the window.

use anyhow::Result;

use super::board_options::BoardOptions;

#[derive(clap::Args)]
pub struct WindowOptions {
    /// Open the window paused
    #[arg(long)]
    paused: bool,
    #[command(flatten)]
    board: BoardOptions,
}

#[cfg(feature = "app")]
pub fn run(WindowOptions { paused, board }: WindowOptions) -> Result<()> {
    use crate::Engine;
    use crate::app::WindowEngine;
    use crate::platform::console;

    let options = &board.engine;
    if options.spill.is_some() || options.mpi {
        return Err(super::usage_error(
            "the window cannot use --spill or --mpi; `gpulife run` can",
        ));
    }
    let engine = match options.backend {
        _ if options.is_split() => WindowEngine::Other(options.split_engine()?),
        None if options.adapter.is_empty() => WindowEngine::Auto,
        Some(entry) if !entry.needs_gpu => {
            WindowEngine::Other(Engine::from_name(entry.name, None)?)
        }
        _ => WindowEngine::WindowAdapter,
    };
    super::interrupt::listen()?;
    let memory_limit = options.max_memory.map(|limit| limit.as_u64());
    let is_without_console = console::close_if_own();
    crate::app::run(crate::app::Launch {
        setup: board.setup()?,
        paused,
        adapter: options.adapter.first().filter(|_| !options.is_split()).cloned(),
        engine,
        memory_limit,
    })
    .inspect_err(|error| {
        if is_without_console {
            console::show_error(format!("{error:#}"))
        }
    })
}

#[cfg(not(feature = "app"))]
pub fn run(_: WindowOptions) -> Result<()> {
    anyhow::bail!("this gpulife was built without the window; `gpulife run` works without one")
}
