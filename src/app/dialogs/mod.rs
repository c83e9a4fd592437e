//! The modal dialogs.

mod help;
mod new_board;
mod widgets;

use std::path::{Path, PathBuf};

use egui::{Frame, Id, Modal, RichText, Ui};

use super::action::Action;
use super::files::Purpose;
use super::simulation::{Command, Status, UserEdit};
use super::workbench::Workbench;
use crate::pattern::RuleFinder;
use crate::{Identity, words};
use new_board::NewBoard;
use widgets::{RuleField, ask, confirm_or_cancel, rule_menu};

pub enum Dialog {
    NewBoard(NewBoard),
    Rule(RuleField),
    GoTo(String),
    /// For desktops that have no file dialog.
    Path(String, Purpose),
    /// The typed path is that of another file.
    Replace(PathBuf, Purpose),
    /// The action would discard drawing.
    Unsaved(Action),
    /// The answer, once there is one.
    Identify(Option<Result<Identity, String>>),
    Help,
}

impl Dialog {
    pub fn new_board(status: &Status, finder: RuleFinder) -> Self {
        Self::NewBoard(NewBoard::like(status, finder))
    }

    pub fn rule(status: &Status, finder: RuleFinder) -> Self {
        Self::Rule(RuleField::new(status.rule, finder))
    }
}

impl Workbench {
    pub(super) fn show_dialog(&mut self) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let context = self.context.clone();
        let frame = Frame::window(&context.global_style());
        let modal = Modal::new(Id::unique(std::mem::discriminant(&dialog)))
            .frame(frame)
            .show(&context, |ui| self.show_contents(ui, &mut dialog));
        let is_done = modal.inner || modal.should_close();
        if is_done && matches!(dialog, Dialog::Identify(None)) {
            self.send(Command::StopIdentifying);
        }
        if is_done {
            context.request_repaint();
        } else {
            self.dialog.get_or_insert(dialog);
        }
    }

    /// Returns whether the dialog is done.
    fn show_contents(&mut self, ui: &mut Ui, dialog: &mut Dialog) -> bool {
        ui.set_max_width(380.0);
        match dialog {
            Dialog::NewBoard(form) => {
                form.show(ui, &self.engine).conclude(|setup| self.act(Action::Replace(setup)))
            }
            Dialog::Rule(field) => {
                ask(ui, "Change the rule", &mut field.text);
                rule_menu(ui, &mut field.text);
                confirm_or_cancel(ui, "Change", field.line())
                    .conclude(|rule| self.send(Command::Edit(UserEdit::Rule(rule))))
            }
            Dialog::GoTo(text) => {
                ask(ui, "Go to generation", text);
                let generation = parse_generation(text, self.status.generation)
                    .ok_or("A generation such as 1000 or 1e6, or +100 or -100 from here");
                confirm_or_cancel(ui, "Go", generation)
                    .conclude(|generation| self.send(Command::GoTo(generation)))
            }
            Dialog::Path(text, purpose) => {
                let opens = matches!(purpose, Purpose::Open);
                ask(ui, if opens { "Open a file" } else { "Save to a file" }, text);
                let path = match text.trim() {
                    "" => Err("The file's path"),
                    path => Ok(PathBuf::from(path)),
                };
                confirm_or_cancel(ui, if opens { "Open" } else { "Save" }, path)
                    .conclude(|path| self.use_typed_path(purpose.clone(), path))
            }
            Dialog::Replace(path, purpose) => self.show_replace(ui, path, purpose),
            Dialog::Unsaved(action) => self.show_unsaved(ui, action),
            Dialog::Identify(answer) => show_identity(ui, answer.as_ref()),
            Dialog::Help => help::show(ui),
        }
    }

    /// Enter does not answer it, because that key may still be down from the dialog before.
    fn show_replace(&mut self, ui: &mut Ui, path: &Path, purpose: &Purpose) -> bool {
        ui.heading("Replace the file?");
        ui.label(format!("{} already exists.", path.display()));
        ui.add_space(6.0);
        let [replace, cancel] =
            ui.horizontal(|ui| ["Replace", "Cancel"].map(|label| ui.button(label).clicked())).inner;
        if replace {
            self.use_file(purpose.clone(), path.to_owned());
        } else if cancel {
            self.dialog = Some(Dialog::Path(path.display().to_string(), purpose.clone()));
        }
        replace || cancel
    }

    fn show_unsaved(&mut self, ui: &mut Ui, action: &Action) -> bool {
        ui.heading("Save your drawing?");
        ui.label("The board has edits that are not saved.");
        ui.add_space(6.0);
        let [save, discard, cancel] = ui
            .horizontal(|ui| ["Save…", "Discard", "Cancel"].map(|label| ui.button(label).clicked()))
            .inner;
        if save {
            self.choose_file(Purpose::Save { then: Some(action.clone()) });
        } else if discard {
            self.act_without_asking(action.clone());
        }
        save || discard || cancel
    }
}

fn show_identity(ui: &mut Ui, answer: Option<&Result<Identity, String>>) -> bool {
    ui.heading("Identify");
    match answer {
        None => _ = ui.label("Looking for a repeat…"),
        Some(Err(error)) => _ = ui.colored_label(ui.visuals().error_fg_color, error),
        Some(Ok(identity)) => {
            let sentence =
                identity.name.map_or(identity.to_string(), |name| format!("{name}: {identity}"));
            ui.strong(sentence[..1].to_uppercase() + &sentence[1..]);
            if let Some(code) = &identity.apgcode {
                ui.add(egui::Label::new(RichText::new(code).monospace()).truncate());
                if ui.button("Copy the apgcode").clicked() {
                    ui.ctx().copy_text(code.clone());
                }
            }
        }
    }
    ui.add_space(6.0);
    ui.button(if answer.is_some() { "Close" } else { "Cancel" }).clicked()
}

fn parse_generation(text: &str, current: u64) -> Option<u64> {
    let (text, count) = (text.trim(), |text| words::parse_count(text).ok());
    match (text.strip_prefix('+'), text.strip_prefix('-')) {
        (Some(ahead), _) => current.checked_add(count(ahead)?),
        (_, Some(back)) => current.checked_sub(count(back)?),
        _ => count(text),
    }
}
