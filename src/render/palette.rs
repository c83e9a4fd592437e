//! The colours that a board is drawn in.

pub use crate::rule::colours::Colour;
use crate::rule::icons::Icons;
use crate::{Edge, Rule};

#[derive(Clone, Copy, PartialEq)]
pub struct Palette {
    pub alive: Colour,
    pub dead: Colour,
    pub grid: Colour,
    pub border: Colour,
    /// The colour beyond the board's border.
    pub outside: Colour,
    /// The colours of age and trails, or `None` if the theme does not show them.
    pub heat: Option<HeatColours>,
    /// How many states the rule has.
    pub states: usize,
    /// The colours of the states from 2 on.
    pub higher_state_colours: [Colour; 254],
    /// The rule's pictures of its states, for large cells.
    pub icons: Option<&'static Icons>,
}

/// The colours that show a block's *heat*, which is 1 when the block has just changed and fades to
/// 0.
#[derive(Clone, Copy, PartialEq)]
pub struct HeatColours {
    /// The colour of a cell that was just born, and of a busy block when zoomed out.
    pub newborn: Colour,
    /// The colour of a cell that has just died, and of a warm block when zoomed out.
    pub trail: Colour,
}

pub const DARK: Palette = Palette {
    alive: [0, 255, 0],
    dead: [0, 0, 0],
    grid: [28, 34, 30],
    border: [96, 128, 108],
    outside: [18, 20, 22],
    heat: None,
    states: 2,
    higher_state_colours: [[0; 3]; _],
    icons: None,
};

pub const LIGHT: Palette = Palette {
    alive: [0, 0, 0],
    dead: [255, 255, 255],
    grid: [208, 208, 208],
    border: [110, 110, 110],
    outside: [228, 229, 232],
    ..DARK
};

/// Zoomed out under a theme with heat, a block that is not changing is dimmed to this fraction of
/// its shade, so that the active blocks stand out.
pub const UNCHANGING_BLOCK_BRIGHTNESS: f32 = 0.6;
/// One grid line in this many is bold.
pub const BOLD_LINE_SPACING: i64 = 10;
/// The width of the line round the board, in pixels.
pub const BORDER_WIDTH: f64 = 2.0;

/// The line round the board, whose style shows the kind of edge.
pub struct Border {
    /// The length of a dash, and the distance from the start of one dash to the next, in pixels.
    pub dashes: [f32; 2],
    pub is_double: bool,
}

impl From<Edge> for Border {
    fn from(edge: Edge) -> Self {
        let dashes = match edge {
            Edge::Dead | Edge::Mirror => [1.0, 1.0],
            Edge::Torus => [9.0, 16.0],
            _ => [2.0, 6.0],
        };
        Self { dashes, is_double: edge == Edge::Mirror }
    }
}

impl Palette {
    /// Adds the rule's icons. A rule of more than two states also has its own colours and background.
    pub fn for_rule(mut self, rule: Rule) -> Self {
        self.icons = rule.icons();
        if rule.states() == 2 {
            return self;
        }
        let mut palette = Self { states: rule.states() as usize, heat: None, ..self };
        (0..=u8::MAX)
            .zip(rule.colours())
            .for_each(|(state, colour)| palette.set_state_colour(state, colour));
        palette
    }

    /// A state that the rule lacks has the colour of state 1.
    pub fn of_state(&self, state: u8) -> Colour {
        match usize::from(state) {
            0 => self.dead,
            further @ 2.. if further < self.states => self.higher_state_colours[further - 2],
            _ => self.alive,
        }
    }

    /// Gives a state another colour. Changing state 0, the background, also gives the grid a colour
    /// to suit it.
    pub fn set_state_colour(&mut self, state: u8, colour: Colour) {
        match state {
            0 => {
                self.dead = colour;
                self.grid = colour.map(|part| if part < 128 { part + 30 } else { part - 40 });
            }
            1 => self.alive = colour,
            _ => self.higher_state_colours[usize::from(state) - 2] = colour,
        }
    }

    pub fn bold_grid(&self) -> Colour {
        mix(self.grid, self.border, 0.4)
    }

    /// The colour of a single cell, or of a block. `shaders/screen.wgsl` does the same.
    pub fn colour(&self, shade: f32, heat: f32, is_single_cell: bool) -> Colour {
        let Some(HeatColours { newborn, trail }) = self.heat else {
            return mix(self.dead, self.alive, shade);
        };
        let lit = mix(self.alive, newborn, heat);
        if is_single_cell {
            mix(mix(self.dead, trail, heat), lit, shade)
        } else {
            let glow = mix(self.dead, trail, (4.0 * heat).min(1.0));
            mix(glow, lit, (UNCHANGING_BLOCK_BRIGHTNESS * shade).max(heat.sqrt()))
        }
    }
}

/// The colour that is the fraction `share` of the way from `from` to `to`.
pub fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|i| (f32::from(from[i]) * (1.0 - share) + f32::from(to[i]) * share + 0.5) as u8)
}
