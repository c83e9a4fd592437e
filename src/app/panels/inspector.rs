//! The side panel that tells about the pattern.

use egui::{Align, Label, Layout, RichText, Ui};

use super::census;
use crate::Identity;
use crate::app::action::{Actions, RunAction};
use crate::app::inspection::Inspection;
use crate::app::state::State;

pub fn show(ui: &mut Ui, inspection: &Inspection, state: &State, actions: &mut Actions) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.heading(match inspection {
            Inspection::Identity(_) => "Identity",
            Inspection::Census(_) => "Objects",
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            actions.offer(ui, "Close", RunAction::CloseInspection)
        });
    });
    match inspection {
        Inspection::Identity(None) => _ = ui.label("Looking for a repeat…"),
        Inspection::Identity(Some(Err(error))) => {
            _ = ui.colored_label(ui.visuals().error_fg_color, error)
        }
        Inspection::Identity(Some(Ok(identity))) => show_identity(ui, identity),
        Inspection::Census(list) => census::show(ui, list, state.palette(), actions),
    }
}

fn show_identity(ui: &mut Ui, identity: &Identity) {
    let capitalised = |text: &str| text[..1].to_uppercase() + &text[1..];
    if let Some(name) = identity.name {
        ui.label(RichText::new(capitalised(name)).strong().size(16.0));
    }
    ui.label(capitalised(&identity.to_string()));
    if let Some(code) = &identity.apgcode {
        ui.add(Label::new(RichText::new(code).monospace()).truncate());
        if ui.button("Copy the apgcode").clicked() {
            ui.ctx().copy_text(code.clone());
        }
    }
}
