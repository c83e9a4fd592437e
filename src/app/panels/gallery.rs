//! The gallery: a row of example boards to click on, under a hint for new users.

use egui::{
    Align, Align2, Color32, ColorImage, FontId, Label, Layout, Rect, Role, Sense, TextureHandle,
    Ui, WidgetInfo, vec2,
};

use super::MIN_WIDTH_FOR_ONE_ROW;
use crate::app::action::{Actions, ViewAction};
use crate::app::gallery_entry::{self, GalleryEntry};
use crate::app::simulation::Command;
use crate::app::state::State;
use crate::app::theme;
use crate::platform::threads::Task;
use crate::render::Theme;

const HINT: &str = "Scroll to zoom, drag to move, Space to pause. Take the pencil to draw, or press ? for every key.";
const HINT_FOR_PHONES: &str = "Drag to move, and pinch to zoom.";
/// In a lower window, and in a narrow one, the thumbnails are half as tall.
const MIN_HEIGHT_FOR_LARGE_THUMBNAILS: f32 = 480.0;
const THUMBNAIL_HEIGHT: f32 = 63.0;
const TITLE_HEIGHT: f32 = 20.0;

/// A picture, and the colour to fill the rest of its card with.
type Thumbnail = (TextureHandle, Color32);

pub struct Gallery {
    /// The theme that the thumbnails are drawn in.
    pub theme: Theme,
    /// The thread that makes the thumbnails. A thumbnail that fails is `None`, and its card stays
    /// blank.
    task: Option<Task<Vec<Option<Thumbnail>>>>,
    thumbnails: Vec<Option<Thumbnail>>,
}

impl Gallery {
    pub fn new(context: egui::Context, theme: Theme) -> Self {
        let task = Task::start(move |_| {
            let texture = |entry: &GalleryEntry| {
                let (image, background) = entry.thumbnail(theme).ok()?;
                let size = [image.width, image.height].map(|pixels| pixels as usize);
                let image = ColorImage::from_rgb(size, image.pixels.as_flattened());
                Some((
                    context.load_texture(entry.title, image, Default::default()),
                    theme::colour(background),
                ))
            };
            gallery_entry::ALL.iter().map(texture).collect()
        });
        Self { theme, task: Some(task), thumbnails: Vec::new() }
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        self.thumbnails.extend(Task::take_result_if_finished(&mut self.task).into_iter().flatten());
        if self.task.is_some() {
            ui.ctx().request_repaint_after_secs(0.1);
        }
        ui.add_space(3.0);
        let rows = if ui.available_width() < MIN_WIDTH_FOR_ONE_ROW { 2 } else { 1 };
        let is_phone =
            rows > 1 || ui.ctx().content_rect().height() < MIN_HEIGHT_FOR_LARGE_THUMBNAILS;
        let hint = if is_phone { HINT_FOR_PHONES } else { HINT };
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                actions.button(ui, "Hide", ViewAction::ToggleGallery);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(hint).truncate())
                });
            });
        });
        let height = if is_phone { THUMBNAIL_HEIGHT / 2.0 } else { THUMBNAIL_HEIGHT };
        ui.columns(gallery_entry::ALL.len() / rows, |columns| {
            for (index, entry) in gallery_entry::ALL.iter().enumerate() {
                let ui = &mut columns[index % columns.len()];
                let thumbnail = self.thumbnails.get(index).and_then(Option::as_ref);
                if card(ui, entry, thumbnail, height, state.status.name == entry.title) {
                    let setup = entry.setup(&state.gpu, state.settings.theme);
                    actions.push(Command::Open { setup, run: true });
                }
            }
        });
    }
}

/// Shows one entry's card, whose picture is `height` points tall. Returns whether it was clicked.
fn card(
    ui: &mut Ui,
    entry: &GalleryEntry,
    thumbnail: Option<&Thumbnail>,
    height: f32,
    is_open: bool,
) -> bool {
    let size = vec2(ui.available_width(), height + TITLE_HEIGHT);
    let (area, response) = ui.allocate_exact_size(size, Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, entry.title));
    let (picture, painter) = (area.with_max_y(area.top() + height), ui.painter());
    if let Some((texture, background)) = thumbnail {
        let size = texture.resolution_vec2();
        let fitted =
            Rect::from_center_size(picture.center(), size * (picture.size() / size).min_elem());
        painter.rect_filled(picture, 2, *background);
        painter.image(
            texture.id(),
            fitted,
            Rect::from_min_size([0.0; 2].into(), [1.0; 2].into()),
            Color32::WHITE,
        );
    }
    let mut stroke = ui.visuals().window_stroke;
    if is_open || response.hovered() {
        stroke = (2.0, theme::accent(ui.ctx().theme())).into();
    }
    painter.rect_stroke(picture, 2, stroke, egui::StrokeKind::Inside);
    let colour = ui.visuals().text_color();
    painter.text(
        area.center_bottom() - vec2(0.0, 2.0),
        Align2::CENTER_BOTTOM,
        entry.title,
        FontId::proportional(13.0),
        colour,
    );
    response
        .on_hover_text(entry.description)
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .clicked()
}
