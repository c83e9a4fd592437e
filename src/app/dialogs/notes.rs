//! The dialog that edits a pattern's name, author and comments.

use egui::{Key, KeyboardShortcut, Modifiers, ScrollArea, TextEdit, Ui};

use super::widgets::heading_and_field;
use crate::Notes;

pub struct NotesForm {
    name: String,
    author: String,
    comments: String,
}

impl NotesForm {
    pub fn new(notes: &Notes) -> Self {
        let [name, author] = [&notes.name, &notes.author].map(|it| it.clone().unwrap_or_default());
        Self { name, author, comments: notes.comments.join("\n") }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Notes {
        heading_and_field(ui, "The pattern's name", &mut self.name);
        ui.add(
            TextEdit::singleline(&mut self.author).hint_text("Author").desired_width(f32::INFINITY),
        );
        let new_line = KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter);
        let comments = TextEdit::multiline(&mut self.comments)
            .return_key(new_line)
            .hint_text("Comments. Shift+Enter starts a new line");
        ScrollArea::vertical()
            .max_height((ui.ctx().content_rect().height() - 200.0).clamp(60.0, 200.0))
            .show(ui, |ui| ui.add(comments.desired_width(f32::INFINITY)));
        let [name, author] = [&self.name, &self.author]
            .map(|it| Some(it.trim().to_owned()).filter(|it| !it.is_empty()));
        Notes { name, author, comments: self.comments.lines().map(str::to_owned).collect() }
    }
}
