//! Tests of the view, the themes, the settings, the graph and the library.

use egui::{Key, Modifiers};

use egui_kittest::kittest::Queryable;

use super::driver::Window;
use crate::Engine;
use crate::app::action::{FileAction, FilePurpose};
use crate::render::Theme;

#[test]
fn settings_are_remembered_and_a_damaged_file_of_them_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/settings.json");
    let launch = || Window::launch(Engine::cpu(), None, Some(path.clone()));
    launch().key(Modifiers::NONE, Key::T);
    assert_eq!(launch().state().settings.theme, Theme::Light);

    std::fs::write(&path, "\u{feff}{\"theme\": \"ocean\", \"from_the_future\": 1}\r\n").unwrap();
    assert_eq!(launch().state().settings.theme, Theme::Ocean);

    let released = r#"{"theme": "ink", "shows_graph": true, "has_log_scale": true,
        "pauses_when_periodic": true, "recent_files": ["/a.rle"], "folder": "/"}"#;
    std::fs::write(&path, released).unwrap();
    let old = launch().state().settings.clone();
    assert!(old.shows_graph && old.has_log_scale && old.pauses_when_periodic && old.has_grid);
    assert_eq!((old.theme, old.recent_files.len(), old.folder), (Theme::Ink, 1, Some("/".into())));

    std::fs::write(&path, "{\"theme\": ").unwrap();
    launch().key(Modifiers::NONE, Key::P);
    assert!(launch().state().settings.shows_graph);
    assert_eq!(std::fs::read(path.with_extension("json.old")).unwrap(), b"{\"theme\": ");
}

#[test]
fn heat_is_worked_out_only_under_a_theme_that_shows_it() {
    let mut window = Window::open(Some("acorn"));
    let has_heat =
        |window: &mut Window| window.state().status.density_map.as_ref().map(|it| it.has_heat);
    window.wait(|window| has_heat(window) == Some(false));
    window.open_submenu("View", "Theme");
    window.choose("Fire age, trails and activity");
    window.wait(|window| has_heat(window) == Some(true));
    window.key(Modifiers::NONE, Key::T);
    assert_eq!(window.state().settings.theme, Theme::Ink);
    window.key(Modifiers::SHIFT, Key::T);
    window.key(Modifiers::NONE, Key::N);
    window.wait(|window| has_heat(window) == Some(false));
}

#[test]
fn errors_and_warnings_have_the_contrast_of_body_text() {
    let window = Window::open(None);
    let luminance = |colour: egui::Color32| {
        let linear = egui::Rgba::from(colour);
        0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
    };
    for theme in [egui::Theme::Dark, egui::Theme::Light] {
        let visuals = &window.0.ctx.style_of(theme).visuals;
        for text in [visuals.error_fg_color, visuals.warn_fg_color] {
            let ratio = luminance(text) / luminance(visuals.panel_fill);
            assert!(ratio.max(ratio.recip()) >= 7.0, "{text:?}: {ratio}");
        }
    }
}

#[test]
fn escape_stops_a_run_before_it_drops_the_selection() {
    let mut window = Window::open(Some("pulsar"));
    window.key(Modifiers::COMMAND, Key::A);
    window.key(Modifiers::NONE, Key::Space);
    window.wait(|window| window.state().status.is_running);
    window.key(Modifiers::NONE, Key::Escape);
    window.wait(|window| !window.state().status.is_running);
    assert!(window.state().editor.selection.is_some());
    window.key(Modifiers::NONE, Key::Escape);
    assert!(window.state().editor.selection.is_none());
}

#[test]
fn the_origin_is_marked() {
    let mut window = Window::open(None);
    let origin = window.point_of((0, 0));
    let is_mark = |it: &egui::epaint::ClippedShape| matches!(it.shape, egui::Shape::Circle(circle) if circle.center.distance(origin) < 1.0);
    assert!(window.0.output().shapes.iter().any(is_mark));
}

#[test]
fn the_timeline_is_scrubbed_both_ways() {
    let mut window = Window::open(Some("r-pentomino"));
    window.go_to("1103");
    window.wait_for(1103, 116);
    window.scrub(0.5);
    window.wait(|window| (545..560).contains(&window.state().status.generation));
    window.scrub(0.0);
    window.wait_for(0, 5);
    window.scrub(1.0);
    window.wait_for(1103, 116);
}

#[test]
fn the_view_follows_a_ship_or_keeps_a_growing_pattern_fitted_until_it_is_panned() {
    for (pattern, (modifiers, key), population) in [
        ("glider", (Modifiers::NONE, Key::W), 5),
        ("r-pentomino", (Modifiers::COMMAND, Key::F), 116),
    ] {
        let mut window = Window::open(Some(pattern));
        let zoom = window.state().view.camera.pixels_per_cell();
        window.key(modifiers, key);
        window.go_to("5000");
        window.wait_for(5000, population);
        window.0.run_steps(3);
        let crate::app::state::State { view, status, .. } = window.state();
        let region = view.camera.visible_region(status.size.rect()).unwrap();
        assert!(region.area.contains(status.bounds.unwrap()));
        assert_eq!(view.camera.pixels_per_cell() == zoom, key == Key::W);
        window.key(Modifiers::NONE, Key::ArrowLeft);
        assert_eq!(window.state().view.tracking, None);
    }
}

#[test]
fn the_board_has_the_window_even_when_a_period_is_found() {
    let mut window = Window::launch(Engine::hashlife(), Some("pulsar"), None);
    window.key(Modifiers::NONE, Key::Space);
    for text in ["Period 3 since generation 0", "Unbounded", "gen/s"] {
        window.wait_for_text(text);
    }
    assert!(window.0.get_by_label_contains("Period 3").rect().top() > 730.0);
    assert!(window.0.query_by_label_contains("cells/s").is_none());
    assert!(window.state().view.camera.viewport[1] > 0.88 * 760.0 * 1.5);
}

#[test]
fn the_graph_has_a_log_scale_tells_its_values_and_is_exported() {
    let mut window = Window::open(Some("r-pentomino"));
    for (generation, population) in [(1, 6), (2, 7)] {
        window.key(Modifiers::NONE, Key::N);
        window.wait_for(generation, population);
    }
    window.choose("Population graph");
    window.choose("Log scale");
    assert!(window.state().settings.has_log_scale);
    let controls = window.0.get_by_label("Log scale").rect();
    window.0.hover_at(controls.left_center() - egui::vec2(100.0, 0.0));
    window.wait_for_text("Generation 2: population 7");

    window.act(FileAction::UsePath(FilePurpose::Graph, window.path("growth")));
    window.wait_for_text("Exported");
    let text = std::fs::read_to_string(window.path("growth.csv")).unwrap();
    assert_eq!(text, "generation,population\n0,5\n1,6\n2,7\n");
    window.act(FileAction::UsePath(FilePurpose::Graph, window.path("growth.svg")));
    window.wait_for_text("growth.svg");
    let plot = std::fs::read_to_string(window.path("growth.svg")).unwrap();
    assert!(plot.starts_with("<svg") && plot.contains("Population"));
}

#[test]
fn the_graph_fills_in_the_generations_that_a_jump_skipped() {
    let mut window = Window::launch(Engine::cpu(), Some("r-pentomino"), None);
    window.go_to("1103");
    window.wait_for(1103, 116);
    window.key(Modifiers::NONE, Key::P);
    window.wait(|window| window.state().status.populations.0.len() == 1104);
    let points = &window.state().status.populations.0;
    assert_eq!(points.iter().max_by_key(|point| point.1), Some(&(821, 319)));
}

#[test]
fn identify_names_no_onset_that_it_did_not_see() {
    let mut window = Window::launch(Engine::cpu(), Some("pulsar"), None);
    window.go_to("90");
    window.wait_for_text("Period 3 since generation 0");
    window.wait_for(90, 72);
    window.key(Modifiers::NONE, Key::I);
    window.wait_for_text("Oscillator with period 3");
    assert!(window.0.query_by_label_contains("from generation").is_none());
}

#[test]
fn the_notes_are_those_of_the_open_pattern() {
    let mut window = Window::open(None);
    window.key(Modifiers::SHIFT, Key::I);
    window.wait_for_text("It has no comments");
    window.drop_file("blinker.rle", "#N Blinker\n#O John Conway\n#C The smallest oscillator.\n3o!");
    for text in ["Blinker", "By John Conway", "The smallest oscillator."] {
        window.wait_for_text(text);
    }
}

#[test]
fn a_recent_file_is_opened_again_in_a_later_launch() {
    let folder = tempfile::tempdir().unwrap();
    let [settings, pattern] = ["settings.json", "row.rle"].map(|name| folder.path().join(name));
    std::fs::write(&pattern, "7o!").unwrap();
    drop(Window::launch(Engine::cpu(), pattern.to_str(), Some(settings.clone())));
    let mut window = Window::launch(Engine::cpu(), None, Some(settings));
    window.open_submenu("File", "Open recent");
    window.choose("row.rle");
    window.wait_for(0, 7);
}

#[test]
fn the_library_lists_the_best_name_first() {
    let mut window = Window::open(None);
    window.choose("Pattern library");
    window.search_library("Glider");
    let tops =
        ["glider", "klein-glider", "eater"].map(|name| window.0.get_by_label(name).rect().top());
    assert!(tops.is_sorted(), "{tops:?}");
}

#[test]
fn a_folder_is_browsed_with_thumbnails_and_a_click_opens_a_file() {
    let mut window = Window::open(None);
    let inner = window.path("inner");
    std::fs::create_dir(&inner).unwrap();
    for (name, text) in [("bad.rle", "?"), ("Wide.RLE", "900o$o!"), ("photo.jpg", "")] {
        std::fs::write(inner.join(name), text).unwrap();
    }
    window.act(FileAction::Browse(window.path("")));
    window.choose_each(&["Pattern library", "Folder", "inner", "Wide.RLE"]);
    window.wait_for(0, 901);
    assert!(window.0.query_by_label("photo.jpg").is_none());
    window.choose("Up");
    window.wait_for_text("inner");

    let listed =
        crate::app::folder::Folder::read(&inner, Default::default(), Default::default()).unwrap();
    window.wait(|_| listed.files.iter().all(|file| file.1.get().is_some()));
    let [bad, wide] = [0, 1].map(|index| listed.files[index].1.get().unwrap());
    assert!(bad.cells.is_empty() && bad.detail.contains("line 1"));
    assert_eq!((wide.cells.bounds().unwrap().width, &*wide.detail), (29, "901 cells, B3/S23"));
}

#[test]
fn a_folder_of_rule_files_is_chosen_and_remembered() {
    let [home, rules] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [settings, pattern] = ["settings.json", "a.rle"].map(|name| home.path().join(name));
    let table = "@RULE Still\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n";
    std::fs::write(rules.path().join("Still.rule"), table).unwrap();
    std::fs::write(&pattern, "x = 2, y = 1, rule = Still\nAB!").unwrap();

    let mut window = Window::launch(Engine::cpu(), None, Some(settings.clone()));
    window.key(Modifiers::COMMAND, Key::U);
    window.answer(pattern.to_str().unwrap());
    window.wait_for_text("is not a folder");
    window.answer(rules.path().to_str().unwrap());
    drop(window);
    Window::launch(Engine::cpu(), pattern.to_str(), Some(settings)).wait_for(0, 2);
}

#[test]
fn a_script_sets_the_view_colours_and_speed_and_stops_or_loops_the_run() {
    let mut window = Window::open(None);
    let open = |window: &mut Window, script: &str| {
        window.drop_file("post.rle", format!("#C [[ {script} ]]\nx = 4, y = 4\n$2bo$3bo$b3o!"));
    };
    open(
        &mut window,
        r#"AUTOSTART GPS 60 STEP 3 STOP 40 ZOOM 8 TRACK 1/4 1/4 THEME Inverse COLOR ALIVE Red LABEL 0 0 8 "Here""#,
    );
    window.wait_for(40, 5);
    window.wait(|window| {
        window.state().status.density_map.as_ref().is_some_and(|it| it.generation == 40)
    });
    let state = window.state();
    let camera = state.view.camera;
    assert_eq!(
        (camera.pixels_per_cell(), camera.cell_at(camera.viewport.map(|it| it / 2.0 + 1.0))),
        (12.0, (12, 12))
    );
    assert_eq!((state.palette().alive, state.palette().dead), ([255, 0, 0], [255; 3]));
    assert_eq!((state.step_size, state.settings.theme), (3, Theme::Dark));
    assert_eq!(state.status.script.labels[0].point, [0.5; 2]);

    open(&mut window, "AUTOSTART LOOP 4");
    window.wait(|window| window.state().status.timeline == Some(0..=4));
    window.wait(|window| window.state().status.generation == 2);
    assert!(window.state().status.is_running && window.state().step_size == 1);
    assert_eq!(window.state().status.timeline, Some(0..=4));
}

#[test]
fn every_gallery_entry_opens_running_with_a_thumbnail_and_leaves_the_users_theme_alone() {
    let mut window = Window::launch(Engine::cpu(), None, None);
    window.choose("Gallery");
    for entry in &crate::app::gallery_entry::ALL {
        window.choose(entry.title);
        window.wait(|window| {
            window.state().status.name == entry.title && window.state().status.generation > 0
        });
        assert!(window.state().status.population > 0);
        let pixels = entry.thumbnail(Theme::Dark).unwrap().0.pixels;
        assert!(pixels.iter().any(|&pixel| pixel != pixels[0]), "{}", entry.title);
    }
    assert_eq!(
        (window.state().appearance.theme, window.state().settings.theme),
        (Theme::Fire, Theme::Dark)
    );
}

#[test]
fn a_pasted_script_opens_on_an_untouched_board_and_is_offered_on_an_edited_one() {
    let post = "Look:\n[code]\nx = 3, y = 3\nbo$2bo$3o!\n#C [[ AUTOSTART GPS 60 STOP 8 ]]\n[/code]";
    let mut window = Window::open(None);
    window.start_paste(post);
    window.wait_for(8, 5);

    window.click((0, 0));
    window.wait_for(8, 6);
    window.start_paste(&post.replace("STOP 8", "STOP 4"));
    window.choose_each(&["Open it as a pattern", "Discard"]);
    window.wait_for(4, 5);
}
