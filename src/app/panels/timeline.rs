//! A thin slider over the generations that have been run.

use egui::{Role, Sense, Ui, WidgetInfo, vec2};

use crate::app::action::Actions;
use crate::app::simulation::{Command, Status};
use crate::app::theme;
use crate::platform::numbers;

const HEIGHT: f32 = 10.0;

pub fn show(ui: &mut Ui, status: &Status, actions: &mut Actions) {
    let now = status.target.unwrap_or(status.generation);
    let (first, last) = status.timeline.clone().map_or((now, now), |range| range.into_inner());
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, first < last, "Timeline"));
    let rail = area.shrink2(vec2(HEIGHT / 2.0, HEIGHT / 2.0 - 1.5));
    ui.painter().rect_filled(rail, 2, ui.visuals().widgets.inactive.bg_fill);
    if first == last {
        return;
    }
    let (span, accent) = ((last - first) as f64, theme::accent(ui.ctx().theme()));
    let handle =
        rail.lerp_inside(vec2((now.saturating_sub(first) as f64 / span).min(1.0) as f32, 0.5));
    ui.painter().rect_filled(rail.with_max_x(handle.x), 2, accent.gamma_multiply(0.5));
    ui.painter().circle_filled(handle, if response.hovered() { 5.0 } else { 4.0 }, accent);

    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
    let share = f64::from((pointer.x - rail.left()) / rail.width()).clamp(0.0, 1.0);
    let pointed = first + ((share * span).round() as u64).min(last - first);
    if response.is_pointer_button_down_on() && pointed != now || response.clicked() {
        actions.push(Command::GoTo(pointed));
    }
    response.on_hover_text_at_pointer(format!(
        "Generation {} of {}",
        numbers::count(pointed),
        numbers::count(last)
    ));
}
