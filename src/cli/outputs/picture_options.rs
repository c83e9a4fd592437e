//! The options that set how PNG pictures and GIFs look.

use clap::value_parser;

use crate::render::script::Script;
use crate::render::{PictureStyle, Theme};
use crate::{Board, Rect, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "Picture options")]
pub struct PictureOptions {
    /// The cells to show: the top-left one, and how many across and down
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_view, allow_hyphen_values = true)]
    view: Option<Rect>,

    /// Pixels along a cell's side
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(PictureStyle::MAX_CELL_SIZE)))]
    cell_size: Option<u32>,

    /// Milliseconds that each frame of a GIF shows [default: 60]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(i64::from(PictureStyle::MIN_FRAME_DELAY_MS)..=i64::from(PictureStyle::MAX_FRAME_DELAY_MS)))]
    frame_delay: Option<u32>,

    /// The colours [default: dark]
    #[arg(long, value_enum)]
    theme: Option<Theme>,

    /// Draw lines between cells of 3 pixels or more
    #[arg(long)]
    grid: bool,
}

impl PictureOptions {
    /// The style for the pictures. It starts from the pattern's LifeViewer script, and any option
    /// that was given overrides the script.
    pub fn picture_style(&self, mut script: Script, board: &Board) -> Result<PictureStyle> {
        let Self { view, cell_size, frame_delay, theme, grid } = *self;
        if view.is_some() {
            (script.zoom, script.view_velocity) = (None, None);
        }
        if theme.is_some() {
            script.colours.clear();
        }
        let own = PictureStyle::of(script, board)?;
        Ok(PictureStyle {
            theme: theme.unwrap_or(own.theme),
            view: view.or(own.view),
            cell_size: cell_size.or(own.cell_size),
            has_grid: grid || own.has_grid,
            frame_delay_ms: frame_delay.unwrap_or(own.frame_delay_ms),
            script: own.script,
        })
    }

    /// Whether any picture option differs from its default.
    pub fn has_any_non_default(&self) -> bool {
        let usual = PictureStyle::default();
        self.view.is_some()
            || self.cell_size.is_some()
            || self.grid
            || self.theme.is_some_and(|theme| theme != usual.theme)
            || self.frame_delay.is_some_and(|delay| delay != usual.frame_delay_ms)
    }
}

fn parse_view(text: &str) -> Result<Rect, &'static str> {
    let parse = || {
        let [x, y, width, height] = Vec::from_iter(text.split([',', 'x']).map(str::trim))[..]
        else {
            return None;
        };
        let max_side = Rect::OPEN_BOARD.width;
        let side = |text: &str| text.parse().ok().filter(|side| (1..=max_side).contains(side));
        let corner =
            |text: &str| text.parse().ok().filter(|at: &i64| at.unsigned_abs() <= max_side);
        Some(Rect::new(corner(x)?, corner(y)?, side(width)?, side(height)?))
    };
    parse().ok_or("a view is its top-left cell and its size, such as -40,-30,80,60")
}
