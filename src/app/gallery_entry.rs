//! The example boards in the gallery. Each has a LifeViewer script that sets its zoom and speed.

use crate::backend::gpu::Gpu;
use crate::board::setup::Setup;
use crate::platform::control::Control;
use crate::render::palette::Colour;
use crate::render::{Image, Theme};
use crate::{Engine, Notes, Overrides, Result, Size};

pub struct GalleryEntry {
    pub title: &'static str,
    pub description: &'static str,
    content: Content,
    script: &'static str,
    /// The generation that the entry's thumbnail shows.
    thumbnail_generation: u64,
}

enum Content {
    /// A square of random cells. `side` suits a software adapter, and a real GPU gets a multiple of
    /// it.
    Soup {
        rule: &'static str,
        side: u32,
        density: f64,
    },
    Builtin(&'static str),
}

/// The width and height of the small soup that stands in for the real one in a thumbnail.
const THUMBNAIL_SOUP: (u32, u32) = (168, 62);

/// The window opens on the first of these when the user gives no pattern.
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
    /// The entry's board. A soup is as large as `gpu` can run smoothly. The entry's script chooses
    /// a theme that shows age and trails, and is as light or as dark as the user's `theme`.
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

    /// A small picture of the entry, and the colour of the dead cells in that picture.
    pub fn thumbnail(&self, theme: Theme) -> Result<(Image, Colour)> {
        let (mut board, _) = self
            .plain_setup(|_| THUMBNAIL_SOUP, 1)
            .build_with_control(&Engine::cpu(), Control::NONE)?;
        board.step(self.thumbnail_generation)?;
        let theme = theme.with_heat();
        Ok((
            board.image(None, THUMBNAIL_SOUP.0, theme)?,
            theme.palette().for_rule(board.rule()).dead,
        ))
    }

    /// The entry's board without its notes. For a soup, `size` turns the entry's `side` into a
    /// width and a height.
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
