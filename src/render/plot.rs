//! Draws the population of a run as an SVG plot.

use std::io::{self, Write};
use std::path::Path;

use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use super::populations::Populations;
use crate::Result;
use crate::platform::atomic_file::AtomicFile;
use crate::platform::numbers;

const SIZE_PIXELS: (u32, u32) = (900, 450);
const LINE_COLOUR: RGBColor = RGBColor(20, 130, 70);
const GRID_COLOUR: RGBColor = RGBColor(225, 225, 225);
/// The vertical axis goes to this multiple of the highest population.
const HEADROOM: f64 = 1.05;
/// From this number on, labels are rounded and have an exponent.
const MIN_ROUNDED_NUMBER: f64 = 1e7;

impl Populations {
    /// Writes an SVG plot to a draft of the file at `path`, for the caller to commit.
    pub fn draft_plot(&self, path: &Path, is_log_scale: bool) -> Result<AtomicFile> {
        let highest = self.0.iter().map(|point| point.1 as f64).fold(10.0, f64::max);
        let svg = match is_log_scale {
            true => draw(self, 1.0, (1.0..highest.powf(HEADROOM)).log_scale()),
            false => draw(self, 0.0, 0.0..highest * HEADROOM),
        };
        let mut file = AtomicFile::create(path)?;
        file.write_all(svg.map_err(io::Error::other)?.as_bytes())?;
        Ok(file)
    }
}

/// `lowest` is the population at the bottom of `vertical_axis`.
fn draw<Axis>(
    populations: &Populations,
    lowest: f64,
    vertical_axis: Axis,
) -> Result<String, DrawingAreaErrorKind<io::Error>>
where
    Axis: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
{
    let [first, last] =
        [populations.0.first(), populations.0.last()].map(|it| it.map_or(0, |it| it.0));
    // In a short part of a long run, the axis counts from the first generation. Its labels would
    // otherwise all be rounded to the same number.
    let is_relative = first as f64 >= MIN_ROUNDED_NUMBER && last - first < first / 1000;
    let (origin, axis_name) = match is_relative {
        true => (first, format!("Generations after {}", numbers::count(first))),
        false => (0, "Generation".to_owned()),
    };
    // A shorter axis would have marks between generations.
    let start = (first - origin) as f64;
    let generations = start..((last - origin) as f64).max(start + 10.0);
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, SIZE_PIXELS).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .margin(20)
        .margin_right(45)
        .x_label_area_size(45)
        .y_label_area_size(80)
        .build_cartesian_2d(generations, vertical_axis)?;
    chart
        .configure_mesh()
        .x_desc(axis_name)
        .y_desc("Population")
        .x_labels(8)
        .max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .bold_line_style(GRID_COLOUR)
        .label_style(("sans-serif", 17))
        .x_label_formatter(&|&generation| short_number(generation))
        .y_label_formatter(&|&population| short_number(population))
        .draw()?;
    let points = populations.0.iter().map(|&(generation, population)| {
        ((generation - origin) as f64, lowest.max(population as f64))
    });
    chart.draw_series(LineSeries::new(points, LINE_COLOUR.stroke_width(2)))?;
    page.present()?;
    drop((chart, page));
    Ok(svg)
}

fn short_number(number: f64) -> String {
    if number < MIN_ROUNDED_NUMBER {
        numbers::count(number.round() as u64)
    } else {
        format!("{:e}", number as f32)
    }
}
