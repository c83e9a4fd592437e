//! The offers to recover unsaved work that earlier windows left.

use egui::{Label, ScrollArea, Ui};

use crate::app::action::{Actions, FileAction};
use crate::app::simulation::{AbandonedCopy, Command, CopySummary};
use crate::platform::clock::SystemTime;

pub fn show(ui: &mut Ui, max_height: f32, copies: &[AbandonedCopy], actions: &mut Actions) {
    ui.set_width(ui.available_width().min(440.0));
    ui.horizontal_wrapped(|ui| {
        ui.label("gpulife was closed with unsaved work");
        actions.button(ui, "Not now", FileAction::PostponeRecovery);
    });
    let list = ScrollArea::vertical().max_height(max_height).min_scrolled_height(max_height);
    list.show(ui, |ui| {
        for AbandonedCopy { folder, summary } in copies {
            ui.horizontal(|ui| {
                actions.button(ui, "Recover it", Command::Recover(folder.clone()));
                actions.button(ui, "Delete it", Command::DeleteRecoveryCopy(folder.clone()));
                let text = summary.as_ref().map_or("From another release".to_owned(), describe);
                ui.add(Label::new(text).truncate());
            });
        }
    });
}

fn describe(CopySummary { name, edits, written }: &CopySummary) -> String {
    let count =
        |number: u64, unit| format!("{number} {unit}{}", if number == 1 { "" } else { "s" });
    let age = match SystemTime::now().duration_since(*written).unwrap_or_default().as_secs() {
        seconds @ ..60 => count(seconds, "second"),
        seconds @ ..3600 => count(seconds / 60, "minute"),
        seconds @ ..86_400 => count(seconds / 3600, "hour"),
        seconds => count(seconds / 86_400, "day"),
    };
    format!("{age} ago: {name}, {}", count(*edits as u64, "edit"))
}
