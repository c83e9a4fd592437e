//! The row of menus and buttons above the board.

use egui::{Align, Button, DragValue, Label, Layout, Role, Slider, Ui, WidgetInfo, vec2};

use super::MIN_WIDTH_FOR_ONE_ROW;
use super::icons::Icon;
use crate::app::action::{Action, Actions, EditAction, RunAction, ViewAction};
use crate::app::editor::Tool;
use crate::app::keys;
use crate::app::simulation::{Command, MAX_STEP_SIZE, Speed};
use crate::app::state::{Host, State};
use crate::app::view::Tracking;
use crate::platform::numbers;

const BUTTON_SIDE: f32 = 26.0;
/// The width of the page's Share button, with a gap before it.
const SHARE_BUTTON_ROOM: f32 = 55.0;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.add_space(1.0);
    // On a phone, the toolbar wraps onto a second row.
    let layout = Layout::left_to_right(Align::Center)
        .with_main_wrap(ui.available_width() < MIN_WIDTH_FOR_ONE_ROW);
    ui.allocate_ui_with_layout(vec2(ui.available_width(), BUTTON_SIDE), layout, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 5.0;
        ui.scope(|ui| {
            ui.visuals_mut().button_frame = false;
            ui.spacing_mut().item_spacing.x = 11.0;
            super::menus::show(ui, state, actions);
        });
        ui.add_space(6.0);
        ui.separator();
        let tools = [
            (Icon::PENCIL, Tool::Draw),
            (Icon::SELECT, Tool::Select),
            (Icon::PAN, Tool::Pan),
            (Icon::EYEDROPPER, Tool::Pick),
        ];
        for (icon, tool) in tools.into_iter().filter(|it| {
            it.1 != Tool::Pick || state.status.rule.states() > 2 || state.editor.tool == Tool::Pick
        }) {
            button(ui, icon, EditAction::Use(tool).into(), state, actions);
        }
        ui.separator();
        let run = if state.status.is_running { Icon::PAUSE } else { Icon::RUN };
        button(ui, Icon::RESET, Command::Reset.into(), state, actions);
        button(ui, Icon::BACK, Command::StepBack.into(), state, actions);
        button(ui, run, Command::RunOrPause.into(), state, actions);
        button(ui, Icon::STEP, Command::Step.into(), state, actions);
        ui.add_space(4.0);
        step_field(ui, state, actions);
        ui.add_space(4.0);
        speed_slider(ui, state, actions);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| view_buttons(ui, state, actions));
    });
}

/// The few controls of a viewer that is embedded in another page.
pub fn show_in_viewer(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let run = if state.status.is_running { Icon::PAUSE } else { Icon::RUN };
        button(ui, run, Command::RunOrPause.into(), state, actions);
        button(ui, Icon::STEP, Command::Step.into(), state, actions);
        button(ui, Icon::RESET, Command::Reset.into(), state, actions);
        button(ui, Icon::MINUS, ViewAction::ZoomOut.into(), state, actions);
        button(ui, Icon::PLUS, ViewAction::ZoomIn.into(), state, actions);
        button(ui, Icon::FIT, ViewAction::Fit.into(), state, actions);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            actions.button(ui, "Open in full", Command::Share);
            ui.add_space(6.0);
            ui.add(Label::new(numbers::count(state.status.generation)).truncate());
        });
    });
}

/// Shows the buttons at the right of the toolbar, from right to left, as far as there is room. The
/// menus have all these actions too.
fn view_buttons(ui: &mut Ui, state: &State, actions: &mut Actions) {
    if state.host == Host::Page {
        actions.button(ui, "Share", Command::Share);
    }
    let buttons: [(Icon, Action); _] = [
        (Icon::HELP, ViewAction::Help.into()),
        (Icon::GALLERY, ViewAction::ToggleGallery.into()),
        (Icon::LIBRARY, ViewAction::ToggleLibrary.into()),
        (Icon::GRAPH, ViewAction::ToggleGraph.into()),
        (Icon::CENSUS, RunAction::Census { settles_first: false }.into()),
        (Icon::IDENTIFY, RunAction::Identify.into()),
        (Icon::FOLLOW, ViewAction::ToggleTracking(Tracking::Follow).into()),
        (Icon::FIT, ViewAction::Fit.into()),
    ];
    for (icon, action) in buttons {
        if ui.available_width() >= BUTTON_SIDE {
            button(ui, icon, action, state, actions);
        }
    }
}

fn step_field(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let mut generations = state.step_size;
    let field = DragValue::new(&mut generations)
        .range(1..=MAX_STEP_SIZE)
        .speed(0.05 * state.step_size as f64)
        .custom_formatter(|count, _| {
            if count < 1e6 { numbers::count(count as u64) } else { numbers::rate(count) }
        })
        .custom_parser(|text| Some(numbers::parse_count(text).ok()? as f64))
        .update_while_editing(false)
        .prefix("Step: ");
    if ui.add(field).on_hover_text("Generations in a step. D doubles it, and H halves it").changed()
    {
        actions.push(RunAction::SetStepSize(generations));
    }
}

fn speed_slider(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let mut speed = state.speed;
    let room_for_share = if state.host == Host::Page { SHARE_BUTTON_ROOM } else { 0.0 };
    ui.spacing_mut().slider_width = (ui.available_width() - room_for_share).clamp(20.0, 90.0);
    let slider = Slider::new(&mut speed.0, 0..=Speed::FASTEST.0).show_value(false);
    if ui.add(slider).on_hover_text(format!("Speed: {} (+ and -)", state.speed)).changed() {
        actions.push(RunAction::SetSpeed(speed));
    }
    if ui.available_size_before_wrap().x > 110.0 + room_for_share {
        ui.add_space(4.0);
        ui.label(speed.to_string());
    }
}

/// Shows an icon button for `action`. Its tooltip, and its name for screen readers, come from the
/// action's menu item.
fn button(ui: &mut Ui, icon: Icon, action: Action, state: &State, actions: &mut Actions) {
    let binding = || {
        keys::bindings(state.host).find(|it| it.action == action).expect("every button has a key")
    };
    let is_lit = state.is_switched_on(&action) || action == Command::RunOrPause.into();
    let is_available = state.is_available(&action);
    let button = Button::selectable(is_lit, "").min_size(vec2(BUTTON_SIDE, BUTTON_SIDE));
    let response = ui.add_enabled(is_available, button).on_hover_ui(|ui| {
        ui.label(format!("{} ({})", binding().label, binding().hints(ui.ctx()).join(" or ")));
    });
    response.widget_info(|| WidgetInfo::labeled(Role::Button, is_available, binding().label));
    let colour = ui.visuals().text_color().gamma_multiply(if is_available { 1.0 } else { 0.35 });
    icon.paint(ui.painter(), response.rect.center().round(), colour);
    actions.on_click(response, action);
}
