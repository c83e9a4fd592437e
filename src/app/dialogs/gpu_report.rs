//! The dialog that shows the report of "Test my GPU".

use egui::{ScrollArea, Ui};

use crate::app::gpu_test::GpuTest;

/// Shows the report so far, and returns whether the user closed it.
pub fn show(ui: &mut Ui, test: &mut GpuTest) -> bool {
    test.collect_lines();
    ui.heading("Test my GPU");
    let height = (ui.ctx().content_rect().height() - 150.0).min(320.0);
    let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    area.auto_shrink(false).stick_to_bottom(true).show(ui, |ui| ui.label(&test.report));
    let buttons = ui.horizontal(|ui| {
        if ui.button("Copy the report").clicked() {
            ui.ctx().copy_text(test.report.clone());
        }
        let is_closed = ui.button("Close").clicked();
        ui.weak(if test.is_finished { "Finished" } else { "Testing…" });
        is_closed
    });
    buttons.inner || super::widgets::is_enter_pressed(ui)
}
