//! The menus, and the buttons that run the board.

use egui::{Button, DragValue, RichText, Slider, Ui};

use crate::app::action::Action;
use crate::app::keys::{self, Binding};
use crate::app::simulation::{Command, Speed, StepSize};
use crate::app::workbench::Workbench;
use crate::words;

const SOUPS: [(u32, &str); 5] = [
    (1024, "A million cells"),
    (4096, "17 million cells"),
    (16_384, "268 million cells"),
    (32_768, "A billion cells"),
    (65_536, "4 billion cells"),
];

impl Workbench {
    pub(in crate::app) fn show_toolbar(&mut self, ui: &mut Ui) {
        ui.add_space(3.0);
        ui.horizontal_wrapped(|ui| {
            ui.visuals_mut().button_frame = false;
            for (title, bindings) in keys::bindings() {
                ui.menu_button(format!(" {title} "), |ui| self.menu(ui, title, bindings));
            }
            ui.menu_button(" Soup ", |ui| {
                for (side, cells) in SOUPS {
                    if ui
                        .add(Button::new(cells).shortcut_text(format!("{side} × {side}")))
                        .clicked()
                    {
                        self.act(Action::Soup { side });
                    }
                }
            });
            ui.visuals_mut().button_frame = true;
            ui.separator();
            self.run_buttons(ui);
            ui.separator();
            self.speed_slider(ui);
            ui.separator();
            self.button(ui, Button::new("Fit"), Action::Fit);
            self.button(
                ui,
                Button::new("Library").selected(self.library.is_some()),
                Action::ToggleLibrary,
            );
            self.button(ui, Button::new("Identify"), Action::Identify);
            self.button(ui, Button::new("Census"), Action::Census { settles_first: false });
            self.button(ui, Button::new("?"), Action::Help);
        });
        ui.add_space(1.0);
    }

    fn menu(&mut self, ui: &mut Ui, title: &str, bindings: Vec<Binding>) {
        for binding in bindings {
            let button =
                Button::new(binding.label).shortcut_text(binding.hints(ui.ctx()).swap_remove(0));
            if ui.add_enabled(self.is_available(&binding.action), button).clicked() {
                self.act(binding.action);
            }
        }
        if title == "Control"
            && ui.checkbox(&mut self.pauses_when_periodic, "Pause when periodic").changed()
        {
            self.send(Command::PauseWhenPeriodic(self.pauses_when_periodic));
        }
    }

    fn run_buttons(&mut self, ui: &mut Ui) {
        let label = if self.status.is_running { "Pause" } else { "Run" };
        let run = Button::new(RichText::new(label).strong())
            .fill(ui.visuals().selection.bg_fill)
            .min_size([60.0, 0.0].into());
        self.button(ui, Button::new("Reset"), Action::Reset);
        self.button(ui, Button::new("Back"), Action::StepBack);
        self.button(ui, run, Action::RunOrPause);
        self.button(ui, Button::new("Step"), Action::Step);
        let mut size = self.step_size;
        let power =
            DragValue::new(&mut size.0).range(0..=StepSize::LARGEST.0).speed(0.1).prefix("2^");
        let hint = format!(
            "Generations in a step: {} (D and H)",
            words::count(self.step_size.generations())
        );
        if ui.add(power).on_hover_text(hint).changed() {
            self.set_step_size(size);
        }
    }

    fn speed_slider(&mut self, ui: &mut Ui) {
        let mut speed = self.speed;
        ui.spacing_mut().slider_width = 110.0;
        if ui
            .add(Slider::new(&mut speed.0, 0..=Speed::FASTEST.0).show_value(false))
            .on_hover_text("Speed (+ and -)")
            .changed()
        {
            self.set_speed(speed);
        }
        ui.add_sized([104.0, ui.spacing().interact_size.y], egui::Label::new(speed.to_string()));
    }

    fn button(&mut self, ui: &mut Ui, button: Button, action: Action) {
        let response = ui.add_enabled(self.is_available(&action), button).on_hover_ui(|ui| {
            let mut bindings = keys::bindings().into_iter().flat_map(|(_, bindings)| bindings);
            if let Some(binding) = bindings.find(|binding| binding.action == action) {
                ui.label(format!("{} ({})", binding.label, binding.hints(ui.ctx()).join(" or ")));
            }
        });
        if response.clicked() {
            self.act(action);
        }
    }
}
