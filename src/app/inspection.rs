//! What has been found out about the board, for a side panel.

use super::period_map::PeriodMap;
use crate::{Cells, Census, CensusEntry, Error, Identity, Pattern, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InspectorTab {
    Identity,
    Objects,
    Notes,
}

/// Each page keeps its answer while another is shown.
#[derive(Default)]
pub struct Inspection {
    /// `None` while the panel is closed.
    pub tab: Option<InspectorTab>,
    pub identity: Analysis<(Identity, Option<PeriodMap>)>,
    pub census: Analysis<CensusList>,
    pub lists_rarest_first: bool,
}

#[derive(Default)]
pub enum Analysis<T> {
    #[default]
    NotStarted,
    /// The work has run for this many generations, as far as is known.
    InProgress(u64),
    Failed(Error),
    Found(T),
}

impl<T> Analysis<T> {
    /// Takes `latest`, unless the question has been given up meanwhile.
    pub fn update(&mut self, latest: Self) {
        if let Self::InProgress(_) = self {
            *self = latest;
        }
    }
}

impl<T> From<Result<T>> for Analysis<T> {
    fn from(outcome: Result<T>) -> Self {
        outcome.map_or_else(Self::Failed, Self::Found)
    }
}

pub struct CensusList {
    pub census: Census,
    /// The cells of each entry.
    pub thumbnails: Vec<Cells>,
    /// The entry that was clicked last, and which of its examples is shown.
    pub visited: Option<(usize, usize)>,
}

impl CensusList {
    pub fn of(census: Census) -> Self {
        let cells =
            |entry: &CensusEntry| entry.apgcode.parse::<Pattern>().ok()?.cells.at_origin().ok();
        let thumbnails = census.objects.iter().map(|it| cells(it).unwrap_or_default()).collect();
        Self { census, thumbnails, visited: None }
    }
}
