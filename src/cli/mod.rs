//! The `gpulife` program. This file parses the command line, and each command has a module with its
//! options and a `run` function. With no command, the program opens the window.
//!
//! Results go to standard output, and everything else to standard error.

mod adapters;
mod bench;
mod board_options;
mod census;
mod checkpoint_file;
mod collide;
mod console;
mod contact_sheet;
mod convert;
mod engine_options;
mod identify;
mod interrupt;
mod mpi;
mod object_table;
mod outputs;
mod patterns;
mod run;
mod search;
mod selftest;
mod shader;
mod sheet_file;
mod suggestion;
mod survey;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::Error;
use crate::platform::escape;

const EXAMPLES: &str = "\
Examples:
  gpulife                                     open the window, with a gallery
  gpulife gosper-gun                          open a built-in pattern, or a file
  gpulife --soup 0.5 --size 32768             watch a billion cells
  gpulife run acorn -g 5206 -o acorn.png      run with no window, and save a picture
  gpulife identify xq4_153                    say what a pattern is
  gpulife census --soup 0.5 --size 2048       count what a soup leaves behind
  gpulife search --soups 100k                 look for rare objects in small soups
  gpulife collide --gliders 2 --all           list what two gliders can make
  gpulife bench                               measure this machine";

/// Conway's Game of Life on huge boards
#[derive(Parser)]
#[command(name = "gpulife", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    window: window::WindowOptions,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Advance a board with no window
    Run(run::RunOptions),
    /// Say what a pattern is: still life, oscillator, spaceship, gun...
    Identify(identify::IdentifyOptions),
    /// Write pattern files in another format
    Convert(convert::ConvertOptions),
    /// Run a board until it settles, and count its objects
    Census(census::CensusOptions),
    /// Count what many small soups leave behind, as apgsearch does
    Search(search::SearchOptions),
    /// Collide gliders, to find how to make an object
    Collide(collide::CollideOptions),
    /// Run soups under many rules, and say what becomes of them under each
    Survey(survey::SurveyOptions),
    /// Measure the GPU and CPU engines on this machine, and check that they agree
    Bench(bench::BenchOptions),
    /// Check that a graphics adapter gets every cell right
    Selftest(selftest::SelftestOptions),
    /// List the graphics adapters
    Adapters(console::JsonFlag),
    /// List the built-in patterns
    Patterns(console::JsonFlag),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder, for a package
    #[command(hide = true)]
    Manual { folder: PathBuf },
    /// Print the step kernel's WGSL, for a shader compiler to look at
    #[command(hide = true)]
    Shader(shader::ShaderOptions),
}

/// Runs the program. It must be called before any other thread starts.
pub fn main() -> ExitCode {
    if let Some(first) = std::env::args_os().nth(1)
        && let Some(error) = suggestion::for_mistyped_command(Arguments::command(), &first)
    {
        error.exit();
    }
    let arguments =
        Arguments::try_parse().unwrap_or_else(|error| with_escaped_arguments(error).exit());
    console::set_up_logging_and_environment(arguments.command.is_some());
    let code = exit_code(run_command(arguments));
    if crate::platform::driver_work::is_running() {
        // An ordinary exit would wait for a kernel that is no longer needed to compile.
        _ = std::io::Write::flush(&mut std::io::stdout());
        signal_hook::low_level::exit(code.into());
    }
    code.into()
}

fn run_command(Arguments { command, window }: Arguments) -> anyhow::Result<()> {
    interrupt::listen()?;
    let Some(command) = command else { return window::run(window) };
    match command {
        CliCommand::Run(arguments) => run::run(&arguments),
        CliCommand::Identify(arguments) => identify::run(&arguments),
        CliCommand::Convert(arguments) => convert::run(&arguments),
        CliCommand::Census(arguments) => census::run(&arguments),
        CliCommand::Search(arguments) => search::run(&arguments),
        CliCommand::Collide(arguments) => collide::run(&arguments),
        CliCommand::Survey(arguments) => survey::run(&arguments),
        CliCommand::Bench(arguments) => bench::run(&arguments),
        CliCommand::Selftest(arguments) => selftest::run(&arguments),
        CliCommand::Adapters(style) => adapters::run(style),
        CliCommand::Patterns(style) => patterns::run(style),
        CliCommand::Completions { shell } => print_completions(shell),
        CliCommand::Manual { folder } => {
            Ok(clap_mangen::generate_to(Arguments::command(), folder)?)
        }
        CliCommand::Shader(arguments) => shader::run(&arguments),
    }
}

/// clap's errors quote an argument as it is, and a wildcard may have put any file's name there. So
/// this gets the same error again from arguments whose control characters are spelled out.
fn with_escaped_arguments(error: clap::Error) -> clap::Error {
    let arguments = std::env::args_os().map(|argument| escape::line(argument.display()));
    Arguments::try_parse_from(arguments).err().unwrap_or(error)
}

/// Prints any error, and returns the process's exit code.
fn exit_code(outcome: anyhow::Result<()>) -> u8 {
    let Err(error) = outcome else { return 0 };
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    log::error!("{error:#}");
    if matches!(error.downcast_ref(), Some(Error::Cancelled)) { interrupt::EXIT_CODE } else { 1 }
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "gpulife", &mut script);
    console::print(String::from_utf8_lossy(&script))
}

/// An error in the command line. It is printed like clap's own errors, and has the same exit code.
fn usage_error(message: impl std::fmt::Display) -> anyhow::Error {
    let message = escape::line(message);
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).into()
}
