//! Applies a pattern's LifeViewer script to the window: its theme, camera and speed.

use super::run;
use crate::app::action::RunAction;
use crate::app::model::Model;
use crate::app::simulation::{Speed, StepSize};
use crate::app::state::{Appearance, State};
use crate::app::view::Tracking;
use crate::render::script::Script;

/// Applies the open pattern's script. If the `earlier` script set the speed or the step size and
/// this script does not, that setting goes back to its default.
pub fn apply(model: &mut Model, earlier: &Script) {
    let State { status, settings, view, appearance, .. } = &mut model.state;
    let script = status.script.clone();
    *appearance = Appearance {
        theme: script.theme.unwrap_or(settings.theme),
        colours: script.colours.clone(),
        has_grid: script.has_grid.unwrap_or(settings.has_grid),
    };
    view.pending_position = script.centre.map(|centre| (centre, script.zoom));
    if let Some(velocity) = script.view_velocity {
        view.tracking = Some(Tracking::Steady { velocity, generation: script.first_generation });
    } else if script.auto_fits_view {
        (view.tracking, view.fitted) = (Some(Tracking::AutoFit), None);
    }
    if script.steps_per_second.or(earlier.steps_per_second).is_some() {
        let speed = script.steps_per_second.map_or(Speed::default(), Speed::at_least);
        run::apply(model, RunAction::SetSpeed(speed));
    }
    if script.generations_per_step.or(earlier.generations_per_step).is_some() {
        let size = StepSize::new(script.generations_per_step.unwrap_or(1));
        run::apply(model, RunAction::SetStepSize(size));
    }
}
