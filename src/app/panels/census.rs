//! The board's objects, commonest first. A click goes to one of them.

use egui::{ScrollArea, Ui};

use super::pattern_row;
use crate::app::action::Action;
use crate::app::workbench::Workbench;
use crate::{Cells, Census, CensusEntry, Pattern, Rule, words};

pub enum CensusPanel {
    Counting,
    Failed(String),
    /// With each entry's cells.
    Counted(Census, Vec<Cells>),
}

impl CensusPanel {
    pub fn of(answer: Result<Census, String>) -> Self {
        let cells =
            |entry: &CensusEntry| entry.apgcode.parse::<Pattern>().ok()?.cells.at_origin().ok();
        answer.map_or_else(Self::Failed, |census| {
            let thumbnails =
                census.objects.iter().map(|entry| cells(entry).unwrap_or_default()).collect();
            Self::Counted(census, thumbnails)
        })
    }

    /// Returns what the user asked for.
    fn show(&self, ui: &mut Ui, rule: Rule) -> Option<Action> {
        let mut action = None;
        let mut offer = |ui: &mut Ui, label: &str, offered: Action| {
            action = ui.button(label).clicked().then_some(offered).or(action.take());
        };
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.heading("Census");
            offer(ui, "Close", Action::CloseCensus);
        });
        let (census, thumbnails) = match self {
            Self::Counted(census, thumbnails) => (census, thumbnails),
            Self::Counting => {
                ui.label("Counting…");
                return action;
            }
            Self::Failed(error) => {
                ui.colored_label(ui.visuals().error_fg_color, error);
                return action;
            }
        };
        let objects = words::count(census.objects.iter().map(|entry| entry.count).sum());
        ui.label(format!("{objects} objects at generation {}", words::count(census.generation)));
        ui.horizontal_wrapped(|ui| {
            offer(ui, "Count again", Action::Census { settles_first: false });
            if census.is_settled {
                ui.weak("It has settled");
            } else {
                offer(ui, "Settle and count", Action::Census { settles_first: true });
            }
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.add_space(4.0);
        let list = ScrollArea::vertical().auto_shrink(false);
        list.show_rows(ui, pattern_row::HEIGHT, thumbnails.len(), |ui, rows| {
            for (entry, cells) in census.objects[rows.clone()].iter().zip(&thumbnails[rows]) {
                let title = format!(
                    "{} × {}",
                    words::count(entry.count),
                    entry.name.unwrap_or(&entry.apgcode)
                );
                if pattern_row::show(ui, cells, rule, &title, &entry.apgcode).clicked() {
                    action = Some(Action::FlyTo(entry.example));
                }
            }
        });
        action
    }
}

impl Workbench {
    pub(in crate::app) fn show_census(&mut self, ui: &mut Ui) {
        let action = self.census.as_ref().and_then(|panel| panel.show(ui, self.status.rule));
        action.into_iter().for_each(|action| self.act(action));
    }
}
