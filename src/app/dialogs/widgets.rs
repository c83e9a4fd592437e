//! The fields, buttons and layouts that the dialogs share.

use std::fmt::Display;

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditOutput;
use egui::{Button, ComboBox, Event, Key, ScrollArea, TextEdit, Ui};

use crate::RuleError;
use crate::app::action::{Action, Actions};
use crate::app::state::State;
use crate::pattern::RuleFinder;
use crate::pattern::rule_line::RuleLine;
use crate::rule::names::{NAMED_RULES, NAMED_RULES_OF_OTHER_FAMILIES};

const LABEL_WIDTH: f32 = 56.0;

/// Shows a heading, and a text field whose contents are selected so that typing replaces them.
pub fn heading_and_field(ui: &mut Ui, heading: &str, text: &mut String) {
    ui.heading(heading);
    let mut field = TextEdit::singleline(text).desired_width(f32::INFINITY).show(ui);
    if ui.memory(|memory| memory.focused().is_none()) && !field.response.lost_focus() {
        field.response.request_focus();
        select_whole_text(ui, &mut field, text);
    }
}

pub fn select_whole_text(ui: &Ui, field: &mut TextEditOutput, text: &str) {
    let whole_text = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    field.state.cursor.set_char_range(Some(whole_text));
    field.state.clone().store(ui.ctx(), field.response.id);
}

/// The text of a rule that the user is typing. It is parsed only when it changes, because reading a
/// rule file can be slow.
pub struct RuleField {
    pub text: String,
    finder: RuleFinder,
    /// The text that was last parsed, and the result.
    last: Option<(String, Result<RuleLine, RuleError>)>,
}

impl RuleField {
    pub fn new(state: &State) -> Self {
        Self { text: state.status.rule.to_string(), finder: state.rule_finder(), last: None }
    }

    pub fn line(&mut self) -> Result<RuleLine, RuleError> {
        self.last.take_if(|(text, _)| *text != self.text);
        let read = || (self.text.clone(), RuleLine::parse_user_input(&self.text, &self.finder));
        self.last.get_or_insert_with(read).1.clone()
    }
}

/// Shows a menu of well-known rules. Choosing one puts it in `text`.
pub fn rule_menu(ui: &mut Ui, text: &mut String) {
    let menu = ComboBox::from_id_salt("named rules").selected_text("Well-known rules");
    menu.height(400.0).show_ui(ui, |ui| {
        for (name, spelling) in NAMED_RULES.into_iter().chain(NAMED_RULES_OF_OTHER_FAMILIES) {
            ui.selectable_value(text, spelling.to_owned(), name);
        }
    });
}

/// Whether Enter was pressed in this frame. Key repeats do not count, because the key may still be
/// held from the previous dialog. Shift+Enter does not count, because it starts a new line.
pub fn is_enter_pressed(ui: &Ui) -> bool {
    let is_enter = |event: &Event| matches!(event, Event::Key { key: Key::Enter, pressed: true, repeat: false, modifiers, .. } if !modifiers.shift);
    ui.input(|input| input.events.iter().any(is_enter))
}

/// Shows a row of buttons, each with a label and the action that it asks for, if any. Enter chooses
/// the first button. Returns whether a button was chosen.
pub fn choices(ui: &mut Ui, choices: &[(&str, Option<Action>)], actions: &mut Actions) -> bool {
    ui.add_space(6.0);
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        for (index, (label, _)) in choices.iter().enumerate() {
            if ui.add(Button::new(*label).selected(index == 0)).clicked() {
                clicked = Some(index);
            }
        }
    });
    let chosen = clicked.or(is_enter_pressed(ui).then_some(0));
    actions.0.extend(chosen.and_then(|index| choices[index].1.clone()));
    chosen.is_some()
}

/// Shows a button labelled `verb` and a Cancel button, and returns whether the dialog should close.
/// Confirming asks for the `entered` action. If `entered` is an error, the error is shown and the
/// first button is disabled.
pub fn confirm_or_cancel(
    ui: &mut Ui,
    verb: &str,
    entered: Result<impl Into<Action>, impl Display>,
    actions: &mut Actions,
) -> bool {
    show_confirm_and_cancel(ui, verb, entered.map(Into::into).map_err(|it| it.to_string()), actions)
}

/// The body of `confirm_or_cancel`. It is not generic, so that it is compiled only once.
fn show_confirm_and_cancel(
    ui: &mut Ui,
    verb: &str,
    entered: Result<Action, String>,
    actions: &mut Actions,
) -> bool {
    if let Err(reason) = &entered {
        ui.colored_label(ui.visuals().warn_fg_color, reason);
    }
    ui.add_space(6.0);
    let buttons = ui.horizontal(|ui| {
        let confirm = Button::new(verb).fill(ui.visuals().selection.bg_fill);
        (ui.add_enabled(entered.is_ok(), confirm).clicked(), ui.button("Cancel").clicked())
    });
    let (is_clicked, is_cancelled) = buttons.inner;
    let is_confirmed = is_clicked || is_enter_pressed(ui);
    match entered {
        Ok(action) if is_confirmed && !is_cancelled => {
            actions.push(action);
            true
        }
        _ => is_cancelled,
    }
}

/// Shows a heading and labelled rows, which `rows` adds with [`row`]. In a small window, a row's
/// controls wrap and the rows scroll.
pub fn form(ui: &mut Ui, heading: &str, rows: &mut dyn FnMut(&mut Ui)) {
    ui.heading(heading);
    let room = ui.ctx().content_rect().height() - 160.0;
    ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 23.0;
        rows(ui)
    });
}

pub fn row(ui: &mut Ui, label: &str, contents: &mut dyn FnMut(&mut Ui)) {
    ui.horizontal_top(|ui| {
        ui.horizontal(|ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.label(label);
        });
        ui.vertical(|ui| ui.horizontal_wrapped(contents));
    });
}
