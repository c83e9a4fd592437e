//! Running the board, and asking what is on it.

use crate::Census;
use crate::app::action::RunAction;
use crate::app::dialogs::Dialog;
use crate::app::inspection::{CensusList, Inspection};
use crate::app::model::Model;
use crate::app::simulation::{Command, Speed, StepSize};

pub fn apply(model: &mut Model, action: RunAction) {
    let state = &mut model.state;
    let (Speed(speed), StepSize(power)) = (state.speed, state.step_size);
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
        RunAction::LongerSteps => return apply(model, RunAction::SetStepSize(StepSize(power + 1))),
        RunAction::ShorterSteps => {
            return apply(model, RunAction::SetStepSize(StepSize(power.saturating_sub(1))));
        }
        RunAction::SetStepSize(StepSize(power)) => {
            state.step_size = StepSize(power.min(StepSize::LARGEST.0));
            Command::SetStepSize(state.step_size)
        }
        RunAction::TogglePauseWhenPeriodic => {
            state.settings.pauses_when_periodic ^= true;
            Command::PauseWhenPeriodic(state.settings.pauses_when_periodic)
        }

        RunAction::Identify => {
            state.inspection = Some(Inspection::Identity(None));
            Command::Identify
        }

        RunAction::Census { settles_first } => {
            state.inspection = Some(Inspection::Census(CensusList::Counting));
            Command::Census(if settles_first { Census::DEFAULT_LIMIT } else { 0 })
        }
        RunAction::ToggleNotes => {
            let are_shown = matches!(state.inspection, Some(Inspection::Notes));
            state.inspection = (!are_shown).then_some(Inspection::Notes);
            Command::StopInspecting
        }
        RunAction::CloseInspection => {
            state.inspection = None;
            Command::StopInspecting
        }
    };
    model.send(command);
}
