//! The colours and spacing of egui's controls, and the switching between the board's themes.

use egui::{Color32, CornerRadius, Theme, vec2};

use crate::render::{self, palette::Colour};

pub fn install(context: &egui::Context) {
    let rgb = Color32::from_rgb;
    for (theme, panel, text, selection) in [
        (Theme::Dark, rgb(26, 29, 32), Color32::from_gray(205), rgb(22, 96, 52)),
        (Theme::Light, rgb(245, 246, 247), Color32::from_gray(35), rgb(170, 224, 188)),
    ] {
        context.style_mut_of(theme, |style| {
            style.spacing.button_padding = vec2(9.0, 4.0);
            style.spacing.item_spacing = vec2(7.0, 6.0);
            style.spacing.window_margin = 14.into();
            style.interaction.selectable_labels = false;
            let visuals = &mut style.visuals;
            (visuals.panel_fill, visuals.window_fill, visuals.selection.bg_fill) =
                (panel, panel, selection);
            (visuals.error_fg_color, visuals.warn_fg_color) = match theme {
                Theme::Dark => (rgb(255, 170, 160), rgb(240, 195, 110)),
                Theme::Light => (rgb(160, 25, 25), rgb(115, 70, 0)),
            };
            visuals.selection.stroke.color = text;
            let widgets = &mut visuals.widgets;
            widgets.noninteractive.fg_stroke.color = text;
            widgets.inactive.fg_stroke.color = text;
            for widget in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
                widget.corner_radius = CornerRadius::same(4);
            }
        });
    }
}

/// Switches the controls to egui's light or dark theme, to match the theme of the `board`.
pub fn follow(context: &egui::Context, board: render::Theme) {
    let theme = if board.is_light() { Theme::Light } else { Theme::Dark };
    if context.options(|options| options.theme_preference != theme.into()) {
        context.set_theme(theme);
        context.request_repaint();
    }
}

/// The colour of the graph and other highlights.
pub fn accent(theme: Theme) -> Color32 {
    match theme {
        Theme::Dark => Color32::from_rgb(70, 220, 110),
        Theme::Light => Color32::from_rgb(20, 125, 60),
    }
}

/// The outline of a selection.
pub const SELECTION: Color32 = Color32::from_rgb(60, 150, 255);
/// The outline of a paste, or of a selection that has been moved and not yet put down.
pub const FLOATING: Color32 = Color32::from_rgb(255, 150, 30);

pub fn colour([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// The ways in which the window's keys and gallery go from one board theme to another.
impl render::Theme {
    fn is_light(self) -> bool {
        matches!(self, Self::Light | Self::Ink)
    }

    /// The light theme for a dark one, or the reverse. The result shows age and trails if this
    /// theme does.
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Dark => Self::Light,
            Self::Light => Self::Dark,
            Self::Fire | Self::Ocean => Self::Ink,
            Self::Ink => Self::Fire,
        }
    }

    /// A theme that shows age and trails, and is as light or as dark as this theme.
    pub(crate) fn with_heat(self) -> Self {
        match self {
            Self::Dark => Self::Fire,
            Self::Light => Self::Ink,
            _ => self,
        }
    }

    pub(crate) fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}
