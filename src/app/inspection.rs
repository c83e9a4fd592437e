//! What has been found out about the board, for a side panel.

use crate::{Cells, Census, CensusEntry, Identity, Pattern};

pub enum Inspection {
    /// The answer, once there is one.
    Identity(Option<Result<Identity, String>>),
    Census(CensusList),
    Notes,
}

pub enum CensusList {
    Counting,
    Failed(String),
    /// With each entry's cells.
    Counted(Census, Vec<Cells>),
}

impl CensusList {
    pub fn of(answer: Result<Census, String>) -> Self {
        let cells =
            |entry: &CensusEntry| entry.apgcode.parse::<Pattern>().ok()?.cells.at_origin().ok();
        answer.map_or_else(Self::Failed, |census| {
            let thumbnails =
                census.objects.iter().map(|entry| cells(entry).unwrap_or_default()).collect();
            Self::Counted(census, thumbnails)
        })
    }
}
