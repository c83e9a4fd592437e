//! Makes random edits, runs, resets and undos on a document, and kills and recovers it at random.
//! The document is compared with a simple model that stores every state of the board in full.

use std::collections::BTreeSet;

use super::document::Document;
use super::recovery::Recovery;
use super::recovery_tests::kill_and_recover;
use super::tests::{draw, finish_replay, go_to, open, redo, undo};
use super::{SelectionEdit, Turn, UserEdit};
use crate::testing::{all_cells, rule};
use crate::{Board, Cells, Edge, Engine, Rect, Rule, Size};

type Points = BTreeSet<(i64, i64)>;

#[derive(Clone, Debug, PartialEq)]
struct Moment {
    cells: Points,
    generation: u64,
    rule: Rule,
}

impl Moment {
    fn of(board: &Board) -> Self {
        Self {
            cells: all_cells(board).iter().collect(),
            generation: board.generation(),
            rule: board.rule(),
        }
    }

    fn next(&self) -> Self {
        let mut board = Board::new(&Engine::cpu(), Size::OPEN, Edge::Torus, self.rule).unwrap();
        board.paste(&Cells::from_points(self.cells.iter().copied()).unwrap(), 0, 0).unwrap();
        board.step(1).unwrap();
        Self { generation: self.generation + 1, ..Self::of(&board) }
    }
}

/// How the board came to be as it is.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Generation,
    Edit,
    /// A change that stepping back cannot pass, and after which the board is the starting pattern.
    Restart,
}

struct Entry {
    moment: Moment,
    cause: Cause,
    /// The future that this change replaced.
    replaced: Vec<Entry>,
}

/// Two neighbouring entries differ by one generation, or else by one change.
struct Model {
    /// The last of these is the present.
    past: Vec<Entry>,
    /// What stepping forward will pass through, with the next entry last.
    future: Vec<Entry>,
    /// The board after each change that was ever made, in order of time.
    changes: Vec<Moment>,
}

impl Model {
    fn present(&self) -> &Moment {
        &self.past.last().unwrap().moment
    }

    fn cause(&self) -> Cause {
        self.past.last().unwrap().cause
    }

    fn add(&mut self, moment: Moment, cause: Cause) {
        self.changes.push(moment.clone());
        self.past.push(Entry { moment, cause, replaced: std::mem::take(&mut self.future) });
    }

    fn step(&mut self) {
        let next =
            || Entry { moment: self.present().next(), cause: Cause::Generation, replaced: vec![] };
        let next = self.future.is_empty().then(next);
        self.past.extend(next.or_else(|| self.future.pop()));
        while let Some(edit) = self.future.pop_if(|it| it.cause == Cause::Edit) {
            self.past.push(edit);
        }
    }

    /// The starting pattern: the board after the last restart, and any edits before it ran.
    fn start(&self) -> Moment {
        let restart = self.past.iter().rposition(|it| it.cause == Cause::Restart).unwrap();
        let before_run = self.past[restart..].iter().take_while(|it| it.cause != Cause::Generation);
        before_run.last().unwrap().moment.clone()
    }

    fn go_back_to(&mut self, generation: u64) {
        while self.present().generation > generation {
            self.future.extend(self.past.pop());
        }
    }

    fn undo(&mut self) {
        if self.cause() != Cause::Generation && self.past.len() > 1 {
            self.future = self.past.pop().unwrap().replaced;
            return;
        }
        while self.cause() == Cause::Generation {
            self.future.extend(self.past.pop());
        }
    }

    fn reset(&mut self) {
        let start = self.start();
        if self.future.iter().any(|it| it.cause == Cause::Edit) {
            self.go_back_to(start.generation);
        } else if start.generation < self.present().generation {
            self.add(start, Cause::Restart);
        }
    }
}

/// Selects a random area, and moves and turns it a few times. The unselected cells must stay as
/// they are, even where the selection passes over them.
fn carry_a_selection(document: &mut Document, model: &mut Model, random: &mut fastrand::Rng) {
    let mut area =
        Rect::new(random.i64(-6..6), random.i64(-6..6), random.u64(1..7), random.u64(1..7));
    let (mut lifted, rest): (Points, Points) =
        model.present().cells.iter().partition(|&&cell| area.contains(Rect::of_cell(cell)));
    document.select(Some(area));
    for _ in 0..random.usize(1..6) {
        if random.bool() {
            let (dx, dy) = (random.i64(-3..4), random.i64(-3..4));
            document.edit_selection(SelectionEdit::Move(dx, dy)).unwrap();
            lifted = lifted.iter().map(|(x, y)| (x + dx, y + dy)).collect();
        } else {
            document.edit_selection(SelectionEdit::Turn(Turn::Clockwise)).unwrap();
            let to = document.selection().unwrap().area;
            lifted = lifted
                .iter()
                .map(|(x, y)| (to.right() - 1 - (y - area.y), to.y + x - area.x))
                .collect();
        }
        area = document.selection().unwrap().area;
        model.add(Moment { cells: &rest | &lifted, ..model.present().clone() }, Cause::Edit);
        assert_eq!(&Moment::of(&document.board), model.present());
    }
}

/// Does one random thing to both the document and the model.
fn act(document: &mut Document, model: &mut Model, random: &mut fastrand::Rng) {
    let (present, start) = (model.present().clone(), model.start());
    match random.u8(..24) {
        0..4 => {
            let cell = (random.i64(-6..6), random.i64(-6..6));
            draw(document, &[cell]);
            let cells = &present.cells ^ &Points::from([cell]);
            model.add(Moment { cells, ..present }, Cause::Edit);
        }
        4 | 5 => carry_a_selection(document, model, random),
        6 => {
            let name = ["Life", "HighLife"][random.usize(..2)];
            document.edit(UserEdit::Rule(name.parse().unwrap())).unwrap();
            model.add(Moment { rule: rule(name), ..present }, Cause::Edit);
        }
        7..12 => {
            let generations = random.u64(1..8);
            go_to(document, present.generation + generations);
            (0..generations).for_each(|_| model.step());
        }
        12..15 if present.generation > start.generation => {
            let generation = random.u64(start.generation..present.generation);
            go_to(document, generation);
            model.go_back_to(generation);
        }
        15..19 => {
            assert_eq!(document.can_undo(), model.past.len() > 1);
            undo(document);
            model.undo();
        }
        19 if model.cause() != Cause::Generation && model.past.len() > 1 => {
            undo(document);
            redo(document);
        }
        20 => {
            document.reset().unwrap();
            finish_replay(document);
            model.reset();
        }
        21 if present.generation > start.generation => {
            if random.bool() {
                document.start_here().unwrap();
                model.add(present, Cause::Restart);
            } else {
                document.edit(UserEdit::Clear).unwrap();
                model
                    .add(Moment { cells: Points::new(), generation: 0, ..present }, Cause::Restart);
            }
        }
        22 if random.bool() => {
            let generation = random.u64(..2 * present.generation + 3);
            document.edit(UserEdit::Generation(generation)).unwrap();
            model.add(Moment { generation, ..present }, Cause::Restart);
        }
        _ => _ = document.history.forget_copies(),
    }
}

#[test]
fn random_work_with_kills_matches_a_model_and_no_edit_is_ever_beyond_reach() {
    for seed in 0..40 {
        let (mut document, mut random) = (open("r-pentomino"), fastrand::Rng::with_seed(seed));
        let (folder, mut recovery) = (tempfile::tempdir().unwrap(), Recovery::default());
        recovery.parent = Some(folder.path().to_owned());
        let mut model = Model { past: vec![], future: vec![], changes: vec![] };
        model.add(Moment::of(&document.board), Cause::Restart);
        for action in 0..60 {
            act(&mut document, &mut model, &mut random);
            match random.u8(..20) {
                0 | 1 if document.has_work_to_recover() => {
                    (document, recovery) = kill_and_recover(&document, recovery)
                }
                2 => recovery.write_snapshot(&document),
                _ => {}
            }
            let message = format!("seed {seed}, action {action}");
            assert_eq!(&Moment::of(&document.board), model.present(), "{message}");
        }

        carry_a_selection(&mut document, &mut model, &mut random);
        while document.can_undo() {
            undo(&mut document);
        }
        assert_eq!(Moment::of(&document.board), model.changes[0], "seed {seed}");
        while document.can_redo() {
            redo(&mut document);
        }
        assert_eq!(&Moment::of(&document.board), model.present(), "seed {seed}");

        (document, _) = kill_and_recover(&document, recovery);
        for change in model.changes.iter().rev().skip(1) {
            document.visit_change(false).unwrap();
            finish_replay(&mut document);
            assert_eq!(&Moment::of(&document.board), change, "seed {seed}");
        }
        assert!(document.visit_change(false).is_err());
    }
}
