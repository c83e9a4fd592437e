//! The state of the inspector, the side panel that shows the pattern's identity, census and notes.

use super::period_map::PeriodMap;
use crate::{Cells, Census, CensusEntry, Error, Identity, Pattern, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InspectorTab {
    Identity,
    Objects,
    Notes,
}

/// Each tab keeps its result while another tab is shown.
#[derive(Default)]
pub struct Inspection {
    /// The tab that is shown, or `None` while the panel is closed.
    pub tab: Option<InspectorTab>,
    pub identity: Analysis<(Identity, Option<PeriodMap>)>,
    pub census: Analysis<CensusList>,
    pub lists_rarest_first: bool,
}

/// The progress or the result of Identify or a census.
#[derive(Default)]
pub enum Analysis<T> {
    #[default]
    NotStarted,
    /// The analysis has run for this many generations, or 0 if it has not reported its progress.
    InProgress(u64),
    Failed(Error),
    Found(T),
}

impl<T> Analysis<T> {
    /// Stores the `latest` progress or result. A result that arrives after the analysis was
    /// cancelled is ignored.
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
    /// The cells of each object in the census, in the same order.
    pub thumbnails: Vec<Cells>,
    /// The index of the object that the user clicked last, and of its example that is in view.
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
