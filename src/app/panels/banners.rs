//! What floats over the board: messages, and the controls for a paste.

use std::time::Instant;

use egui::{Align2, Area, Frame, Id, Label, RichText, Ui};

use crate::app::action::Action;
use crate::app::editor::Turn;
use crate::app::workbench::Workbench;

impl Workbench {
    pub(in crate::app) fn show_banners(&mut self, canvas: egui::Rect) {
        self.message
            .take_if(|message| message.expiry.is_some_and(|expiry| expiry <= Instant::now()));
        let context = self.context.clone();
        let banner = |id: Id, align: Align2, contents: &mut dyn FnMut(&mut Ui)| {
            let inside = canvas.shrink(10.0);
            Area::new(id).pivot(align).fixed_pos(align.pos_in_rect(&inside)).show(&context, |ui| {
                ui.set_max_width(inside.width().clamp(100.0, 720.0));
                Frame::popup(ui.style()).inner_margin(8).show(ui, |ui| ui.horizontal(contents));
            });
        };
        if self.message.is_some() {
            banner(Id::unique("message"), Align2::CENTER_TOP, &mut |ui| self.show_message(ui));
        }
        if self.editor.floating.is_some() {
            banner(Id::unique("paste"), Align2::CENTER_BOTTOM, &mut |ui| {
                self.show_paste_controls(ui)
            });
        }
    }

    fn show_message(&mut self, ui: &mut Ui) {
        let Some(message) = &self.message else { return };
        let text = RichText::new(&message.text);
        if let Some(expiry) = message.expiry {
            ui.ctx().request_repaint_after(expiry.saturating_duration_since(Instant::now()));
            ui.add(Label::new(text).wrap());
        } else {
            let is_dismissed = ui.button("Dismiss").clicked();
            ui.add(Label::new(text.color(ui.visuals().error_fg_color)).wrap());
            self.message.take_if(|_| is_dismissed);
        }
    }

    fn show_paste_controls(&mut self, ui: &mut Ui) {
        ui.label("Click to place, Shift+click for more");
        for (label, action) in [
            ("Turn (R)", Action::Turn(Turn::Clockwise)),
            ("Flip (X)", Action::Turn(Turn::FlipAcross)),
            ("Flip (Y)", Action::Turn(Turn::FlipDown)),
            ("Cancel (Esc)", Action::Cancel),
        ] {
            if ui.button(label).clicked() {
                self.act(action);
            }
        }
    }
}
