//! Everything that a key, a button or a menu can ask for.

use std::path::PathBuf;

use egui::Theme;

use super::dialogs::Dialog;
use super::editor::Turn;
use super::files::Purpose;
use super::flight::Flight;
use super::panels::CensusPanel;
use super::simulation::{Command, Speed, StepSize, UserEdit};
use super::workbench::Workbench;
use crate::setup::{Setup, Soup};
use crate::{Census, Overrides, Rect, Size};

const RANDOM_FILL_DENSITY: f64 = 0.5;
/// An arrow key moves the view by this share of its size.
const ARROW_PAN: f64 = 0.1;
/// How many cells show round an object that the view has flown to.
const SURROUNDINGS: i64 = 16;

#[derive(Clone, PartialEq)]
pub enum Action {
    NewBoard,
    Soup { side: u32 },
    Open,
    OpenPath(PathBuf),
    Replace(Setup),
    Save,
    ExportPng,
    Quit,

    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    SelectAll,
    Cancel,
    EraseSelection,
    FillSelection,
    ClearBoard,
    Turn(Turn),
    DrawIn(u8),

    RunOrPause,
    Step,
    StepBack,
    Reset,
    GoTo,
    Faster,
    Slower,
    LongerSteps,
    ShorterSteps,
    ChangeRule,
    Identify,
    Census { settles_first: bool },
    CloseCensus,

    FlyTo(Rect),
    ZoomIn,
    ZoomOut,
    Pan(i8, i8),
    Fit,
    FitBoard,
    ToggleLibrary,
    ToggleGraph,
    ToggleTheme,
    Help,
}

impl Workbench {
    /// Does it, unless it would lose drawing that is not saved. Then it asks first.
    pub fn act(&mut self, action: Action) {
        let discards = match action {
            Action::Soup { .. } | Action::OpenPath(_) | Action::Replace(_) | Action::Quit => true,
            Action::Reset | Action::ClearBoard => !self.status.can_undo_everything,
            _ => false,
        };
        if discards && self.has_unsaved_edits() {
            self.dialog = Some(Dialog::Unsaved(action));
        } else {
            self.act_without_asking(action);
        }
    }

    pub fn is_available(&self, action: &Action) -> bool {
        match action {
            Action::Undo => self.status.can_undo,
            Action::Redo => self.status.can_redo,
            Action::Cut | Action::Copy | Action::EraseSelection | Action::FillSelection => {
                self.editor.selection.is_some()
            }
            Action::Turn(_) => self.editor.floating.is_some(),
            Action::StepBack => self.status.generation > 0,
            _ => true,
        }
    }

    pub fn act_without_asking(&mut self, action: Action) {
        let (board, selection) = (self.status.size.rect(), self.editor.selection);
        let middle = self.camera.viewport.map(|length| length / 2.0);
        match action {
            Action::NewBoard => {
                self.dialog = Some(Dialog::new_board(&self.status, self.rule_finder()))
            }
            Action::Soup { side } => {
                let overrides = Overrides {
                    size: Size::new(side, side).ok(),
                    rule: Some(self.status.rule),
                    edge: None,
                };
                let soup = Some(Soup { density: RANDOM_FILL_DENSITY, seed: fastrand::u64(..) });
                self.send(Command::Open {
                    setup: Setup { soup, overrides, ..Setup::default() },
                    run: true,
                });
            }
            Action::Open => self.choose_file(Purpose::Open),
            Action::OpenPath(path) => {
                let setup = Setup {
                    pattern: Some(std::path::absolute(&path).unwrap_or(path)),
                    rules: self.rules.clone(),
                    ..Setup::default()
                };
                self.send(Command::Open { setup, run: false });
            }
            Action::Replace(setup) => self.send(Command::Open { run: setup.soup.is_some(), setup }),
            Action::Save => self.choose_file(Purpose::Save { then: None }),
            Action::ExportPng => self.choose_file(Purpose::Export),
            Action::Quit => self.is_closing = true,

            Action::Undo => self.send(Command::Undo),
            Action::Redo => self.send(Command::Redo),
            Action::Cut | Action::Copy | Action::EraseSelection | Action::FillSelection => {
                match (action, selection) {
                    (_, None) => self.inform("Select something first: hold Shift and drag"),
                    (Action::Cut, Some(area)) => self.send(Command::Copy { area, cut: true }),
                    (Action::Copy, Some(area)) => self.send(Command::Copy { area, cut: false }),
                    (Action::EraseSelection, Some(area)) => {
                        self.send(Command::Edit(UserEdit::Erase(area)))
                    }
                    (_, Some(area)) => self.send(Command::Edit(UserEdit::Fill(
                        area,
                        Soup { density: RANDOM_FILL_DENSITY, seed: fastrand::u64(..) },
                    ))),
                }
            }
            Action::Paste => self.wants_clipboard = true,
            Action::SelectAll => self.editor.selection = self.status.bounds.or(Some(board)),
            Action::Cancel => {
                if self.message.take().is_none() || self.editor.floating.is_some() {
                    self.editor.cancel();
                }
            }
            Action::ClearBoard => self.send(Command::Edit(UserEdit::Clear)),
            Action::Turn(turn) => {
                if let Err(error) = self.editor.turn(turn) {
                    self.complain(error);
                }
            }

            Action::DrawIn(state) if u32::from(state) < self.status.rule.states() => {
                self.editor.state = state
            }
            Action::DrawIn(_) => {}

            Action::RunOrPause => self.send(Command::RunOrPause),
            Action::Step => self.send(Command::Step),
            Action::StepBack => self.send(Command::StepBack),
            Action::Reset => self.send(Command::Reset),
            Action::GoTo => self.dialog = Some(Dialog::GoTo(String::new())),
            Action::Faster => self.set_speed(Speed((self.speed.0 + 1).min(Speed::FASTEST.0))),
            Action::Slower => self.set_speed(Speed(self.speed.0.saturating_sub(1))),
            Action::LongerSteps => {
                self.set_step_size(StepSize((self.step_size.0 + 1).min(StepSize::LARGEST.0)))
            }
            Action::ShorterSteps => {
                self.set_step_size(StepSize(self.step_size.0.saturating_sub(1)))
            }
            Action::ChangeRule => {
                self.dialog = Some(Dialog::rule(&self.status, self.rule_finder()))
            }
            Action::Identify => {
                self.dialog = Some(Dialog::Identify(None));
                self.send(Command::Identify(selection));
            }
            Action::Census { settles_first } => {
                self.census = Some(CensusPanel::Counting);
                self.send(Command::Census(if settles_first { Census::DEFAULT_LIMIT } else { 0 }));
            }
            Action::CloseCensus => {
                self.census = None;
                self.send(Command::StopCounting);
            }

            Action::FlyTo(object) => {
                self.editor.selection = object.intersection(board);
                self.flight = Some(Flight::new(
                    self.camera,
                    object.grown(SURROUNDINGS),
                    self.context.input(|it| it.time),
                ));
            }
            Action::ZoomIn => self.camera.zoom_about(middle, 2.0, board),
            Action::ZoomOut => self.camera.zoom_about(middle, 0.5, board),
            Action::Pan(right, down) => {
                let [width, height] =
                    self.camera.viewport.map(|length| (length * ARROW_PAN).round());
                self.camera.pan([-f64::from(right) * width, -f64::from(down) * height], board);
            }
            Action::Fit => {
                self.pending_fit =
                    Some(self.status.bounds.unwrap_or_else(|| self.status.opening_view()))
            }
            Action::FitBoard => self.pending_fit = Some(board),
            Action::ToggleLibrary => {
                self.library = if self.library.is_some() { None } else { Some(Default::default()) }
            }
            Action::ToggleGraph => self.shows_graph = !self.shows_graph,
            Action::ToggleTheme => self.context.set_theme(if self.context.theme() == Theme::Dark {
                Theme::Light
            } else {
                Theme::Dark
            }),
            Action::Help => self.dialog = Some(Dialog::Help),
        }
        self.context.request_repaint();
    }

    pub fn set_step_size(&mut self, step_size: StepSize) {
        self.step_size = step_size;
        self.send(Command::SetStepSize(step_size));
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        self.send(Command::SetSpeed(speed));
    }
}
