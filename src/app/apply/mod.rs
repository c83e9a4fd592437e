//! Carries out actions, and takes in the simulation thread's status and events. Nothing else
//! changes the window's state. There is one file for each kind of action.

mod edit;
mod file;
pub mod link;
mod run;
pub mod script;
mod view;

use super::action::{Action, EditAction, FileAction, FilePurpose};
use super::dialogs::Dialog;
use super::editor::{Editor, Tool};
use super::gallery_entry;
use super::inspection::{Analysis, CensusList, Inspection, InspectorTab};
use super::model::Model;
use super::period_map::PeriodMap;
use super::simulation::{Command, Event};
use super::view::View;
use crate::Identity;
use crate::platform::clock::Duration;
use crate::platform::wording;
pub use edit::update_aiming;

/// The progress of long work is shown after this time, and is then updated this often.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

/// Carries out `action`, but first asks the user if it would discard unsaved edits.
pub fn action(model: &mut Model, action: Action) {
    use FileAction::{OpenPath, OpenText, Quit, UsePath, UseTypedPath};
    let discards = match &action {
        Action::File(OpenPath(_) | OpenText(_) | Quit)
        | Action::Send(Command::Open { .. } | Command::Recover(_)) => true,
        Action::File(UsePath(purpose, _) | UseTypedPath(purpose, _)) => {
            *purpose == FilePurpose::Open
        }
        _ => false,
    };
    if discards && model.has_unsaved_edits() {
        model.dialog = Some(Dialog::Unsaved(action));
    } else {
        without_asking(model, action);
    }
    model.context.request_repaint();
}

fn without_asking(model: &mut Model, action: Action) {
    match action {
        Action::File(action) => file::apply(model, action),
        Action::Edit(action) => edit::apply(model, action),
        Action::Run(action) => run::apply(model, action),
        Action::View(action) => view::apply(model, action),
        Action::Send(command) => {
            // If this board cannot be opened, an earlier typed path is not to blame.
            model.pending_path_form.take_if(|_| matches!(command, Command::Open { .. }));
            model.send(command);
        }
        Action::Confirmed(action) => without_asking(model, *action),
    }
}

/// Takes in the simulation thread's latest status and events.
pub fn simulation_updates(model: &mut Model) {
    // The events are read first, so that the status is at least as new as every one of them.
    let events = model.simulation.events();
    let state = &mut model.state;
    let old = std::mem::replace(&mut state.status, model.simulation.status());
    if state.status.size != old.size {
        state.view.fitted = Some(state.status.opening_view());
    }
    if model.simulation.is_up_to_date(&state.status) {
        state.editor.selection = state.status.selection;
    } else {
        model.context.request_repaint_after(PROGRESS_INTERVAL);
    }
    let progress = model.simulation.long_work.progress();
    state.long_work = progress.filter(|it| it.started.elapsed() >= PROGRESS_INTERVAL);
    state.editor.state = state.editor.state.min((state.status.rule.states() - 1) as u8);
    let has_opened = events.iter().any(|it| matches!(it, Event::Opened));
    events.into_iter().for_each(|it| event(model, it));
    if has_opened || model.state.status.script != old.script {
        script::apply(model, &old.script);
    }
}

fn event(model: &mut Model, event: Event) {
    let is_untouched = !model.has_unsaved_edits() && !model.has_saved;
    let state = &mut model.state;
    match event {
        Event::Opened => {
            (model.has_opened, model.has_saved) = (true, false);
            state.status.file.iter().for_each(|file| state.settings.note_file(file));
            let tab = state.inspection.tab.filter(|&tab| tab == InspectorTab::Notes);
            state.inspection = Inspection { tab, ..Inspection::default() };
            state.message = None;
            (state.editor, state.view) = (Editor::default(), View::of(state.status.opening_view()));
            state.shows_gallery &=
                gallery_entry::ALL.iter().any(|it| it.title == state.status.name);
            state.editor.tool = state.initial_tool();
        }
        Event::Saved(path) => {
            model.has_saved = true;
            state.file_changes += 1;
            state.settings.note_file(&path);
            state.show_notice(format!("Saved {}", wording::file(&path)));
            model.after_saving.take().into_iter().for_each(|it| action(model, it));
        }
        Event::PartKept(name) => {
            state.file_changes += 1;
            state.show_notice(format!("Kept {name}. It is in the pattern library (L), under Mine"));
        }
        Event::Picked(picked) => (state.editor.state, state.editor.tool) = (picked, Tool::Draw),
        Event::Copied(text) => model.context.copy_text(text),
        Event::Shared(board) => link::share(model, *board),
        Event::Recoverable(copies) => state.recoverable = copies,
        Event::Parsed(_, _, Some(text)) if is_untouched => {
            action(model, FileAction::OpenText(text).into())
        }
        Event::Parsed(cells, rule, scripted_text) => {
            state.message = None;
            action(model, EditAction::StartPaste(cells, rule, scripted_text).into());
        }
        Event::Identified(answer) => {
            let map = |it: &Identity| PeriodMap::of(it.figures.as_ref()?, &model.context);
            let periods = answer.as_deref().ok().and_then(map);
            state.inspection.identity.update(answer.map(|it| (*it, periods)).into())
        }
        Event::Counting(generations) => {
            state.inspection.census.update(Analysis::InProgress(generations))
        }
        Event::Counted(answer) => state.inspection.census.update(answer.map(CensusList::of).into()),
        Event::Notice(text) => state.show_notice(text),
        Event::Failed(text) => state.show_error(text),
        Event::FileFailed(text) => file::fail(model, text),
    }
}
