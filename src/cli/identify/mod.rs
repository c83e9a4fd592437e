//! `gpulife identify`

mod keys;

use anyhow::Result;

use super::board_options::BoardOptions;
use super::console::{self, Style};
use super::{interrupt, mpi, usage_error};
use crate::Identity;
use crate::platform::numbers;
use crate::run::auto;

/// Every generation is read back, which makes a GPU the slower engine for a smaller pattern.
const FEWEST_TILES_FOR_GPU: u64 = 1000;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gpulife identify loafer\n  gpulife identify mystery.rle -g 100000 --json"
)]
pub struct IdentifyOptions {
    /// How many generations to look for an answer
    #[arg(short, long, value_name = "N", value_parser = numbers::parse_count, default_value_t = Identity::DEFAULT_LIMIT)]
    generations: u64,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    board: BoardOptions,
}

pub fn run(arguments: &IdentifyOptions) -> Result<()> {
    if arguments.board.pattern.is_none() && arguments.board.soup.is_none() {
        return Err(usage_error("there is nothing to identify: give a pattern"));
    }
    interrupt::listen()?;
    let (mut board, _) = arguments.board.open(mpi::join_job(&arguments.board.engine)?, 0, true)?;
    if board.tile_count() >= FEWEST_TILES_FOR_GPU {
        auto::prefer_gpu(&mut board);
    }
    let spinner = console::spinner("looking for a repeat");
    let identity = board.identify(arguments.generations, interrupt::stop_flag())?;
    spinner.finish_and_clear();

    let text = format!("{identity}\n\n{}", console::table(&identity.facts()));
    arguments.style.print(&keys::of(&identity), text)
}
