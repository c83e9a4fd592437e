//! The states to draw in, under a rule with more than two.

use egui::{Button, Color32, RichText, ScrollArea, Stroke, Ui, vec2};

use crate::app::action::{Actions, EditAction};
use crate::app::state::State;
use crate::app::theme;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        ui.weak("Draw in state").on_hover_text("The keys 1 to 9 choose one too");
        ScrollArea::horizontal().show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (number, colour) in (0..=u8::MAX).zip(state.status.rule.colours()).skip(1) {
                let colour = theme::colour(colour);
                let ink = if colour.intensity() < 0.5 { Color32::WHITE } else { Color32::BLACK };
                // Every swatch has a border, so that choosing one does not move the board.
                let is_chosen = number == state.editor.state;
                let border =
                    if is_chosen { theme::accent(ui.ctx().theme()) } else { Color32::TRANSPARENT };
                let swatch = Button::new(RichText::new(number.to_string()).color(ink))
                    .fill(colour)
                    .stroke(Stroke::new(3.0, border))
                    .min_size(vec2(34.0, 0.0));
                if ui.add(swatch).clicked() {
                    actions.push(EditAction::DrawIn(number));
                }
            }
        });
    });
    ui.add_space(1.0);
}
