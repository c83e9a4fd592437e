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
    use crate::platform::console;

    let options = &board.engine;
    if options.spill.is_some() || options.mpi {
        return Err(super::usage_error(
            "the window cannot use --spill or --mpi; `gpulife run` can",
        ));
    }
    let launch = crate::app::Launch { setup: board.setup()?, paused, request: options.request()? };
    let is_without_console = console::close_if_own();
    crate::app::run(launch).inspect_err(|error| {
        if is_without_console {
            console::show_error(format!("{error:#}"))
        }
    })
}

#[cfg(not(feature = "app"))]
pub fn run(_: WindowOptions) -> Result<()> {
    anyhow::bail!("this gpulife was built without the window; `gpulife run` works without one")
}
