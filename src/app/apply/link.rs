//! Puts the view and the speed into a link that is being shared, and takes them from one that has
//! been opened. The simulation thread handles the link's board.

use super::run;
use crate::app::action::RunAction;
use crate::app::link::Link;
use crate::app::model::Model;
use crate::app::simulation::Speed;
use crate::app::view::{Position, Tracking};

pub fn share(model: &mut Model, board: Link) {
    let state = &mut model.state;
    let link = Link {
        centre: state.view.camera.centre,
        anchor: Some(state.view.camera.anchor).filter(|&anchor| anchor != (0, 0)),
        zoom: state.view.camera.pixels_per_cell() / f64::from(model.context.pixels_per_point()),
        tracking: state.view.tracking,
        steps_per_second: state.speed.per_second(),
        generations_per_step: state.step_size,
        ..board
    };
    model.link = link.fragment().inspect_err(|error| state.show_error(error)).ok();
}

/// Call this after the pattern's script has been applied, since the link overrides the script.
pub fn apply(model: &mut Model, link: &Link) {
    let view = &mut model.state.view;
    let cell = link.anchor.unwrap_or_default();
    view.pending_position = Some(Position { cell, offset: link.centre, zoom: Some(link.zoom) });
    // A link of version 1 does not say how the view moved, so a script's `TRACK` still holds.
    let scripted = view.tracking.filter(|&it| link.generation.is_none() && it != Tracking::AutoFit);
    view.tracking = link.tracking.or(scripted);
    let speed = link.steps_per_second.map_or(Speed::FASTEST, Speed::at_least);
    run::apply(model, RunAction::SetSpeed(speed));
    run::apply(model, RunAction::SetStepSize(link.generations_per_step));
}
