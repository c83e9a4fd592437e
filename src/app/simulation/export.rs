//! What the user asks for in the Export dialog.

use std::sync::Arc;

use crate::render::PictureStyle;
use crate::render::film::{FilmFormat, FilmPlan};
use crate::render::flight::Flight;

#[derive(Clone, Default, PartialEq)]
pub struct Export {
    pub style: PictureStyle,
    /// A film's format, or `None` for a still PNG.
    pub format: Option<FilmFormat>,
    /// A film's length.
    pub generations: u64,
    /// Where the camera starts and ends, if it flies. The waypoints' generations do not matter.
    pub flight: Option<Flight>,
}

impl Export {
    pub fn extension(&self) -> &'static str {
        self.format.map_or("png", FilmFormat::extension)
    }

    /// The plan for a film that starts at `first_generation`, or `None` for a still picture.
    pub fn film_plan(&self, first_generation: u64) -> Option<FilmPlan> {
        let (mut style, last) =
            (self.style.clone(), first_generation.saturating_add(self.generations));
        if let Some(mut flight) = self.flight.clone() {
            for (waypoint, generation) in flight.waypoints.iter_mut().zip([first_generation, last])
            {
                waypoint.generation = generation;
            }
            Arc::make_mut(&mut style.script).flight = flight;
        }
        Some(FilmPlan {
            format: self.format?,
            style,
            first_generation,
            last_generation: Some(last),
            is_aligned: false,
        })
    }
}
