//! Applies a pattern's LifeViewer script to the window: its theme, camera, speed and waypoints.

use super::run;
use crate::app::action::RunAction;
use crate::app::model::Model;
use crate::app::simulation::Speed;
use crate::app::state::{Appearance, Host, State};
use crate::app::view::{Position, Tracking};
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
    view.pending_position =
        script.centre.map(|offset| Position { cell: (0, 0), offset, zoom: script.zoom });
    view.tracking.take_if(|tracking| *tracking == Tracking::Waypoints);
    if script.flight.moves_camera() {
        view.tracking = Some(Tracking::Waypoints);
    } else if let Some(velocity) = script.view_velocity {
        view.tracking = Some(Tracking::Steady { velocity, generation: script.first_generation });
    } else if script.auto_fits_view {
        (view.tracking, view.fitted) = (Some(Tracking::AutoFit), None);
    }
    if let Some(notice) = script
        .notice()
        .filter(|_| model.state.message.is_none() && model.state.host != Host::Viewer)
    {
        model.state.show_notice(notice);
    }
    if script.steps_per_second.or(earlier.steps_per_second).is_some() {
        let speed = script.steps_per_second.map_or(Speed::default(), Speed::at_least);
        run::apply(model, RunAction::SetSpeed(speed));
    }
    let sets_step = |script: &Script| {
        script.generations_per_step.or(script.flight.step_from(u64::MAX)).is_some()
    };
    if sets_step(&script) || sets_step(earlier) {
        model.state.view.waypoint_progress.generations_per_step = None;
        run::apply(model, RunAction::SetStepSize(script.generations_per_step.unwrap_or(1)));
    }
}

/// Moves the camera and sets the step size as the script's waypoints ask, for the generation on the
/// screen. The simulation thread makes the pauses, and this moves the camera during them.
pub fn play_waypoints(model: &mut Model) {
    let State { status, view, speed, step_size, .. } = &mut model.state;
    let (flight, progress) = (&status.script.flight, &mut view.waypoint_progress);
    if flight.waypoints.is_empty() {
        return;
    }
    let shown = status.density_map.as_ref().map_or(status.generation, |map| map.generation);
    let now = model.context.input(|input| input.time);
    progress.running_since.take_if(|(generation, _)| *generation != shown);
    if status.is_running {
        progress.running_since.get_or_insert((shown, now));
    }
    let seconds = progress.running_since.map_or(0.0, |(_, since)| now - since);
    // Before the first `STEP`, a script that has one runs a generation at a time.
    let step = flight.step_from(shown).or(flight.step_from(u64::MAX).and(Some(1)));
    let has_new_step = std::mem::replace(&mut progress.generations_per_step, step) != step;

    if view.tracking == Some(Tracking::Waypoints) {
        let pause = flight.pause_at(shown);
        // Glide on towards the next step, or a slow run would move the camera in jerks.
        let steps_ahead =
            ((seconds - pause) * speed.per_second().unwrap_or(0) as f64).clamp(0.0, 1.0);
        let ahead = steps_ahead * *step_size as f64;
        flight.viewpoint_at(shown, seconds, ahead).into_iter().for_each(|it| view.show(it));
        let is_pausing = seconds < pause && view.waypoint_progress.running_since.is_some();
        if is_pausing || status.is_running && flight.next_after(shown).is_some() {
            model.context.request_repaint();
        }
    }
    if let Some(step) = step.filter(|_| has_new_step) {
        run::apply(model, RunAction::SetStepSize(step));
    }
}
