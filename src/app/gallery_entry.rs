//! The gallery's boards. Each carries a script that says how to show it.

use crate::backend::gpu::Gpu;
use crate::board::setup::Setup;
use crate::platform::cancel::NEVER;
use crate::render::palette::Colour;
use crate::render::{Image, Theme};
use crate::{Engine, Notes, Overrides, Result, Size};

pub struct GalleryEntry {
    pub title: &'static str,
    pub description: &'static str,
    content: Content,
    script: &'static str,
    /// The generation that its thumbnail shows.
    thumbnail_generation: u64,
}

enum Content {
    /// The side is for a software adapter.
    Soup {
        rule: &'static str,
        side: u32,
        density: f64,
    },
    Builtin(&'static str),
}

const THUMBNAIL_SOUP: (u32, u32) = (168, 62);

/// The window opens on the first.
pub static ALL: [GalleryEntry; 6] = [
    GalleryEntry {
        title: "A huge soup",
        description: "Millions of random cells under Conway's rule. Zoom out to see them all.",
        content: Content::Soup { rule: "Life", side: 4096, density: 0.35 },
        script: "ZOOM 3 GPS 30",
        thumbnail_generation: 60,
    },
    GalleryEntry {
        title: "A breeder",
        description: "Mitchell Riley's 38 cells leave a wedge that grows for ever.",
        content: Content::Builtin("breeder"),
        script: "AUTOFIT GPS 30 STEP 16",
        thumbnail_generation: 2000,
    },
    GalleryEntry {
        title: "A machine",
        description: "136 logic gates in WireWorld work out Pascal's triangle, modulo 2.",
        content: Content::Builtin("xor-triangle"),
        script: "GPS 30",
        thumbnail_generation: 240,
    },
    GalleryEntry {
        title: "Brian's Brain",
        description: "Every cell dies at once, and nearly everything flies.",
        content: Content::Soup { rule: "Brian's Brain", side: 1024, density: 0.3 },
        script: "ZOOM 3 GPS 30",
        thumbnail_generation: 60,
    },
    GalleryEntry {
        title: "Larger than Life",
        description: "Under Bosco's rule a cell has 120 neighbours, and bugs crawl out of the soup.",
        content: Content::Soup { rule: "Bosco", side: 1024, density: 0.5 },
        script: "ZOOM 2 GPS 20",
        thumbnail_generation: 20,
    },
    GalleryEntry {
        title: "Classic",
        description: "A glider, a blinker and a toad on a small torus.",
        content: Content::Builtin("classic"),
        script: "",
        thumbnail_generation: 0,
    },
];

impl GalleryEntry {
    /// A soup is as large as `gpu` runs smoothly. The theme is like `theme`, but shows age and trails.
    pub fn setup(&self, gpu: &Gpu, theme: Theme) -> Setup {
        let scale = match gpu.info.device_type {
            _ if !gpu.can_compute() => 1,
            wgpu::DeviceType::DiscreteGpu => 4,
            wgpu::DeviceType::IntegratedGpu => 2,
            _ => 1,
        };
        let script = format!("[[ THEME {:?} {} ]]", theme.with_heat(), self.script);
        let comments = vec![self.description.to_owned(), script];
        let notes = Notes { name: Some(self.title.to_owned()), author: None, comments };
        Setup {
            notes: Some(notes.into()),
            ..self.plain_setup(|side| (side * scale, side * scale), fastrand::u64(..))
        }
    }

    /// A small picture, and the colour of its dead cells.
    pub fn thumbnail(&self, theme: Theme) -> Result<(Image, Colour)> {
        let (mut board, _) =
            self.plain_setup(|_| THUMBNAIL_SOUP, 1).build(&Engine::cpu(), &NEVER)?;
        board.step(self.thumbnail_generation)?;
        let theme = theme.with_heat();
        Ok((
            board.image(None, THUMBNAIL_SOUP.0, theme)?,
            theme.palette().for_rule(board.rule()).dead,
        ))
    }

    /// `size` gives a soup's width and height from its usual side.
    fn plain_setup(&self, size: impl FnOnce(u32) -> (u32, u32), seed: u64) -> Setup {
        match self.content {
            Content::Builtin(name) => Setup { pattern: Some(name.into()), ..Setup::default() },
            Content::Soup { rule, side, density } => {
                let (width, height) = size(side);
                let overrides = Overrides {
                    size: Size::new(width, height).ok(),
                    rule: rule.parse().ok(),
                    edge: None,
                };
                Setup { overrides, ..Setup::default() }.with_soup(density, seed)
            }
        }
    }
}
