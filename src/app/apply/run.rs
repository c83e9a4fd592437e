//! Carries out the actions for the speed of the run and for the inspector panel.

use super::{edit, view};
use crate::Census;
use crate::app::action::{EditAction, RunAction, ViewAction};
use crate::app::dialogs::Dialog;
use crate::app::gpu_test::GpuTest;
use crate::app::inspection::{Analysis, Inspection, InspectorTab};
use crate::app::model::Model;
use crate::app::simulation::{Command, MAX_STEP_SIZE, Speed};
use crate::app::state::State;
use crate::backend::gpu::GpuSetup;

pub fn apply(model: &mut Model, action: RunAction) {
    let state = &mut model.state;
    let (speed, step) = (state.speed, state.step_size);
    let inspection = &mut state.inspection;
    let command = match action {
        RunAction::AskForGeneration => return model.dialog = Some(Dialog::GoTo(String::new())),

        RunAction::Faster => set_pace(state, Speed(speed.0 + 1), step),
        RunAction::Slower => set_pace(state, Speed(speed.0.saturating_sub(1)), step),
        RunAction::SetSpeed(speed) => set_pace(state, speed, step),
        RunAction::LongerSteps => set_pace(state, speed, step * 2),
        RunAction::ShorterSteps => set_pace(state, speed, step / 2),
        RunAction::SetStepSize(generations) => set_pace(state, speed, generations),
        RunAction::TogglePauseWhenPeriodic => {
            state.settings.pauses_when_periodic ^= true;
            Command::PauseWhenPeriodic(state.settings.pauses_when_periodic)
        }

        RunAction::Identify => {
            (inspection.tab, inspection.identity) =
                (Some(InspectorTab::Identity), Analysis::InProgress(0));
            Command::Identify
        }
        RunAction::Census { settles_first } => {
            (inspection.tab, inspection.census) =
                (Some(InspectorTab::Objects), Analysis::InProgress(0));
            Command::Census(if settles_first { Census::DEFAULT_LIMIT } else { 0 })
        }
        RunAction::TestGpu => {
            let drawing = || state.gpu.can_compute().then(|| GpuSetup::new(state.gpu.clone()));
            let setup = state.engine.gpu_setup().cloned().or_else(drawing);
            model.dialog = Some(Dialog::GpuReport(GpuTest::start(
                setup,
                state.gpu.info.clone(),
                model.context.clone(),
            )));
            // A running board would slow the benchmark.
            Command::Pause
        }
        RunAction::ShowTab(tab) => return inspection.tab = Some(tab),
        RunAction::ToggleNotes => {
            return inspection.tab =
                Some(InspectorTab::Notes).filter(|&it| inspection.tab != Some(it));
        }
        RunAction::ToggleRarestFirst => return inspection.lists_rarest_first ^= true,
        RunAction::VisitExample { entry, example } => return visit(model, entry, example),
        RunAction::CloseInspection => {
            *inspection = Inspection::default();
            Command::StopInspecting
        }
    };
    model.send(command);
}

fn set_pace(state: &mut State, Speed(speed): Speed, generations_per_step: u64) -> Command {
    state.speed = Speed(speed.min(Speed::FASTEST.0));
    state.step_size = generations_per_step.clamp(1, MAX_STEP_SIZE);
    Command::SetPace(state.speed, state.step_size)
}

fn visit(model: &mut Model, entry: usize, example: usize) {
    let Analysis::Found(list) = &mut model.state.inspection.census else { return };
    let Some(object) = list.census.objects.get(entry) else { return };
    let example = example % object.example_bounds.len();
    let area = object.example_bounds[example];
    list.visited = Some((entry, example));
    edit::apply(model, EditAction::Select(Some(area)));
    view::apply(model, ViewAction::FlyTo(area));
}
