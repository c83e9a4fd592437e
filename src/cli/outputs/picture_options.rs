//! The options that set how pictures and films look.

use clap::value_parser;

use crate::platform::numbers;
use crate::render::film::DEFAULT_GIF_FRAME_DELAY_MS;
use crate::render::frame::MAX_SIDE_PIXELS;
use crate::render::{PictureStyle, Theme};
use crate::{Board, Notes, Rect, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "Picture options")]
pub struct PictureOptions {
    /// The cells to show: the top-left one, and how many across and down
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_view, allow_hyphen_values = true)]
    view: Option<Rect>,

    /// Fly a film's camera from --view to these cells
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_view, allow_hyphen_values = true)]
    end_view: Option<Rect>,

    /// Reach --end-view at this generation, and stay there [default: the last]
    #[arg(long, value_name = "GENERATION", value_parser = numbers::parse_count, requires = "end_view")]
    pub arrive_at: Option<u64>,

    /// Start filming at this generation [default: the first]
    #[arg(long, value_name = "GENERATION", value_parser = numbers::parse_count)]
    pub film_from: Option<u64>,

    /// The picture's size in pixels [default: 1920x1080 for video, and otherwise to suit the view]
    #[arg(long, value_name = "WxH", value_parser = parse_resolution, conflicts_with = "cell_size")]
    resolution: Option<[u32; 2]>,

    /// Pixels along a cell's side
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(PictureStyle::MAX_CELL_SIZE)))]
    cell_size: Option<u32>,

    /// Milliseconds that each frame shows [default: 60 in a GIF; 30 frames a second in a video]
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
    pub fn picture_style(&self, notes: &Notes, board: &Board) -> Result<PictureStyle> {
        let Self { view, end_view, resolution, cell_size, theme, .. } = *self;
        let scripted = PictureStyle::of(notes, board)?;
        Ok(PictureStyle {
            theme,
            view,
            end_view,
            arrival_generation: self.arrive_at,
            resolution,
            cell_size,
            has_grid: self.grid || scripted.has_grid,
            frame_delay_ms: self.frame_delay,
            ..scripted
        })
    }

    pub fn has_any_for_films(&self) -> bool {
        self.end_view.is_some() || self.film_from.is_some()
    }

    /// Whether any picture option differs from its default.
    pub fn has_any_non_default(&self) -> bool {
        self.view.is_some()
            || self.resolution.is_some()
            || self.cell_size.is_some()
            || self.grid
            || self.theme.is_some_and(|theme| theme != Theme::default())
            || self.frame_delay.is_some_and(|delay| delay != DEFAULT_GIF_FRAME_DELAY_MS)
    }
}

fn parse_resolution(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=MAX_SIDE_PIXELS).contains(side));
    let sides =
        text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or(format!(
        "a resolution is a width and a height of up to {MAX_SIDE_PIXELS}, such as 1280x720"
    ))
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
