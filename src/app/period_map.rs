//! A picture of an oscillator in which each cell is coloured by the period of that cell.

use std::collections::BTreeMap;

use egui::ecolor::Hsva;
use egui::{Color32, ColorImage, TextureHandle, TextureOptions};

use crate::{Figures, objects};

const MAX_SIDE_PIXELS: u64 = 512;
const STILL_CELL_COLOUR: Color32 = Color32::from_gray(128);

pub struct PeriodMap {
    pub picture: TextureHandle,
    /// Each period, from the longest down, with its colour and the number of cells that have it.
    pub legend: Vec<(u64, Color32, u64)>,
}

impl PeriodMap {
    /// Returns `None` if no cell has a period above 1, as for a still life or a spaceship.
    pub fn of(Figures { cell_periods, .. }: &Figures, context: &egui::Context) -> Option<Self> {
        let mut counts = BTreeMap::<u64, u64>::new();
        cell_periods.iter().for_each(|&(_, period)| *counts.entry(period).or_default() += 1);
        counts.last_key_value().filter(|&(&period, _)| period > 1)?;
        // The hues are spread round the circle, from orange for the longest period.
        let hue = |rank: usize| (0.08 + rank as f32 / counts.len() as f32).fract();
        let colour = |rank, period| {
            if period == 1 {
                STILL_CELL_COLOUR
            } else {
                Hsva::new(hue(rank), 0.9, 0.85, 1.0).into()
            }
        };
        let ranked = counts.iter().rev().enumerate();
        let legend = Vec::from_iter(
            ranked.map(|(rank, (&period, &count))| (period, colour(rank, period), count)),
        );

        let bounds = objects::bounds(&Vec::from_iter(cell_periods.iter().map(|it| it.0)));
        let cells_per_pixel = bounds.width.max(bounds.height).div_ceil(MAX_SIDE_PIXELS);
        let size =
            [bounds.width, bounds.height].map(|side| side.div_ceil(cells_per_pixel) as usize);
        let mut image = ColorImage::filled(size, Color32::TRANSPARENT);
        // Where cells share a pixel, the longest period shows.
        for &(period, colour, _) in legend.iter().rev() {
            for ((x, y), _) in cell_periods.iter().filter(|it| it.1 == period) {
                let pixel =
                    [x - bounds.x, y - bounds.y].map(|it| it as usize / cells_per_pixel as usize);
                image[(pixel[0], pixel[1])] = colour;
            }
        }
        Some(Self {
            picture: context.load_texture("periods", image, TextureOptions::NEAREST),
            legend,
        })
    }
}
