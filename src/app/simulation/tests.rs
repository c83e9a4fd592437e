//! Tests of the document, its history and the clock, with no window.

use std::time::{Duration, Instant};

use super::clock::{Clock, Speed};
use super::cycle_detector::{DetectionMode, Periodicity};
use super::document::Document;
use super::edits::UserEdit;
use super::timeline::Timeline;
use crate::board::setup::{Setup, Soup};
use crate::platform::control::Control;
use crate::render::populations::Populations;
use crate::testing::wait_until;
use crate::testing::{all_cells, board, cells, size, soup};
use crate::{Engine, Rect};

pub fn open(name: &str) -> Document {
    Document::open(
        &Engine::cpu(),
        &Setup { pattern: Some(name.into()), ..Setup::default() },
        Control::NONE,
    )
    .unwrap()
}

/// Opens a pattern under `auto`, and runs it to a far `generation` as the window's Go to does.
pub fn open_and_run_to(name: &str, generation: u64) -> Document {
    let setup = Setup { pattern: Some(name.into()), ..Setup::default() };
    let mut document = Document::open(&Engine::auto_with_gpu(None), &setup, Control::NONE).unwrap();
    while let left @ 1.. = generation - document.board.generation() {
        document.advance(left, DetectionMode::Sampled).unwrap();
    }
    document
}

pub fn finish_replay(document: &mut Document) {
    while document.is_replaying() {
        document.advance(u64::MAX, DetectionMode::Eager).unwrap();
    }
}

pub fn undo(document: &mut Document) {
    document.undo().unwrap();
    finish_replay(document);
}

pub fn redo(document: &mut Document) {
    document.redo().unwrap();
    finish_replay(document);
}

fn run_to(document: &mut Document, generation: u64) {
    while document.board.generation() < generation {
        document.advance(generation - document.board.generation(), DetectionMode::Eager).unwrap();
    }
}

#[test]
fn every_kind_of_change_is_undone_and_redone_exactly() {
    let area = Rect { x: -3, y: -3, width: 3, height: 3 };
    let changes: [&dyn Fn(&mut Document); 9] = [
        &|document| draw(document, &[(9, 9), (9, 10)]),
        &|document| run_to(document, 50),
        &|document| {
            document.edit(UserEdit::Fill(area.grown(9), Soup { density: 0.5, seed: 1 })).unwrap()
        },
        &|document| document.edit(UserEdit::Erase(area.grown(2))).unwrap(),
        &|document| {
            document
                .edit(UserEdit::Paste { cells: cells("glider"), area, mode: Default::default() })
                .unwrap()
        },
        &|document| document.edit(UserEdit::Rule("HighLife".parse().unwrap())).unwrap(),
        &|document| document.edit(UserEdit::Rule("Life:P200,100".parse().unwrap())).unwrap(),
        &|document| document.reset().unwrap(),
        &|document| document.edit(UserEdit::Clear).unwrap(),
    ];
    let state = |document: &Document| (format!("{:?}", document.board), all_cells(&document.board));
    let mut document = open("acorn");
    let mut states = vec![state(&document)];
    for change in changes {
        change(&mut document);
        assert_ne!(Some(&state(&document)), states.last());
        states.push(state(&document));
    }
    for earlier in states.iter().rev().skip(1) {
        undo(&mut document);
        assert_eq!(&state(&document), earlier);
    }
    for later in &states[1..] {
        redo(&mut document);
        assert_eq!(&state(&document), later);
    }
}

pub fn go_to(document: &mut Document, generation: u64) {
    document.seek(generation).unwrap();
    finish_replay(document);
    run_to(document, generation);
}

pub fn draw(document: &mut Document, cells: &[(i64, i64)]) {
    document.draw(cells.to_vec(), 1).unwrap();
    document.end_stroke().unwrap();
}

#[test]
fn an_edit_comes_back_after_a_step_back_and_forward_and_is_the_first_to_be_undone() {
    let mut document = open("block");
    run_to(&mut document, 10);
    draw(&mut document, &[(20, 20)]);
    let state = |it: &Document| (it.board.generation(), it.board.population().unwrap());
    go_to(&mut document, 9);
    assert_eq!(state(&document), (9, 4));
    go_to(&mut document, 10);
    assert_eq!(state(&document), (10, 5));
    undo(&mut document);
    assert_eq!(state(&document), (10, 4));
    assert!(!document.has_unsaved_edits() && document.notices.is_empty());

    redo(&mut document);
    go_to(&mut document, 5);
    draw(&mut document, &[(30, 30)]);
    assert!(document.notices[0].contains("later generations"));
}

#[test]
fn undoing_an_edit_in_the_past_restores_the_future_that_it_replaced() {
    let mut document = open("gosper-gun");
    go_to(&mut document, 150);
    draw(&mut document, &Vec::from_iter((0..7).map(|x| (x, -40))));
    go_to(&mut document, 100);
    draw(&mut document, &[(0, -50)]);
    undo(&mut document);
    assert!(document.has_unsaved_edits());
    go_to(&mut document, 150);
    assert_eq!(document.board.population().unwrap(), 68);
}

#[test]
fn a_rewound_edit_is_unsaved_and_outlasts_an_undo_of_the_run_or_a_reset() {
    for go_to_start in [Document::undo, Document::reset] {
        let mut document = open("block");
        run_to(&mut document, 10);
        draw(&mut document, &[(20, 20)]);
        go_to(&mut document, 9);
        go_to_start(&mut document).unwrap();
        assert!(document.board.generation() == 0 && document.has_unsaved_edits());
        run_to(&mut document, 10);
        assert_eq!(document.board.population().unwrap(), 5);
    }
}

#[test]
fn a_drawing_is_unsaved_if_only_a_later_generation_of_it_was_saved() {
    let (folder, mut document) = (tempfile::tempdir().unwrap(), open("block"));
    draw(&mut document, &[(20, 20)]);
    run_to(&mut document, 1);
    document.save(&folder.path().join("a.rle"), super::SavedPart::Present).unwrap();
    assert!(!document.has_unsaved_edits());
    document.reset().unwrap();
    assert!(document.has_unsaved_edits());
}

#[test]
fn undo_and_redo_keep_the_timeline_and_the_graph() {
    let mut document = open("r-pentomino");
    run_to(&mut document, 100);
    document.history.timeline().populations.add(100, 121);
    go_to(&mut document, 40);
    draw(&mut document, &[(90, 90)]);
    let shown =
        |it: &Document| (it.history.range(it.place()), it.history.populations(it.place()).0);
    assert_eq!(shown(&document), (Some(0..=40), vec![(0, 5)]));
    for _ in 0..2 {
        undo(&mut document);
        assert_eq!(shown(&document), (Some(0..=100), vec![(0, 5), (100, 121)]));
    }
    redo(&mut document);
    assert_eq!(document.board.generation(), 40);
    assert_eq!(shown(&document).0, Some(0..=100));
}

#[test]
fn a_board_with_no_room_for_a_copy_is_cleared_reset_and_brought_back_by_replay() {
    let setup = Setup::default().with_soup(0.5, 1).with_rule("Life:T1920,1920").unwrap();
    let memory = Document::open(&Engine::cpu(), &setup, Control::NONE).unwrap().board.memory();
    let engine = Engine::cpu().with_memory_limit(memory * 3 / 2);
    let mut document = Document::open(&engine, &setup, Control::NONE).unwrap();
    let hash = |document: &Document| document.board.summary().unwrap().hash;
    let first = hash(&document);
    go_to(&mut document, 20);
    draw(&mut document, &[(0, 0), (1, 0), (2, 0)]);
    go_to(&mut document, 30);
    let last = hash(&document);
    document.reset().unwrap();
    assert_eq!(hash(&document), first);
    undo(&mut document);
    document.edit(UserEdit::Clear).unwrap();
    assert!(!document.history.forget_copies());
    undo(&mut document);
    assert_eq!(hash(&document), last);
}

#[test]
fn a_stopped_replay_keeps_the_later_edits_and_redo_leads_on() {
    let mut document = open("acorn");
    go_to(&mut document, 50);
    draw(&mut document, &[(90, 90)]);
    go_to(&mut document, 60);
    let expected = all_cells(&document.board);
    document.edit(UserEdit::Clear).unwrap();
    document.history.forget_copies();
    document.undo().unwrap();
    document.history.stop_replay();
    assert!(document.board.generation() == 0 && document.has_rewound_edits());
    (0..2).for_each(|_| redo(&mut document));
    assert_eq!(all_cells(&document.board), expected);
}

#[test]
fn the_present_generation_can_become_the_start() {
    let mut document = open("glider");
    run_to(&mut document, 8);
    document.start_here().unwrap();
    run_to(&mut document, 20);
    document.reset().unwrap();
    assert_eq!(document.board.generation(), 8);
    (0..3).for_each(|_| undo(&mut document));
    document.reset().unwrap();
    assert_eq!(document.board.generation(), 0);
}

#[test]
fn going_back_replays_to_the_same_cells() {
    let mut document = open("acorn");
    run_to(&mut document, 1000);
    for generation in [999, 998, 700, 3, 0] {
        go_to(&mut document, generation);
        let mut expected = board(&Engine::cpu(), "acorn");
        expected.step(generation).unwrap();
        assert_eq!(all_cells(&document.board), all_cells(&expected));
    }
}

#[test]
fn copies_stay_within_the_memory_limit_and_close_together_near_the_present() {
    let limit = 16 << 20;
    let engine = Engine::cpu().with_memory_limit(limit);
    let mut board = soup(&engine, size(960, 960), 1);
    let mut timeline = Timeline::default();
    timeline.start(&board).unwrap();
    for _ in 0..400 {
        board.step(5).unwrap();
        timeline.note_step(&board, Duration::from_secs(3600)).unwrap();
        assert!(engine.spare_memory() >= limit / 2);
    }
    let replay = |generation: u64| {
        generation - timeline.latest_up_to(generation).map_or(0, |it| it.generation())
    };
    assert!(replay(1999) < 50 && (0..2000).all(|generation| replay(generation) < 700));
}

#[test]
fn a_jump_forward_starts_from_a_copy_and_gives_the_same_cells() {
    let mut document = open("acorn");
    run_to(&mut document, 900);
    document.history.timeline().keep_copy(&document.board).unwrap();
    run_to(&mut document, 1000);
    let expected = all_cells(&document.board);
    assert!(document.seek(0).unwrap() && document.seek(1000).unwrap());
    assert!(document.board.generation() >= 900);
    run_to(&mut document, 1000);
    assert_eq!(all_cells(&document.board), expected);
}

#[test]
fn the_graph_keeps_the_whole_of_a_long_run() {
    let mut populations = Populations::default();
    (0..50_000).for_each(|generation| populations.add(generation, 1));
    assert!(populations.0.len() <= 2000 && populations.0[0].0 == 0);
    assert!(populations.0.windows(2).all(|pair| pair[1].0 - pair[0].0 < 150));
}

#[test]
fn the_oldest_of_very_many_steps_are_undone_too() {
    let mut document = open("block");
    (10..1020).for_each(|x| draw(&mut document, &[(x, 0)]));
    (0..1010).for_each(|_| undo(&mut document));
    assert_eq!(document.board.population().unwrap(), 4);
}

#[test]
fn the_speed_does_not_depend_on_how_often_the_clock_is_read() {
    for milliseconds in [1, 16, 200] {
        for (speed, in_ten_seconds) in [(Speed::default(), 100), (Speed(10), 10_000)] {
            let start = Instant::now();
            let mut clock = Clock::new(speed, 1, start);
            let tick = |tick: u64| {
                let due = clock.due(start + Duration::from_millis(tick * milliseconds));
                clock.note_done(due);
                due
            };
            let done: u64 = (1..=10_000 / milliseconds).map(tick).sum();
            assert!(done.abs_diff(in_ten_seconds) <= in_ten_seconds / 100, "{done} at {speed}");
        }
    }
}

#[test]
fn a_step_that_takes_several_batches_is_finished_before_the_next() {
    let start = Instant::now();
    let (mut clock, later) =
        (Clock::new(Speed::default(), 1 << 20, start), start + Duration::from_millis(250));
    assert_eq!(clock.due(later), 2 << 20);
    clock.note_done((1 << 20) + 100);
    assert!(clock.is_mid_step() && clock.next_due() <= later);
    assert_eq!(clock.due(later), (1 << 20) - 100);
    clock.note_done((1 << 20) - 100);
    assert!(!clock.is_mid_step() && clock.due(later) == 0);
}

#[test]
fn sampled_detection_finds_the_exact_period_with_whole_batches() {
    let mut document = open("pulsar");
    wait_until(|| document.advance(1000, DetectionMode::Sampled).unwrap());
    wait_until(|| document.detector.poll());
    let Periodicity::Found(cycle) = document.detector.periodicity else { panic!("no period") };
    assert_eq!((cycle.period, cycle.onset), (3, 0));
}
