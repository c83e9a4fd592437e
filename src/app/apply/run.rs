//! Running the board, and asking what is on it.

use super::{edit, view};
use crate::Census;
use crate::app::action::{EditAction, RunAction, ViewAction};
use crate::app::dialogs::Dialog;
use crate::app::gpu_test::GpuTest;
use crate::app::inspection::{Answer, Inspection, Page};
use crate::app::model::Model;
use crate::app::simulation::{Command, Speed, StepSize};
use crate::backend::gpu::GpuSetup;

pub fn apply(model: &mut Model, action: RunAction) {
    let state = &mut model.state;
    let (Speed(speed), step) = (state.speed, state.step_size.generations());
    let inspection = &mut state.inspection;
    let command = match action {
        RunAction::RunOrPause => Command::RunOrPause,
        RunAction::Step => Command::Step,
        RunAction::StepBack => Command::StepBack,
        RunAction::Reset => Command::Reset,
        RunAction::StartHere => Command::StartHere,
        RunAction::AskForGeneration => return model.dialog = Some(Dialog::GoTo(String::new())),
        RunAction::GoTo(generation) => Command::GoTo(generation),

        RunAction::Faster => return apply(model, RunAction::SetSpeed(Speed(speed + 1))),
        RunAction::Slower => {
            return apply(model, RunAction::SetSpeed(Speed(speed.saturating_sub(1))));
        }
        RunAction::SetSpeed(Speed(speed)) => {
            state.speed = Speed(speed.min(Speed::FASTEST.0));
            Command::SetSpeed(state.speed)
        }
        RunAction::LongerSteps => {
            return apply(model, RunAction::SetStepSize(StepSize::new(step * 2)));
        }
        RunAction::ShorterSteps => {
            return apply(model, RunAction::SetStepSize(StepSize::new(step / 2)));
        }
        RunAction::SetStepSize(size) => {
            state.step_size = size;
            Command::SetStepSize(state.step_size)
        }
        RunAction::TogglePauseWhenPeriodic => {
            state.settings.pauses_when_periodic ^= true;
            Command::PauseWhenPeriodic(state.settings.pauses_when_periodic)
        }

        RunAction::Identify => {
            (inspection.page, inspection.identity) = (Some(Page::Identity), Answer::UnderWay(0));
            Command::Identify
        }
        RunAction::Census { settles_first } => {
            (inspection.page, inspection.census) = (Some(Page::Objects), Answer::UnderWay(0));
            Command::Census(if settles_first { Census::DEFAULT_LIMIT } else { 0 })
        }
        RunAction::TestGpu => {
            let drawing = || state.gpu.can_compute().then(|| GpuSetup::new(state.gpu.clone()));
            let setup = state.engine.gpu_setup().cloned().or_else(drawing);
            model.dialog = Some(Dialog::GpuReport(GpuTest::start(setup, model.context.clone())));
            // A running board would slow the benchmark.
            Command::Pause
        }
        RunAction::ShowPage(page) => return inspection.page = Some(page),
        RunAction::ToggleNotes => {
            return inspection.page = Some(Page::Notes).filter(|&it| inspection.page != Some(it));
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

fn visit(model: &mut Model, entry: usize, example: usize) {
    let Answer::Found(list) = &mut model.state.inspection.census else { return };
    let Some(object) = list.census.objects.get(entry) else { return };
    let example = example % object.examples.len();
    let area = object.examples[example];
    list.visited = Some((entry, example));
    edit::apply(model, EditAction::Select(Some(area)));
    view::apply(model, ViewAction::FlyTo(area));
}
