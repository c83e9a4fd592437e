//! Tests of recovery copies, with no window.

use std::fs;
use std::path::Path;

use super::document::Document;
use super::recovery::{LockedFolder, Recovery, abandoned_copies, recover};
use super::tests::{draw, finish_replay, go_to, open, open_and_run_to, undo};
use super::{PasteMode, SavedPart, SelectionEdit, UserEdit};
use crate::board::setup::{Setup, Soup};
use crate::pattern::rule_line::RuleLine;
use crate::platform::control::Control;
use crate::testing::{all_cells, cells, rule, size, wait_until};
use crate::{Cells, Engine, Rect};

fn recovery_in(parent: &Path) -> Recovery {
    let mut recovery = Recovery::default();
    recovery.parent = Some(parent.to_owned());
    recovery
}

/// Waits until the copy is up to date, as it soon is after each command. Then it ends `recovery`
/// with no last write, and opens the copy as the next window would.
pub fn kill_and_recover(document: &Document, mut recovery: Recovery) -> (Document, Recovery) {
    wait_until(|| recovery.update(document, false).map(|()| recovery.due.is_none()).unwrap());
    let parent = recovery.parent.clone().unwrap();
    drop(recovery);
    // A process that another test is starting may hold the lock for a moment longer.
    wait_until(|| !abandoned_copies(&parent).is_empty());
    let folder = fs::read_dir(&parent).unwrap().next().unwrap().unwrap().path();
    let (mut document, mut recovery) =
        (recover(document.board.engine(), &folder).unwrap(), recovery_in(&parent));
    wait_until(|| {
        recovery.folder = LockedFolder::lock(folder.clone()).ok();
        recovery.folder.is_some()
    });
    finish_replay(&mut document);
    (document, recovery)
}

fn state(document: &Document) -> (String, Cells) {
    (format!("{:?}", document.board), all_cells(&document.board))
}

/// Makes one edit of every kind, with runs between them.
pub fn edit_in_every_way(document: &mut Document) {
    let (area, soup) = (Rect::new(-9, -9, 7, 5), Soup { density: 0.37, seed: u64::MAX });
    let table = "@RULE Still\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:none\n";
    let states = Cells::from_states([(0, 0, 255), (2, 1, 1), (3, 1, 25)]).unwrap();
    let edits = [
        UserEdit::Fill(area.grown(9), soup),
        UserEdit::Erase(area),
        UserEdit::Generation(1000),
        UserEdit::Generation(7),
        UserEdit::Paste { cells: cells("glider"), area, mode: PasteMode::Xor },
        UserEdit::EraseOutside(area.grown(7)),
        UserEdit::Rule("B2o/S2m34H:K300*,200".parse().unwrap()),
        UserEdit::Grid(size(400, 300), "torus-x+3".parse().unwrap()),
        UserEdit::Rule(RuleLine { rule: rule(table), grid: None }),
        UserEdit::Paste { cells: states, area, mode: PasteMode::Copy },
    ];
    for edit in edits {
        document.edit(edit).unwrap();
        go_to(document, document.board.generation() + 1);
    }
    document.draw(vec![(40, 40), (41, 42)], 200).unwrap();
    document.end_stroke().unwrap();
    document.select(Some(area));
    for edit in [SelectionEdit::Move(-3, 2), SelectionEdit::Advance, SelectionEdit::Move(9, 9)] {
        document.edit_selection(edit).unwrap();
    }
}

#[test]
fn soups_under_other_rules_are_recovered_and_can_then_be_undone() {
    let (folder, mut document) = (tempfile::tempdir().unwrap(), open("acorn"));
    let (mut expected, mut soups) = (Vec::new(), Vec::new());
    for name in ["HighLife", "Star Wars"] {
        expected.push(state(&document));
        go_to(&mut document, 5);
        expected.push(state(&document));
        document.restart_soup(rule(name), Control::NONE).unwrap();
        assert_eq!((document.board.rule(), document.board.generation()), (rule(name), 0));
        soups.push(all_cells(&document.board));
    }
    assert!(soups[0] == soups[1] && !soups[0].is_empty());
    let (mut recovered, _) = kill_and_recover(&document, recovery_in(folder.path()));
    assert_eq!(state(&recovered), state(&document));
    for expected in expected.into_iter().rev() {
        for document in [&mut document, &mut recovered] {
            undo(document);
            assert_eq!(state(document), expected);
        }
    }
}

#[test]
fn edits_far_out_on_the_open_board_are_recovered_and_can_then_be_undone() {
    let (folder, mut document) =
        (tempfile::tempdir().unwrap(), open_and_run_to("r-pentomino", 1 << 58));
    let (far, soup) = ((1 << 60) + 1, Soup { density: 0.4, seed: 1 });
    draw(&mut document, &[(far, -far), (far + 1, -far)]);
    document.edit(UserEdit::Fill(Rect::new(-far, far, 9, 9), soup)).unwrap();
    document.select(Some(Rect::new(-far, far, 9, 5)));
    document.edit_selection(SelectionEdit::Move(2 * far, 3)).unwrap();
    document.edit(UserEdit::Erase(Rect::new(-far, -far, 1 << 60, 1 << 61))).unwrap();
    let (mut recovered, _) = kill_and_recover(&document, recovery_in(folder.path()));
    while document.can_undo() {
        assert_eq!(state(&recovered), state(&document));
        [&mut document, &mut recovered].into_iter().for_each(undo);
    }
    assert_eq!(state(&recovered), state(&open("r-pentomino")));
}

#[test]
fn every_kind_of_edit_is_recovered_and_can_then_be_undone() {
    let (folder, mut document) = (tempfile::tempdir().unwrap(), open("acorn"));
    edit_in_every_way(&mut document);
    let (mut recovered, _) = kill_and_recover(&document, recovery_in(folder.path()));
    while document.can_undo() {
        assert_eq!(state(&recovered), state(&document));
        [&mut document, &mut recovered].into_iter().for_each(undo);
    }
    assert_eq!(state(&recovered), state(&open("acorn")));
}

#[test]
fn an_edit_before_a_reset_and_the_files_name_are_recovered_even_if_the_file_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.rle");
    fs::write(&path, "2o$2o!").unwrap();
    let mut document = open(path.to_str().unwrap());
    go_to(&mut document, 300);
    let area = Rect::new(20, 20, 3, 3);
    document.edit(UserEdit::Paste { cells: cells("glider"), area, mode: PasteMode::Or }).unwrap();
    document.reset().unwrap();
    fs::write(&path, "o!").unwrap();

    let parent = folder.path().join("recovery");
    let (mut document, mut recovery) = kill_and_recover(&document, recovery_in(&parent));
    assert_eq!((&*document.name, &document.file), ("mine.rle", &Some(path.clone())));
    undo(&mut document);
    assert_eq!((document.board.generation(), document.board.population().unwrap()), (300, 9));

    document.save(&path, SavedPart::Present).unwrap();
    recovery.update(&document, false).unwrap();
    assert_eq!(fs::read_dir(parent).unwrap().count(), 0);
}

#[test]
fn a_soup_is_stored_as_its_seed_and_a_snapshot_saves_the_replay_unless_it_is_damaged() {
    let (parent, setup) = (tempfile::tempdir().unwrap(), Setup::default().with_soup(0.5, 3));
    let setup = setup.with_rule("Life:T1000,1000").unwrap();
    let mut document = Document::open(&Engine::cpu(), &setup, Control::NONE).unwrap();
    go_to(&mut document, 40);
    draw(&mut document, &[(0, 0), (1, 0)]);
    let mut recovery = recovery_in(parent.path());
    recovery.update(&document, false).unwrap();
    let folder = recovery.folder.as_ref().unwrap().path.clone();
    let lengths = fs::read_dir(&folder).unwrap().map(|it| it.unwrap().metadata().unwrap().len());
    assert!(lengths.sum::<u64>() < 2000);
    assert!(recover(&Engine::cpu(), &folder).unwrap().is_replaying());

    document.history.running_time = std::time::Duration::from_secs(60);
    recovery.update(&document, false).unwrap();
    let snapshot = folder.join("cells-1-40.gpulife");
    wait_until(|| snapshot.exists());
    assert_eq!(state(&recover(&Engine::cpu(), &folder).unwrap()), state(&document));

    fs::write(snapshot, "damaged").unwrap();
    assert_eq!(state(&kill_and_recover(&document, recovery).0), state(&document));
}

#[test]
fn an_edit_is_written_at_once_even_just_after_another_write() {
    let (parent, mut document) = (tempfile::tempdir().unwrap(), open("block"));
    let mut recovery = recovery_in(parent.path());
    for x in 9..19 {
        draw(&mut document, &[(x, 9)]);
        recovery.update(&document, false).unwrap();
        assert!(recovery.due.is_none());
    }
    let folder = &recovery.folder.as_ref().unwrap().path;
    assert_eq!(state(&recover(&Engine::cpu(), folder).unwrap()), state(&document));
}

#[test]
fn a_write_that_fails_is_reported_and_tried_again() {
    let (folder, mut document) = (tempfile::tempdir().unwrap(), open("block"));
    let parent = folder.path().join("recovery");
    fs::write(&parent, "a file is in the way").unwrap();
    let mut recovery = recovery_in(&parent);
    draw(&mut document, &[(9, 9)]);
    assert!(recovery.update(&document, false).is_err());
    draw(&mut document, &[(9, 10)]);
    fs::remove_file(parent).unwrap();
    assert_eq!(state(&kill_and_recover(&document, recovery).0), state(&document));
}

#[test]
fn a_damaged_or_newer_record_is_refused() {
    let (parent, mut document) = (tempfile::tempdir().unwrap(), open("block"));
    draw(&mut document, &[(9, 9)]);
    let (_, recovery) = kill_and_recover(&document, recovery_in(parent.path()));
    let folder = &recovery.folder.as_ref().unwrap().path;
    let text = fs::read_to_string(folder.join("record.json")).unwrap();
    for (old, new, reason) in [
        (r#""gpulife_recovery":1"#, r#""gpulife_recovery":2"#, "newer"),
        (r#""next":1"#, r#""next":0"#, "out of order"),
        (r#""place":{"step":1"#, r#""place":{"step":2"#, "out of order"),
        ("}]", "", "damaged"),
    ] {
        fs::write(folder.join("record.json"), text.replace(old, new)).unwrap();
        let error = recover(&Engine::cpu(), folder).err().unwrap().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

/// The last release wrote these files. A blinker was drawn beside a glider, the board was run to
/// generation 3, and one more cell was drawn.
#[test]
fn a_copy_from_the_last_release_opens_and_survives_another_kill() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("old");
    fs::create_dir(&folder).unwrap();
    for name in ["start.gpulife", "present.gpulife"] {
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/old-recovery-copy");
        fs::copy(stored.join(name), folder.join(name)).unwrap();
    }
    let mut recovery = recovery_in(parent.path());
    recovery.folder = Some(LockedFolder::lock(folder.clone()).unwrap());
    let (mut document, _) = kill_and_recover(&recover(&Engine::cpu(), &folder).unwrap(), recovery);
    let counts = |it: &Document| (it.board.generation(), it.board.population().unwrap());
    assert!(counts(&document) == (3, 9) && !folder.join("start.gpulife").exists());
    document.reset().unwrap();
    assert!(counts(&document) == (0, 8) && document.has_unsaved_edits());
}
