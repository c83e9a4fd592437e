//! The keyboard. One table serves the keys themselves, the menus' hints and the help.

use egui::{Event, Key, KeyboardShortcut, Modifiers};

use super::action::Action;
use super::editor::Turn;

pub struct Binding {
    pub action: Action,
    pub label: &'static str,
    pub keys: Vec<KeyboardShortcut>,
}

/// By the menu that they belong to. They follow Golly where they can.
pub fn bindings() -> [(&'static str, Vec<Binding>); 4] {
    let plain = |key| KeyboardShortcut::new(Modifiers::NONE, key);
    let shift = |key| KeyboardShortcut::new(Modifiers::SHIFT, key);
    let ctrl = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
    let ctrl_shift = |key| KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key);
    let bind =
        |action, label, keys: &[KeyboardShortcut]| Binding { action, label, keys: keys.to_vec() };
    let file = vec![
        bind(Action::NewBoard, "New board…", &[ctrl(Key::N)]),
        bind(Action::Open, "Open…", &[ctrl(Key::O)]),
        bind(Action::Save, "Save as…", &[ctrl(Key::S)]),
        bind(Action::ExportPng, "Export PNG…", &[ctrl(Key::E)]),
        bind(Action::Quit, "Quit", &[ctrl(Key::Q)]),
    ];
    let edit = vec![
        bind(Action::Undo, "Undo", &[ctrl(Key::Z)]),
        bind(Action::Redo, "Redo", &[ctrl_shift(Key::Z), ctrl(Key::Y)]),
        bind(Action::Cut, "Cut", &[ctrl(Key::X)]),
        bind(Action::Copy, "Copy", &[ctrl(Key::C)]),
        bind(Action::Paste, "Paste", &[ctrl(Key::V)]),
        bind(Action::SelectAll, "Select all", &[ctrl(Key::A)]),
        bind(Action::Cancel, "Drop the paste or selection", &[plain(Key::Escape)]),
        bind(
            Action::EraseSelection,
            "Clear the selection",
            &[plain(Key::Delete), plain(Key::Backspace)],
        ),
        bind(Action::FillSelection, "Fill the selection at random", &[ctrl(Key::Num5)]),
        bind(Action::ClearBoard, "Clear the board", &[ctrl(Key::Delete)]),
        bind(
            Action::Turn(Turn::Clockwise),
            "Turn the paste right",
            &[plain(Key::R), plain(Key::Period)],
        ),
        bind(
            Action::Turn(Turn::Anticlockwise),
            "Turn the paste left",
            &[shift(Key::R), plain(Key::Comma)],
        ),
        bind(Action::Turn(Turn::FlipAcross), "Flip the paste left to right", &[plain(Key::X)]),
        bind(Action::Turn(Turn::FlipDown), "Flip the paste top to bottom", &[plain(Key::Y)]),
    ];
    let control = vec![
        bind(Action::RunOrPause, "Run or pause", &[plain(Key::Space), plain(Key::Enter)]),
        bind(Action::Step, "Step once", &[plain(Key::Tab), plain(Key::N)]),
        bind(Action::StepBack, "Step back", &[shift(Key::Tab), plain(Key::B)]),
        bind(Action::Reset, "Reset to the start", &[ctrl(Key::R)]),
        bind(Action::GoTo, "Go to generation…", &[plain(Key::G)]),
        bind(Action::Faster, "Faster", &[plain(Key::Plus), plain(Key::Equals)]),
        bind(Action::Slower, "Slower", &[plain(Key::Minus)]),
        bind(Action::LongerSteps, "Double the step", &[plain(Key::PageUp), plain(Key::D)]),
        bind(Action::ShorterSteps, "Halve the step", &[plain(Key::PageDown), plain(Key::H)]),
        bind(Action::ChangeRule, "Change the rule…", &[plain(Key::U)]),
        bind(Action::Identify, "Identify the board or selection", &[plain(Key::I)]),
        bind(Action::Census { settles_first: false }, "Count the objects", &[plain(Key::C)]),
    ];
    let view = vec![
        bind(Action::ZoomIn, "Zoom in", &[plain(Key::CloseBracket)]),
        bind(Action::ZoomOut, "Zoom out", &[plain(Key::OpenBracket)]),
        bind(Action::Fit, "Fit the pattern", &[plain(Key::F)]),
        bind(Action::FitBoard, "Fit the whole board", &[shift(Key::F)]),
        bind(Action::ToggleLibrary, "Pattern library", &[plain(Key::L)]),
        bind(Action::ToggleGraph, "Population graph", &[plain(Key::P)]),
        bind(Action::ToggleTheme, "Light or dark theme", &[plain(Key::T)]),
        bind(Action::Help, "Keys and mouse…", &[plain(Key::Questionmark), plain(Key::F1)]),
    ];
    [("File", file), ("Edit", edit), ("Control", control), ("View", view)]
}

pub fn action_for(event: &Event) -> Option<Action> {
    match *event {
        Event::Copy => Some(Action::Copy),
        Event::Cut => Some(Action::Cut),
        Event::Key { key: Key::ArrowLeft, pressed: true, .. } => Some(Action::Pan(-1, 0)),
        Event::Key { key: Key::ArrowRight, pressed: true, .. } => Some(Action::Pan(1, 0)),
        Event::Key { key: Key::ArrowUp, pressed: true, .. } => Some(Action::Pan(0, -1)),
        Event::Key { key: Key::ArrowDown, pressed: true, .. } => Some(Action::Pan(0, 1)),
        Event::Key { key, pressed: true, modifiers: Modifiers::NONE, .. }
            if let Ok(state @ 1..) = key.name().parse() =>
        {
            Some(Action::DrawIn(state))
        }
        Event::Key { key, pressed: true, modifiers, repeat, .. } => {
            let all = bindings().into_iter().flat_map(|(_, bindings)| bindings);
            let shortcuts = all.flat_map(|Binding { action, keys, .. }| {
                keys.into_iter().map(move |keys| (keys, action.clone()))
            });
            // Some layouts need Shift for + or ?, so it counts only where a binding asks for it.
            let matching = shortcuts.filter(|(keys, _)| {
                keys.logical_key == key && modifiers.matches_logically(keys.modifiers)
            });
            let (_, action) = matching.max_by_key(|(keys, _)| keys.modifiers.shift)?;
            (!repeat || action != Action::RunOrPause).then_some(action)
        }
        _ => None,
    }
}

impl Binding {
    /// Its keys, in words.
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
