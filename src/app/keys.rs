//! The keyboard shortcuts. One table drives the keys, the menus and the help dialog.

use egui::{Event, Key, KeyboardShortcut, Modifiers};

use super::action::{Action, EditAction, FileAction, FilePurpose, RunAction, ViewAction};
use super::editor::Tool;
use super::simulation::Turn::{Anticlockwise, Clockwise, FlipLeftRight, FlipTopBottom};
use super::simulation::{Command, RuleChoice, SavedPart, SelectionEdit, UserEdit};
use super::state::Host;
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

type Menus = [(&'static str, Vec<Vec<Binding>>); 5];

pub fn bindings(host: Host) -> impl Iterator<Item = Binding> {
    let open_in_full =
        bind(Command::Share, "Open in full", &[KeyboardShortcut::new(Modifiers::NONE, Key::O)]);
    let in_menus = menus(host).into_iter().flat_map(|(_, groups)| groups).flatten();
    in_menus.chain((host == Host::Viewer).then_some(open_in_full))
}

/// Each menu's title, and its items in groups between separators. In a browser, the items lack the
/// browser's own keys, and an item that is left with no key is dropped.
pub fn menus(host: Host) -> Menus {
    let mut menus = desktop_menus();
    for (_, groups) in menus.iter_mut().filter(|_| host != Host::Desktop) {
        for Binding { action, keys, .. } in groups.iter_mut().flatten() {
            keys.retain(|keys| !is_for_browser(keys, host));
            keys.retain(|_| host == Host::Page || is_for_viewer(action));
        }
        groups.iter_mut().for_each(|group| group.retain(|it| !it.keys.is_empty()));
        groups.retain(|group| !group.is_empty());
    }
    menus
}

/// Whether a browser uses this shortcut for something that a page should not take away, such as
/// reloading. An embedded viewer also lets Tab move on to the rest of the page.
fn is_for_browser(keys: &KeyboardShortcut, host: Host) -> bool {
    match keys.logical_key {
        Key::F5 => true,
        Key::N | Key::Q | Key::R | Key::Num5 => keys.modifiers.command,
        Key::Tab => host == Host::Viewer,
        _ => false,
    }
}

/// Whether an embedded viewer has this action.
fn is_for_viewer(action: &Action) -> bool {
    use ViewAction::{Fit, Pan, ZoomIn, ZoomOut};
    matches!(
        action,
        Action::Send(
            Command::RunOrPause
                | Command::Step
                | Command::StepBack
                | Command::Reset
                | Command::Share
        ) | Action::Run(RunAction::Faster | RunAction::Slower)
            | Action::View(Fit | Pan(..) | ZoomIn | ZoomOut)
    )
}

/// The keys are Golly's where possible.
fn desktop_menus() -> Menus {
    let plain = |key| KeyboardShortcut::new(Modifiers::NONE, key);
    let shift = |key| KeyboardShortcut::new(Modifiers::SHIFT, key);
    let ctrl = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
    let ctrl_shift = |key| KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key);
    let selection_file = FilePurpose::Save { part: SavedPart::Selection, then: None };
    let delete_keys = [plain(Key::Delete), plain(Key::Backspace)];
    let file = vec![
        vec![
            bind(FileAction::NewBoard, "New board…", &[ctrl(Key::N), shift(Key::N)]),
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
            bind(FileAction::AskForExport, "Export a picture or a film…", &[ctrl(Key::E)]),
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
            bind(
                Command::VisitChange { is_later: false },
                "Go to the edit before",
                &[plain(Key::J)],
            ),
            bind(Command::VisitChange { is_later: true }, "Go to the edit after", &[shift(Key::J)]),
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
            bind(EditAction::Use(Tool::Pick), "Eyedropper", &[plain(Key::F5), shift(Key::E)]),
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
            bind(
                EditAction::FillSelection,
                "Fill the selection at random",
                &[ctrl(Key::Num5), shift(Key::A)],
            ),
        ],
        vec![bind(EditAction::AskForPartName, "Keep as a part…", &[plain(Key::K)])],
    ];
    let control = vec![
        vec![
            bind(Command::RunOrPause, "Run or pause", &[plain(Key::Space)]),
            bind(Command::Step, "Step once", &[plain(Key::Tab), plain(Key::N)]),
            bind(Command::StepBack, "Step back", &[shift(Key::Tab), plain(Key::B)]),
            bind(RunAction::AskForGeneration, "Go to generation…", &[plain(Key::G)]),
            bind(EditAction::AskForGenerationNumber, "Set the generation…", &[ctrl_shift(Key::G)]),
            bind(Command::Reset, "Reset to the start", &[ctrl(Key::R), plain(Key::Home)]),
            bind(
                Command::StartHere,
                "Make this the start",
                &[ctrl_shift(Key::R), shift(Key::Home)],
            ),
        ],
        vec![
            bind(RunAction::Faster, "Faster", &[plain(Key::Plus), plain(Key::Equals)]),
            bind(RunAction::Slower, "Slower", &[plain(Key::Minus)]),
            bind(RunAction::LongerSteps, "Double the step", &[plain(Key::PageUp), plain(Key::D)]),
            bind(RunAction::ShorterSteps, "Halve the step", &[plain(Key::PageDown), plain(Key::H)]),
        ],
        vec![
            bind(EditAction::AskForRule, "Change the rule…", &[plain(Key::U)]),
            bind(
                Command::TryRule(RuleChoice::Random),
                "Soup with a random rule",
                &[plain(Key::F9)],
            ),
            bind(
                Command::TryRule(RuleChoice::Mutation),
                "Soup with a similar rule",
                &[shift(Key::F9)],
            ),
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
            bind(ViewAction::AskForCell, "Go to x, y…", &[ctrl(Key::G)]),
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
pub fn action_for(event: &Event, host: Host) -> Option<Action> {
    let action: Option<Action> = match *event {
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
            let shortcuts = bindings(host).flat_map(|Binding { action, keys, .. }| {
                keys.into_iter().map(move |keys| (keys, action.clone()))
            });
            // Some keyboard layouts need Shift to type + or ?, so a binding without Shift matches
            // even while Shift is held. If there is also a binding with Shift, that one wins.
            let matching = shortcuts.filter(|(keys, _)| {
                keys.logical_key == key && modifiers.matches_logically(keys.modifiers)
            });
            let (keys, action) = matching.max_by_key(|(keys, _)| keys.modifiers.shift)?;
            // A browser has its own uses for the likes of Ctrl+Shift+I and Alt+D.
            let has_extra_modifier = modifiers.command && modifiers.shift != keys.modifiers.shift
                || modifiers.alt && (Key::A..=Key::Z).contains(&key);
            if host != Host::Desktop && has_extra_modifier {
                return None;
            }
            (!repeat || ![Key::Space, Key::Enter].contains(&key)).then_some(action)
        }
        _ => None,
    };
    action.filter(|action| host != Host::Viewer || is_for_viewer(action))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn action(host: Host, modifiers: Modifiers, key: Key) -> Option<Action> {
        action_for(
            &Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers },
            host,
        )
    }

    #[test]
    fn a_page_leaves_the_browsers_keys_alone_and_has_a_key_for_all_but_quit() {
        let (none, ctrl) = (Modifiers::NONE, Modifiers::COMMAND);
        let ctrl_shift = ctrl | Modifiers::SHIFT;
        for (modifiers, key) in [
            (none, Key::F5),
            (ctrl, Key::R),
            (ctrl, Key::Q),
            (ctrl_shift, Key::R),
            (ctrl_shift, Key::I),
            (ctrl_shift, Key::Delete),
            (Modifiers::ALT, Key::D),
        ] {
            assert!(action(Host::Desktop, modifiers, key).is_some(), "{key:?}");
            assert!(action(Host::Page, modifiers, key).is_none(), "{key:?}");
        }
        assert_eq!(bindings(Host::Page).count(), bindings(Host::Desktop).count() - 1);
    }

    #[test]
    fn a_viewer_takes_no_key_that_edits_and_lets_tab_pass() {
        for key in [Key::Tab, Key::Delete, Key::Num1, Key::U, Key::PageDown] {
            assert!(action(Host::Viewer, Modifiers::NONE, key).is_none(), "{key:?}");
        }
        assert!(action(Host::Viewer, Modifiers::NONE, Key::F) == Some(ViewAction::Fit.into()));
    }
}
