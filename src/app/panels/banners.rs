//! The small boxes that float over the board: messages, the offer to recover unsaved work, the
//! states to draw in, the progress of long work, and the controls for a paste.

use egui::{Align2, Area, Frame, Id, Label, RichText, Ui};

use crate::app::action::{Actions, EditAction, FileAction, ViewAction};
use crate::app::aiming::Verdict;
use crate::app::editor::Tool;
use crate::app::paste::Paste;
use crate::app::simulation::{Command, PasteMode, SelectionEdit, Turn, UserEdit, WorkProgress};
use crate::app::state::{Message, State};
use crate::app::theme;
use crate::pattern::rule_line::RuleLine;
use crate::platform::clock::Instant;
use crate::platform::numbers;

pub fn show(context: &egui::Context, canvas: egui::Rect, state: &State, actions: &mut Actions) {
    let banner = |id: Id, align: Align2, contents: &mut dyn FnMut(&mut Ui)| {
        let inside = canvas.shrink(10.0);
        Area::new(id).pivot(align).fixed_pos(align.pos_in_rect(&inside)).show(context, |ui| {
            ui.set_max_width(inside.width().clamp(100.0, 720.0));
            Frame::popup(ui.style()).inner_margin(8).show(ui, contents);
        });
    };
    match &state.message {
        Some(Message { expiry: Some(time), .. }) if *time <= Instant::now() => {
            actions.push(ViewAction::DismissMessage)
        }
        Some(message) => banner(Id::unique("message"), Align2::CENTER_TOP, &mut |ui| {
            _ = ui.horizontal(|ui| show_message(ui, message, actions))
        }),
        None if !state.recoverable.is_empty() => {
            banner(Id::unique("recovery"), Align2::CENTER_TOP, &mut |ui| {
                super::recovery::show(ui, canvas.height() / 2.0, &state.recoverable, actions)
            })
        }
        None => {}
    }
    let has_choice = state.status.rule.states() > 2 || state.editor.state == 0;
    if has_choice && matches!(state.editor.tool, Tool::Draw | Tool::Pick) {
        banner(Id::unique("states"), Align2::LEFT_CENTER, &mut |ui| {
            super::states::show(ui, (canvas.height() - 70.0).clamp(40.0, 400.0), state, actions)
        });
    }
    if let Some(WorkProgress { activity, percent, .. }) = state.long_work {
        banner(Id::unique("long work"), Align2::CENTER_CENTER, &mut |ui| {
            ui.horizontal(|ui| {
                actions.button(ui, "Stop", EditAction::Cancel);
                ui.label(format!("{activity}…"));
                percent.map(|percent| ui.label(format!("{percent}%")));
            });
        });
    }
    if let Some(goal) = state.status.target.filter(|_| state.status.is_in_long_replay) {
        banner(Id::unique("replay"), Align2::CENTER_BOTTOM, &mut |ui| {
            ui.horizontal_wrapped(|ui| {
                actions.button(ui, "Stop", Command::Pause);
                let [now, goal] = [state.status.generation, goal].map(numbers::count);
                ui.label(format!("Running the board again: generation {now} of {goal}"));
            });
        });
    }
    if state.status.is_filming {
        banner(Id::unique("film"), Align2::RIGHT_TOP, &mut |ui| {
            ui.horizontal(|ui| {
                ui.label("Making the film…");
                actions.button(ui, "Stop", Command::StopFilming);
            });
        });
    }
    if let Some(paste) = &state.editor.paste {
        banner(Id::unique("paste"), Align2::CENTER_BOTTOM, &mut |ui| {
            show_paste_controls(ui, paste, state, actions)
        });
    }
}

fn show_message(ui: &mut Ui, message: &Message, actions: &mut Actions) {
    let text = RichText::new(&message.text);
    if let Some(expiry) = message.expiry {
        ui.ctx().request_repaint_after(expiry.saturating_duration_since(Instant::now()));
        ui.add(Label::new(text).wrap());
    } else {
        actions.button(ui, "Dismiss", ViewAction::DismissMessage);
        ui.add(Label::new(text.color(ui.visuals().error_fg_color)).wrap());
    }
}

fn show_paste_controls(ui: &mut Ui, paste: &Paste, state: &State, actions: &mut Actions) {
    if let Some(rule) = paste.rule_to_offer(state.status.rule) {
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(ui.visuals().warn_fg_color, format!("This pattern is for {rule}"));
            let switch = UserEdit::Rule(RuleLine { rule, grid: None });
            actions.button(ui, "Switch to its rule", switch);
        });
    }
    match state.aiming.verdict(paste) {
        Some(Verdict::NotLinedUp) => {
            ui.weak("It snaps to a stream that runs the same way as its dashed line");
        }
        Some(Verdict::Works) => {
            ui.colored_label(theme::accent(ui.ctx().theme()), "Lined up with the stream");
        }
        Some(Verdict::Destroyed) => {
            let advice = "This stream would destroy it. Try a slower gun, or Advance an oscillator";
            ui.colored_label(ui.visuals().warn_fg_color, advice);
        }
        None => {}
    }
    if let Some(text) = &paste.scripted_text {
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(ui.visuals().warn_fg_color, "A paste ignores this pattern's script");
            if ui.button("Open it as a pattern").clicked() {
                actions.push(FileAction::OpenText(text.clone()));
            }
        });
    }

    ui.horizontal_wrapped(|ui| {
        ui.label("Click to place, or nudge with Alt+arrows and press Enter");
        for mode in PasteMode::ALL {
            let choice = ui.selectable_label(mode == state.editor.paste_mode, format!("{mode:?}"));
            let choice = choice.on_hover_text("What becomes of the cells beneath (M)");
            actions.on_click(choice, EditAction::PasteAs(mode));
        }
    });
    ui.horizontal_wrapped(|ui| {
        actions.button(ui, "Turn (R)", SelectionEdit::Turn(Turn::Clockwise));
        actions.button(ui, "Flip (X)", SelectionEdit::Turn(Turn::FlipLeftRight));
        actions.button(ui, "Flip (Y)", SelectionEdit::Turn(Turn::FlipTopBottom));
        actions.button(ui, "Advance (A)", SelectionEdit::Advance);
        actions.button(ui, "Cancel (Esc)", EditAction::Cancel);
    });
}
