//! Carries out the actions that move the camera, show or hide panels, and change the theme.

use crate::Rect;
use crate::app::action::ViewAction;
use crate::app::dialogs::Dialog;
use crate::app::glide::Glide;
use crate::app::model::Model;
use crate::app::panels::MIN_WIDTH_FOR_ONE_ROW;
use crate::app::state::State;
use crate::app::view::{Position, Tracking};
use crate::render::Theme;

/// An arrow key moves the view by this fraction of its size.
const ARROW_PAN: f64 = 0.1;
/// After `FlyTo`, the view shows this many cells on each side of the object.
const FLY_TO_MARGIN: i64 = 16;

pub fn apply(Model { state, context, dialog, .. }: &mut Model, action: ViewAction) {
    use ViewAction::{CentreOn, Drag, FitBoard, FlyTo, Pan, ShowViewpoint, Zoom, ZoomIn, ZoomOut};
    let (status, view) = (&state.status, &mut state.view);
    let (board, middle) = (status.board_rect(), view.camera.viewport.map(|length| length / 2.0));
    let zooms = matches!(action, ZoomIn | ZoomOut | Zoom { .. });
    // Moving the view by hand ends any tracking. Zooming ends only the kinds that set the zoom.
    view.tracking.take_if(|tracking| match action {
        FlyTo(_) | CentreOn(_) | ShowViewpoint(_) | Pan(..) | Drag(_) | FitBoard => true,
        _ => zooms && matches!(tracking, Tracking::AutoFit | Tracking::Waypoints),
    });
    if zooms || matches!(action, FlyTo(_) | Pan(..) | Drag(_) | ViewAction::ToggleTracking(_)) {
        view.fitted = None;
    }
    match action {
        ViewAction::FlyTo(object) => {
            let now = context.input(|input| input.time);
            view.glide = Some(Glide::new(view.camera, object.grown(FLY_TO_MARGIN), now));
        }
        ViewAction::AskForCell => {
            let (x, y) = view.camera.cell_at(middle);
            *dialog = Some(Dialog::GoToCell(format!("{x}, {y}")));
        }
        ViewAction::CentreOn(cell) => {
            view.glide = None;
            view.pending_position = Some(Position { cell, offset: [0.5; 2], zoom: None });
        }
        ViewAction::ShowViewpoint(viewpoint) => view.show(viewpoint),
        ViewAction::ZoomIn => view.camera.zoom_about(middle, 2.0, board),
        ViewAction::ZoomOut => view.camera.zoom_about(middle, 0.5, board),
        ViewAction::Zoom { pivot, factor } => view.camera.zoom_about(pivot, factor, board),
        ViewAction::Pan(right, down) => {
            let [width, height] = view.camera.viewport.map(|length| (length * ARROW_PAN).round());
            view.camera.pan([-f64::from(right) * width, -f64::from(down) * height], board);
        }
        ViewAction::Drag(pixels) => view.camera.pan(pixels, board),
        ViewAction::Hover(pixel) => {
            state.pointer_cell = pixel.map(|it| view.camera.cell_at(it));
            if let (Some(paste), Some(cell)) = (&mut state.editor.paste, state.pointer_cell) {
                paste.pointer = cell;
            }
        }
        ViewAction::Fit => {
            view.tracking = None;
            view.fitted = Some(status.bounds.unwrap_or_else(|| status.opening_view()))
        }
        ViewAction::ToggleTracking(how) => {
            view.tracking = Some(how).filter(|&how| view.tracking != Some(how))
        }
        // Of the unbounded board, this shows the middle and any cells beyond it.
        ViewAction::FitBoard => {
            view.fitted = Rect::union_of_options(Some(status.size.rect()), status.bounds)
        }

        ViewAction::ToggleLibrary => {
            // A narrow window has room for one panel, so the library replaces the inspector there.
            let is_narrow = context.content_rect().width() < MIN_WIDTH_FOR_ONE_ROW;
            let was_hidden = state.inspection.tab.take_if(|_| is_narrow).is_some();
            state.shows_library = was_hidden || !state.shows_library;
        }
        ViewAction::ToggleGallery => state.shows_gallery ^= true,
        ViewAction::ToggleGraph => state.settings.shows_graph ^= true,
        ViewAction::ToggleLogScale => state.settings.has_log_scale ^= true,
        ViewAction::ToggleGrid => {
            state.appearance.has_grid ^= true;
            state.settings.has_grid = state.appearance.has_grid;
        }
        ViewAction::ToggleTheme => set_theme(state, state.appearance.theme.opposite()),
        ViewAction::NextTheme => set_theme(state, state.appearance.theme.next()),
        ViewAction::SetTheme(theme) => set_theme(state, theme),
        ViewAction::DismissMessage => state.message = None,
        ViewAction::Help => *dialog = Some(Dialog::Help),
    }
}

fn set_theme(State { settings, appearance, .. }: &mut State, theme: Theme) {
    (settings.theme, appearance.theme) = (theme, theme);
    appearance.colours.clear();
}
