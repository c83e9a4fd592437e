//! `gpulife selftest`: runs the checks of `diagnostics` on one graphics adapter, and prints each
//! result.

use anyhow::{Result, ensure};
use serde_json::json;

use super::console::{self, JsonFlag};
use crate::backend::gpu::{Gpu, GpuSetup};
use crate::diagnostics::checks;

#[derive(clap::Args)]
pub struct SelftestOptions {
    /// Part of a graphics adapter's name
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    #[command(flatten)]
    output_format: JsonFlag,
}

pub fn run(arguments: &SelftestOptions) -> Result<()> {
    let setup = GpuSetup::new(Gpu::find(arguments.adapter.as_deref())?);
    let checks = checks::all(&setup)?;
    let spinner = console::spinner("checking");
    let (mut rows, mut objects, mut failed) = (Vec::new(), Vec::new(), 0);
    for check in &checks {
        spinner.set_message(check.name.clone());
        let outcome = check.run();
        rows.push((&check.name[..], checks::verdict(&outcome)));
        let fault = outcome.err().map(|error| format!("{error:#}"));
        failed += usize::from(fault.is_some());
        objects.push(json!({"name": check.name, "passed": fault.is_none(), "error": fault}));
    }
    spinner.finish_and_clear();

    let info = &setup.gpu.info;
    let json = json!({"adapter": info.name, "passed": failed == 0, "checks": objects});
    let heading = format!("{}, {}, {} {}", info.name, info.backend, info.driver, info.driver_info);
    let verdict = if failed == 0 { format!("\n\n{}", checks::ALL_PASSED) } else { String::new() };
    arguments
        .output_format
        .print(&json, format!("{heading}\n\n{}{verdict}", console::format_table(&rows)))?;
    let total = checks.len();
    ensure!(failed == 0, "{failed} of {total} checks failed, so use --backend cpu for now");
    Ok(())
}
