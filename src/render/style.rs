//! The options for a picture or a film: its theme, area, cell size, grid and speed.

use std::sync::Arc;

use super::Theme;
use super::palette::Palette;
use super::script::Script;
use crate::{Board, Rect, Result, Rule, Size, invalid};

#[derive(Clone, PartialEq)]
pub struct PictureStyle {
    pub theme: Theme,
    /// The cells to show. With `None`, the area is chosen to fit the pattern.
    pub view: Option<Rect>,
    /// The side of a cell, in pixels. `None` chooses one to suit the picture.
    pub cell_size: Option<u32>,
    pub has_grid: bool,
    /// How long each frame of a film shows, in milliseconds.
    pub frame_delay_ms: u32,
    /// The pattern's LifeViewer script. It gives the colours and labels, how a film's view moves,
    /// and when the film ends.
    pub script: Arc<Script>,
}

impl PictureStyle {
    /// The maximum `cell_size`, in pixels.
    pub const MAX_CELL_SIZE: u32 = 64;
    /// The minimum `frame_delay_ms`, in milliseconds. Browsers slow down a GIF that is any faster.
    pub const MIN_FRAME_DELAY_MS: u32 = 20;
    pub const MAX_FRAME_DELAY_MS: u32 = 60_000;

    /// The style that a pattern's `script` asks for. `board` must hold that pattern.
    pub fn of(mut script: Script, board: &Board) -> Result<Self> {
        let (default_style, whole) = (Self::default(), board.rect());
        let pattern = if script.centre.is_some() { board.pattern_box()? } else { Rect::default() };
        let view = script.view(pattern).and_then(|view| view.intersection(whole));
        // Only the open board gets a moving view, which would soon leave a bounded board.
        script.view_velocity.take_if(|_| view.is_none() || board.size() != Size::OPEN);
        Ok(Self {
            theme: script.theme.unwrap_or(default_style.theme),
            view,
            cell_size: script.zoom.filter(|&zoom| zoom >= 1.0).map(|zoom| zoom.round() as u32),
            has_grid: script.has_grid.unwrap_or(default_style.has_grid),
            frame_delay_ms: Self::frame_delay_for(&script),
            script: script.into(),
        })
    }

    pub fn frame_delay_for(script: &Script) -> u32 {
        let delay = |rate: u64| (1000 / rate as u32).max(Self::MIN_FRAME_DELAY_MS);
        script.steps_per_second.map_or(Self::default().frame_delay_ms, delay)
    }

    pub fn palette(&self, rule: Rule) -> Palette {
        self.theme.palette().for_rule(rule).with_colours(&self.script.colours)
    }

    /// How many whole cells a view that tracks the pattern has moved by `generation`.
    pub fn view_offset_at(&self, generation: u64) -> (i64, i64) {
        self.script.view_offset_at(generation).map(|cells| cells.round() as i64).into()
    }

    /// The part of `view` that lies on the `board`. It is an error if no part does.
    pub fn view_clipped_to(&self, board: Rect) -> Result<Option<Rect>> {
        let elsewhere = || invalid!("the view has no cell of the board in it");
        self.view.map(|view| view.intersection(board).ok_or_else(elsewhere)).transpose()
    }
}

impl Default for PictureStyle {
    fn default() -> Self {
        Self {
            theme: Theme::Dark,
            view: None,
            cell_size: None,
            has_grid: false,
            frame_delay_ms: 60,
            script: Arc::default(),
        }
    }
}
