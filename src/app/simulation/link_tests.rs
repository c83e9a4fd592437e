//! Tests of the boards in links, with no window.

use super::document::Document;
use super::recovery_tests::edit_in_every_way;
use super::tests::{draw, finish_replay, go_to, open, open_and_run_to};
use crate::Engine;
use crate::app::link::Link;
use crate::board::setup::Setup;
use crate::platform::control::Control;

/// Shares `document`, and checks that the link opens as the same board.
fn shared(document: &Document) -> (Link, Document) {
    let fragment = Link { zoom: 1.0, ..document.link().unwrap() }.fragment().unwrap();
    let link = Link::of_fragment(&fragment).unwrap();
    let mut opened = Document::of_link(&Engine::cpu(), &link).unwrap();
    finish_replay(&mut opened);
    let state = |it: &Document| (format!("{:?}", it.board), it.board.summary().unwrap().hash);
    assert_eq!(state(&opened), state(document));
    assert!(opened.script == document.script && !opened.has_work_to_recover());
    (link, opened)
}

#[test]
fn a_board_with_too_many_cells_to_list_is_shared_as_its_tree() {
    let document = open_and_run_to("gosper-gun", 1 << 40);
    let link = document.link().unwrap();
    assert!(link.rle.starts_with("[M2]") && link.changes.is_empty());
    let opened = Document::of_link(&Engine::auto_with_gpu(None), &link).unwrap();
    assert!(opened.board.has_same_states(&document.board).unwrap());
    assert_eq!(opened.board.generation(), 1 << 40);
}

fn large_soup() -> Document {
    let setup = Setup::default().with_soup(0.5, 1).with_rule("Life:T700,700").unwrap();
    Document::open(&Engine::cpu(), &setup, Control::NONE).unwrap()
}

#[test]
fn a_large_soup_is_shared_as_its_seed_and_the_changes_that_still_count() {
    let mut document = large_soup();
    go_to(&mut document, 9);
    assert!(shared(&document).0.soup.is_some());
    draw(&mut document, &[(5, 5)]);
    document.reset().unwrap();
    go_to(&mut document, 3);
    draw(&mut document, &[(7, 7), (8, 8)]);
    go_to(&mut document, 6);
    assert_eq!(shared(&document).0.changes.len(), 1);
}

#[test]
fn a_soup_under_another_rule_is_shared_as_its_seed_without_what_came_before() {
    let mut document = large_soup();
    draw(&mut document, &[(5, 5)]);
    document.restart_soup("HighLife".parse().unwrap(), Control::NONE).unwrap();
    go_to(&mut document, 4);
    let (link, _) = shared(&document);
    assert_eq!((link.soup, link.changes.len()), (Some((0.5, 1)), 0));
}

#[test]
fn a_script_keeps_its_places_and_times_after_a_run_and_erased_cells_stay_private() {
    for (script, has_changes) in [("STOP 50", false), ("LOOP 50", true)] {
        let text = format!("#C [[ {script} LABEL 1 1 8 \"Here\" ]]\nx = 4, y = 4\n$2bo$3bo$b3o!");
        let mut document = Document::of_clipboard(&Engine::cpu(), &text, <_>::default()).unwrap();
        go_to(&mut document, 20);
        assert_eq!(shared(&document).1.start().is_some(), has_changes);
        edit_in_every_way(&mut document);
        assert_eq!(!shared(&document).0.changes.is_empty(), has_changes);
    }
}

#[test]
fn a_link_with_impossible_changes_is_refused() {
    let rle = open("glider").link().unwrap().rle;
    for changes in [
        r#"[[5, "start_here"], [4, "start_here"]]"#,
        r#"[[0, {"open": {"soup": null, "generation": 0}}]]"#,
        r#"[[0, {"edit": {"erase": [9223372036854775807, 0, 9, 9]}}]]"#,
        r#"[[0, {"edit": {"grid": ["0x0", "torus"]}}]]"#,
        r#"[[0, {"draw": ["o!", 9]}]]"#,
    ] {
        let link = |changes| Link { rle: rle.clone(), changes, ..Link::default() };
        let opened =
            serde_json::from_str(changes).map(|it| Document::of_link(&Engine::cpu(), &link(it)));
        assert!(!opened.is_ok_and(|it| it.is_ok()), "{changes}");
    }
}
