//! Conway's Game of Life, and its relatives, on huge boards.
//!
//! A [`Board`] runs on an [`Engine`]: a compute shader, or SIMD and threads where there is no GPU.
//! Both give exactly the same cells.
//!
//! ```
//! use gpulife::{Board, Engine, Overrides, Pattern};
//!
//! let pattern: Pattern = "b2o$2o$bo!".parse()?;
//! let mut board = Board::with_pattern(&Engine::auto(), pattern, Overrides::default())?;
//! board.step(1103)?;
//! assert_eq!(board.population()?, 116);
//! # Ok::<(), gpulife::Error>(())
//! ```
//!
//! Notices, such as that a format cannot hold all of a board, go to the [`log`] crate.

#![warn(missing_docs)]

mod api;
#[cfg(feature = "workbench")]
mod app;
mod backend;
mod batch;
mod board;
mod census;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "front-end")]
mod diagnostics;
mod error;
mod geometry;
mod identify;
#[doc(hidden)]
pub mod internal;
mod objects;
mod pattern;
mod platform;
mod render;
mod rule;
mod run;
mod search;
#[cfg(test)]
mod testing;
mod universe;

pub use batch::{Batch, BatchCounts, BatchRules, Chances, Packing, Updating};
pub use board::setup::Setup;
pub use board::{Board, Engine, EngineRequest, Overrides, Summary};
pub use census::{Census, CensusEntry};
use error::invalid;
pub use error::{Error, Result};
pub use geometry::{Axis, Edge, Rect, Size};
pub use identify::{Emission, Emitter, Figures, Growth, Identified, Identity, Kind};
pub use pattern::soup::Symmetry;
pub use pattern::{Cells, Format, Notes, Pattern};
pub use platform::control::with_stop_flag_poll;
pub use render::{Image, PictureStyle, Renderer, Theme};
pub use rule::{Rule, RuleError};
pub use run::Cycle;
pub use search::{
    Collider, CollisionOutcome, CollisionSettings, FoundCollision, Lifespan, Outcome, Search,
    SearchEntry, census_each,
};
/// The version that [`Engine::from_device`] and [`Renderer`] take.
pub use wgpu;
