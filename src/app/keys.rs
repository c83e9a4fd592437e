//! The keyboard shortcuts. One table drives the keys, the menus and the help dialog.

use egui::{Event, Key, KeyboardShortcut, Modifiers};

use super::action::{Action, EditAction, FileAction, FilePurpose, RunAction, ViewAction};
use super::editor::Tool;
use super::simulation::Turn::{Anticlockwise, Clockwise, FlipLeftRight, FlipTopBottom};
use super::simulation::{Command, SavedPart, SelectionEdit, UserEdit};
use super::view::Tracking::{AutoFit, Follow};

/// A menu item and its shortcuts.
pub struct Binding {
    pub action: Action,
    pub label: &'static str,
    pub keys: Vec<KeyboardShortcut>,
}

fn bind(action: impl Into<Action>, label: &'static str, keys: &[KeyboardShortcut]) -> Binding {
    Binding { action: action.into(), label, keys: keys.to_vec() }
}

pub fn bindings() -> impl Iterator<Item = Binding> {
    menus().into_iter().flat_map(|(_, groups)| groups).flatten()
}

/// Each menu's title, and its items in groups between separators. The keys are Golly's where
/// possible.
pub fn menus() -> [(&'static str, Vec<Vec<Binding>>); 5] {
    let plain = |key| KeyboardShortcut::new(Modifiers::NONE, key);
    let shift = |key| KeyboardShortcut::new(Modifiers::SHIFT, key);
    let ctrl = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
    let ctrl_shift = |key| KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key);
    let selection_file = FilePurpose::Save { part: SavedPart::Selection, then: None };
    let delete_keys = [plain(Key::Delete), plain(Key::Backspace)];
    let file = vec![
        vec![
            bind(FileAction::NewBoard, "New board…", &[ctrl(Key::N)]),
            bind(FileAction::Choose(FilePurpose::Open), "Open…", &[ctrl(Key::O)]),
            bind(FileAction::OpenClipboard, "Open the clipboard", &[ctrl_shift(Key::O)]),
        ],
        vec![
            bind(FileAction::Save { as_new_file: false, then: None }, "Save", &[ctrl(Key::S)]),
            bind(
                FileAction::Save { as_new_file: true, then: None },
                "Save as…",
                &[ctrl_shift(Key::S)],
            ),
            bind(FileAction::Choose(selection_file), "Save the selection…", &[shift(Key::S)]),
            bind(FileAction::AskForExport, "Export PNG or GIF…", &[ctrl(Key::E)]),
        ],
        vec![bind(
            FileAction::Choose(FilePurpose::RuleFolder),
            "Folder of rule files…",
            &[ctrl(Key::U)],
        )],
        vec![bind(FileAction::Quit, "Quit", &[ctrl(Key::Q)])],
    ];
    let edit = vec![
        vec![
            bind(Command::Undo, "Undo", &[ctrl(Key::Z)]),
            bind(Command::Redo, "Redo", &[ctrl_shift(Key::Z), ctrl(Key::Y)]),
        ],
        vec![
            bind(EditAction::Cut, "Cut", &[ctrl(Key::X)]),
            bind(EditAction::Copy, "Copy", &[ctrl(Key::C)]),
            bind(EditAction::Paste, "Paste", &[ctrl(Key::V)]),
            bind(EditAction::NextPasteMode, "Paste as or, copy or xor", &[plain(Key::M)]),
        ],
        vec![
            bind(EditAction::Use(Tool::Draw), "Draw tool", &[plain(Key::F2)]),
            bind(EditAction::Use(Tool::Select), "Select tool", &[plain(Key::F3)]),
            bind(EditAction::Use(Tool::Pan), "Pan tool", &[plain(Key::F4)]),
            bind(EditAction::Use(Tool::Pick), "Eyedropper", &[plain(Key::F5)]),
            bind(EditAction::Pick, "Take the state under the pointer", &[plain(Key::E)]),
        ],
        vec![
            bind(EditAction::AskForNotes, "Edit the notes…", &[ctrl(Key::I)]),
            bind(UserEdit::Clear, "Clear the board", &[ctrl(Key::Delete)]),
        ],
    ];
    let selection = vec![
        vec![
            bind(EditAction::SelectAll, "Select all", &[ctrl(Key::A)]),
            bind(EditAction::ShrinkSelection, "Shrink to fit", &[plain(Key::S)]),
            bind(EditAction::Confirm, "Put down, or else run", &[plain(Key::Enter)]),
            bind(EditAction::Cancel, "Stop, or cancel", &[plain(Key::Escape)]),
        ],
        vec![
            bind(
                SelectionEdit::Turn(Clockwise),
                "Turn right",
                &[plain(Key::R), plain(Key::Period)],
            ),
            bind(
                SelectionEdit::Turn(Anticlockwise),
                "Turn left",
                &[shift(Key::R), plain(Key::Comma)],
            ),
            bind(SelectionEdit::Turn(FlipLeftRight), "Flip left to right", &[plain(Key::X)]),
            bind(SelectionEdit::Turn(FlipTopBottom), "Flip top to bottom", &[plain(Key::Y)]),
            bind(SelectionEdit::Advance, "Advance by a generation", &[plain(Key::A)]),
        ],
        vec![
            bind(SelectionEdit::Erase, "Clear the selection", &delete_keys),
            bind(SelectionEdit::EraseOutside, "Clear outside", &[shift(Key::Backspace)]),
            bind(EditAction::FillSelection, "Fill the selection at random", &[ctrl(Key::Num5)]),
        ],
    ];
    let control = vec![
        vec![
            bind(Command::RunOrPause, "Run or pause", &[plain(Key::Space)]),
            bind(Command::Step, "Step once", &[plain(Key::Tab), plain(Key::N)]),
            bind(Command::StepBack, "Step back", &[shift(Key::Tab), plain(Key::B)]),
            bind(RunAction::AskForGeneration, "Go to generation…", &[plain(Key::G)]),
            bind(Command::Reset, "Reset to the start", &[ctrl(Key::R)]),
            bind(Command::StartHere, "Make this the start", &[ctrl_shift(Key::R)]),
        ],
        vec![
            bind(RunAction::Faster, "Faster", &[plain(Key::Plus), plain(Key::Equals)]),
            bind(RunAction::Slower, "Slower", &[plain(Key::Minus)]),
            bind(RunAction::LongerSteps, "Double the step", &[plain(Key::PageUp), plain(Key::D)]),
            bind(RunAction::ShorterSteps, "Halve the step", &[plain(Key::PageDown), plain(Key::H)]),
        ],
        vec![
            bind(EditAction::AskForRule, "Change the rule…", &[plain(Key::U)]),
            bind(EditAction::AskForSizeAndEdge, "Change the size or edge…", &[ctrl(Key::B)]),
        ],
        vec![
            bind(RunAction::Identify, "Identify the board or selection", &[plain(Key::I)]),
            bind(RunAction::Census { settles_first: false }, "Count the objects", &[plain(Key::C)]),
        ],
    ];
    let view = vec![
        vec![
            bind(ViewAction::ZoomIn, "Zoom in", &[plain(Key::CloseBracket)]),
            bind(ViewAction::ZoomOut, "Zoom out", &[plain(Key::OpenBracket)]),
            bind(ViewAction::Fit, "Fit the pattern", &[plain(Key::F)]),
            bind(ViewAction::FitBoard, "Fit the whole board", &[shift(Key::F)]),
            bind(ViewAction::ToggleTracking(AutoFit), "Keep the pattern fitted", &[ctrl(Key::F)]),
            bind(ViewAction::ToggleTracking(Follow), "Follow the pattern", &[plain(Key::W)]),
        ],
        vec![
            bind(ViewAction::ToggleGallery, "Gallery", &[shift(Key::L)]),
            bind(ViewAction::ToggleLibrary, "Pattern library", &[plain(Key::L)]),
            bind(RunAction::ToggleNotes, "Name, author and comments", &[shift(Key::I)]),
            bind(ViewAction::ToggleGraph, "Population graph", &[plain(Key::P)]),
        ],
        vec![
            bind(ViewAction::ToggleGrid, "Grid lines", &[shift(Key::G)]),
            bind(ViewAction::ToggleTheme, "Light or dark theme", &[plain(Key::T)]),
            bind(ViewAction::NextTheme, "Next theme", &[shift(Key::T)]),
        ],
        vec![
            bind(ViewAction::Help, "Keys and mouse…", &[plain(Key::Questionmark), plain(Key::F1)]),
            bind(RunAction::TestGpu, "Test my GPU…", &[plain(Key::F8)]),
        ],
    ];
    [("File", file), ("Edit", edit), ("Selection", selection), ("Control", control), ("View", view)]
}

/// The action for a key press or a clipboard event, if it has one.
pub fn action_for(event: &Event) -> Option<Action> {
    match *event {
        Event::Paste(ref text) => Some(EditAction::PasteText(text.clone()).into()),
        Event::Copy => Some(EditAction::Copy.into()),
        Event::Cut => Some(EditAction::Cut.into()),
        Event::Key { key, pressed: true, modifiers, .. }
            if let Some((right, down)) = direction(key) =>
        {
            Some(if modifiers.alt {
                SelectionEdit::Move(right.into(), down.into()).into()
            } else {
                ViewAction::Pan(right, down).into()
            })
        }
        Event::Key { key, pressed: true, modifiers: Modifiers::NONE, .. }
            if let Ok(state) = key.name().parse() =>
        {
            Some(EditAction::DrawIn(state).into())
        }
        Event::Key { key, pressed: true, modifiers, repeat, .. } => {
            let shortcuts = bindings().flat_map(|Binding { action, keys, .. }| {
                keys.into_iter().map(move |keys| (keys, action.clone()))
            });
            // Some keyboard layouts need Shift to type + or ?, so a binding without Shift matches
            // even while Shift is held. If there is also a binding with Shift, that one wins.
            let matching = shortcuts.filter(|(keys, _)| {
                keys.logical_key == key && modifiers.matches_logically(keys.modifiers)
            });
            let (_, action) = matching.max_by_key(|(keys, _)| keys.modifiers.shift)?;
            (!repeat || ![Key::Space, Key::Enter].contains(&key)).then_some(action)
        }
        _ => None,
    }
}

fn direction(key: Key) -> Option<(i8, i8)> {
    match key {
        Key::ArrowLeft => Some((-1, 0)),
        Key::ArrowRight => Some((1, 0)),
        Key::ArrowUp => Some((0, -1)),
        Key::ArrowDown => Some((0, 1)),
        _ => None,
    }
}

impl Binding {
    /// The names of the binding's shortcuts, as menus and the help show them.
    pub fn hints(&self, context: &egui::Context) -> Vec<String> {
        let is_symbol =
            |key: Key| key.symbol_or_name().is_ascii() && key.symbol_or_name().len() == 1;
        let hint = |keys: &KeyboardShortcut| match keys.logical_key {
            Key::Minus => "-".to_owned(),
            key if keys.modifiers.is_none() && is_symbol(key) => key.symbol_or_name().to_owned(),
            _ => context.format_shortcut(keys),
        };
        self.keys.iter().map(hint).collect()
    }
}
