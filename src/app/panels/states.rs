//! The list of cell states to draw in, which appears under a rule with more than two states, or
//! while the pencil erases.

use egui::{Button, Color32, RichText, ScrollArea, Ui, vec2};

use crate::app::action::{Actions, EditAction};
use crate::app::state::State;
use crate::app::theme;

const MAX_NAME_CHARACTERS: usize = 24;

pub fn show(ui: &mut Ui, max_height: f32, state: &State, actions: &mut Actions) {
    let (rule, palette) = (state.status.rule, state.palette());
    ui.weak("Draw in state")
        .on_hover_text("The keys 0 to 9 choose one too, and E takes the one under the pointer");
    ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
    ui.spacing_mut().button_padding = vec2(4.0, 1.0);
    // Without a minimum, the list could never outgrow its height in the last frame.
    ScrollArea::vertical().max_height(max_height).min_scrolled_height(max_height).show(ui, |ui| {
        for number in (0..=u8::MAX).take(palette.states) {
            let colour = theme::colour(palette.of_state(number));
            let ink = if colour.intensity() < 0.5 { Color32::WHITE } else { Color32::BLACK };
            let swatch = Button::new(RichText::new(number.to_string()).color(ink))
                .fill(colour)
                .stroke(ui.visuals().window_stroke)
                .min_size(vec2(30.0, 0.0));
            let name = format!(
                "{:.MAX_NAME_CHARACTERS$}",
                rule.state_name(number).unwrap_or(format!("state {number}"))
            );
            let row = ui.horizontal(|ui| {
                ui.add(swatch) | ui.selectable_label(number == state.editor.state, name)
            });
            actions.on_click(row.inner, EditAction::DrawIn(number));
        }
    });
}
