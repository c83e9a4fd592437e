//! Makes random edits, runs and undos on a document, and compares it with a simple model that
//! stores every state of the board in full.

use std::collections::BTreeSet;

use super::cycle_detector::DetectionMode;
use super::document::Document;
use super::tests::{draw, open};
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

/// Every state so far. Two neighbouring moments differ by one generation, or else by one edit.
struct Model {
    moments: Vec<Moment>,
    now: usize,
    /// Stepping forward replays the stored moments up to this index. Later moments have been
    /// undone.
    horizon: usize,
}

impl Model {
    fn present(&self) -> &Moment {
        &self.moments[self.now]
    }

    /// Whether the moment at `index` came from running a generation, rather than from an edit.
    fn is_step(&self, index: usize) -> bool {
        let pair = self.moments.get(index.wrapping_sub(1)).zip(self.moments.get(index));
        pair.is_some_and(|(before, after)| before.generation != after.generation)
    }

    fn add(&mut self, moment: Moment) {
        self.moments.truncate(self.now + 1);
        self.moments.push(moment);
        self.now += 1;
        self.horizon = self.now;
    }

    fn step(&mut self) {
        if !self.is_step(self.now + 1) {
            return self.add(self.present().next());
        }
        self.now += 1;
        while self.now < self.horizon && !self.is_step(self.now + 1) {
            self.now += 1;
        }
        self.horizon = self.horizon.max(self.now);
    }

    fn step_back(&mut self) {
        let generation = self.present().generation - 1;
        self.now =
            self.moments[..self.now].iter().rposition(|it| it.generation == generation).unwrap();
    }

    fn undo(&mut self) {
        let was_step = self.is_step(self.now);
        self.now = self.now.saturating_sub(1);
        while was_step && self.is_step(self.now) {
            self.now -= 1;
        }
        if !was_step {
            self.horizon = self.now;
        }
    }
}

fn go_to(document: &mut Document, generation: u64) {
    document.seek(generation).unwrap();
    while document.board.generation() < generation {
        document.advance(generation - document.board.generation(), DetectionMode::Sampled).unwrap();
    }
}

fn redo(document: &mut Document) {
    document.redo().unwrap().into_iter().for_each(|end| go_to(document, end));
}

/// Selects a random area, and moves and turns it a few times. The unselected cells must stay as
/// they are, even where the selection passes over them.
fn carry_a_selection(document: &mut Document, model: &mut Model, random: &mut fastrand::Rng) {
    let mut area =
        Rect::new(random.i64(-6..6), random.i64(-6..6), random.u32(1..7), random.u32(1..7));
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
        model.add(Moment { cells: &rest | &lifted, ..model.present().clone() });
        assert_eq!(&Moment::of(&document.board), model.present());
    }
}

#[test]
fn random_edits_runs_steps_back_undos_and_redos_match_a_model() {
    for seed in 0..40 {
        let (mut document, mut random) = (open("r-pentomino"), fastrand::Rng::with_seed(seed));
        let first = Moment::of(&document.board);
        let mut model = Model { moments: vec![first.clone()], now: 0, horizon: 0 };
        for action in 0..50 {
            let present = model.present().clone();
            match random.u8(..8) {
                0 => {
                    let cell = (random.i64(-6..6), random.i64(-6..6));
                    draw(&mut document, &[cell]);
                    model.add(Moment { cells: &present.cells ^ &Points::from([cell]), ..present });
                }
                1 => carry_a_selection(&mut document, &mut model, &mut random),
                2 => {
                    let name = ["Life", "HighLife"][random.usize(..2)];
                    document.edit(UserEdit::Rule(name.parse().unwrap())).unwrap();
                    model.add(Moment { rule: rule(name), ..present });
                }
                3 | 4 => {
                    let generations = random.u64(1..6);
                    go_to(&mut document, present.generation + generations);
                    (0..generations).for_each(|_| model.step());
                }
                5 => {
                    let generations = random.u64(1..6).min(present.generation);
                    go_to(&mut document, present.generation - generations);
                    (0..generations).for_each(|_| model.step_back());
                }
                6 => {
                    let could_undo = model.now > 0;
                    assert_eq!(document.history.can_undo(present.generation), could_undo);
                    document.undo().unwrap();
                    if could_undo {
                        model.undo();
                    }
                }
                _ if model.now > 0 && model.now == model.horizon => {
                    document.undo().unwrap();
                    redo(&mut document);
                }
                _ => {}
            }
            assert_eq!(
                &Moment::of(&document.board),
                model.present(),
                "seed {seed}, action {action}"
            );
        }

        carry_a_selection(&mut document, &mut model, &mut random);
        while document.history.can_undo(document.board.generation()) {
            document.undo().unwrap();
        }
        assert!(
            Moment::of(&document.board) == first && !document.has_unsaved_edits(),
            "seed {seed}"
        );
        while document.history.can_redo() {
            redo(&mut document);
        }
        assert_eq!(&Moment::of(&document.board), model.present(), "seed {seed}");
    }
}
