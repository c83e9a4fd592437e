//! Random boards with random things done to them, and a model that says what must come of it.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;

use crate::geometry::key::{HASH_SEED, Seed, soup_state, soup_threshold};
use crate::testing::{all_cells, rule, size};
use crate::universe::reference;
use crate::{Board, Cells, Edge, Engine, Error, Rect, Rule, Size, Summary};

/// Round the halo's width, the words' and the tiles'.
const SEAMS: [u32; 12] = [2, 8, 16, 32, 64, 120, 232, 240, 248, 304, 480, 488];

#[derive(Clone, Debug)]
pub enum Move {
    Step(u64),
    Toggle(i64, i64),
    Paste(Cells),
    Erase(Rect),
    Soup(Rect, f64, u64),
    Rule(Rule),
    CarryOnWithCopy,
    /// To the CPU engine, to HashLife if that can run the board, and back.
    ThereAndBack,
}

#[derive(Clone, Debug)]
pub struct Scenario {
    pub size: Size,
    pub edge: Edge,
    pub rule: Rule,
    pub moves: Vec<Move>,
}

impl Scenario {
    /// A full soup, stepped by whole and broken passes, with an edit between them.
    pub fn of_soup(size: Size, edge: Edge, rule: Rule) -> Self {
        let board = size.rect();
        let moves = vec![
            Move::Soup(board, 0.4, 7),
            Move::Step(11),
            Move::Toggle(board.x, board.bottom() - 1),
            Move::Step(8),
        ];
        Self { size, edge, rule, moves }
    }

    /// Plays it on each engine, and compares with the model after every move.
    pub fn check(&self, engines: &[Engine]) {
        let new = |engine| Board::new(engine, self.size, self.edge, self.rule).unwrap();
        let mut boards: Vec<Board> = engines.iter().map(new).collect();
        let mut model = Model { cells: Cells::default(), rule: self.rule, generation: 0 };
        for (index, next) in self.moves.iter().enumerate() {
            model.play(next, self.size, self.edge);
            let live = model.rule.has_marks().then(|| model.cells.odd_states().unwrap());
            let summary = summary_of(live.as_ref().unwrap_or(&model.cells));
            for (number, board) in boards.iter_mut().enumerate() {
                play(board, next);
                let place = format!("{board:?} on engine {number}, after move {index}");
                assert_eq!(all_cells(board), model.cells, "{place}");
                assert_eq!(board.summary().unwrap(), summary, "{place}");
                assert_eq!(board.generation(), model.generation, "{place}");
            }
        }
    }
}

pub fn play(board: &mut Board, next: &Move) {
    match *next {
        Move::Step(generations) => board.step(generations).unwrap(),
        Move::Toggle(x, y) => board.toggle(x, y).unwrap(),
        Move::Paste(ref cells) => board.paste(&within_states(cells, board.rule()), 0, 0).unwrap(),
        Move::Erase(area) => board.erase(area).unwrap(),
        Move::Soup(area, density, seed) => board.fill_stored_soup(area, density, seed).unwrap(),
        Move::Rule(rule) => board.set_rule_keeping_stored_cells(rule).unwrap(),
        Move::CarryOnWithCopy => *board = board.try_clone().unwrap(),
        Move::ThereAndBack => {
            for engine in [Engine::cpu(), Engine::hashlife(), board.engine().clone()] {
                let moved = board.move_to(&engine);
                let is_hashlifes_limit =
                    |error: Error| error.to_string().contains("HashLife runs only");
                assert!(moved.err().is_none_or(is_hashlifes_limit));
            }
        }
    }
}

struct Model {
    cells: Cells,
    rule: Rule,
    generation: u64,
}

impl Model {
    fn play(&mut self, next: &Move, size: Size, edge: Edge) {
        let (max_soup_state, has_marks) = (self.rule.max_soup_state(), self.rule.has_marks());
        match *next {
            Move::Step(generations) => {
                for _ in 0..generations {
                    self.cells =
                        reference::step(&self.cells, size, edge, self.rule, self.generation)
                            .unwrap();
                    self.generation += 1;
                }
            }
            Move::Toggle(x, y) => self.edit(|cells| {
                let state = cells.entry((x, y)).or_default();
                *state = u8::from(if has_marks { *state % 2 == 0 } else { *state == 0 });
            }),
            Move::Paste(ref pasted) => {
                let pasted = within_states(pasted, self.rule);
                self.edit(|cells| {
                    cells.extend(pasted.states().map(|(x, y, state)| ((x, y), state)))
                })
            }
            Move::Erase(area) => self.play(&Move::Soup(area, 0.0, 0), size, edge),
            Move::Soup(area, density, seed) => self.edit(|cells| {
                let state = |cell| soup_state(Seed::new(seed).key(cell) as u32, max_soup_state);
                cells.retain(|&cell, _| !area.contains(Rect::of_cell(cell)));
                cells.extend(soup(area, density, seed).map(|cell| (cell, state(cell))));
            }),
            Move::Rule(rule) => {
                if has_marks && rule.states() == 2 {
                    self.edit(|cells| cells.values_mut().for_each(|state| *state %= 2));
                }
                self.rule = rule;
                self.edit(|cells| {
                    cells
                        .values_mut()
                        .for_each(|state| *state = (*state).min((rule.states() - 1) as u8))
                });
            }
            Move::CarryOnWithCopy | Move::ThereAndBack => {}
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut BTreeMap<(i64, i64), u8>)) {
        let mut cells = self.cells.states().map(|(x, y, state)| ((x, y), state)).collect();
        change(&mut cells);
        self.cells =
            Cells::from_states(cells.into_iter().map(|((x, y), state)| (x, y, state))).unwrap();
    }
}

/// The cells, with their states spread over those that `rule` has.
fn within_states(cells: &Cells, rule: Rule) -> Cells {
    let within = |(x, y, state): (i64, i64, u8)| {
        (x, y, ((u32::from(state) - 1) % (rule.states() - 1) + 1) as u8)
    };
    Cells::from_states(cells.states().map(within)).unwrap()
}

fn soup(area: Rect, density: f64, seed: u64) -> impl Iterator<Item = (i64, i64)> {
    let all =
        (area.y..area.bottom()).flat_map(move |y| (area.x..area.right()).map(move |x| (x, y)));
    all.filter(move |&cell| Seed::new(seed).key(cell) >> 33 < soup_threshold(density).into())
}

pub fn summary_of(cells: &Cells) -> Summary {
    let key = |(x, y, state): (i64, i64, u8)| {
        let (key, bits) = (HASH_SEED.key((x, y)), (0..8).filter(|bit| (state - 1) >> bit & 1 == 1));
        bits.fold(key, |all, bit| all ^ key.rotate_left(7 + 7 * bit))
    };
    let hash = cells.states().map(key).fold(0, |hash, key| hash ^ key);
    Summary { population: cells.population().into(), bounds: cells.bounds(), hash }
}

/// Any rule at all: totalistic, with or without B0, non-totalistic or a random table.
pub fn any_rule() -> impl Strategy<Value = Rule> {
    let digits = |set: u16| -> String {
        (0..9).filter(|count| set >> count & 1 == 1).map(|count| count.to_string()).collect()
    };
    let others = ["Life", "HighLife", "tlife", "B2-a/S12", "B2/S34H", "B13/S012V"];
    prop_oneof![
        4 => (0..512u16, 0..512u16)
            .prop_map(move |(born, stays)| rule(&format!("B{}/S{}", digits(born), digits(stays)))),
        4 => select(others.map(rule).to_vec()),
        1 => "MAP[A-Za-z0-9+/]{85}A".prop_map(|text| rule(&text)),
    ]
}

pub fn any_edge() -> impl Strategy<Value = Edge> {
    select(Edge::HANDLED_BY_KERNELS.to_vec())
}

pub fn any_side() -> impl Strategy<Value = u32> {
    prop_oneof![
        1 => 1..=9u32,
        4 => (select(SEAMS.to_vec()), 0..3u32).prop_map(|(seam, nudge)| seam + nudge - 1),
        1 => 1..500u32,
    ]
}

fn any_area(board: Rect) -> impl Strategy<Value = Rect> {
    let corner = move || (board.x..board.right(), board.y..board.bottom()).prop_map(Rect::of_cell);
    (corner(), corner()).prop_map(|(one, other)| one.union(other))
}

pub fn any_move(board: Rect, rules: BoxedStrategy<Rule>) -> impl Strategy<Value = Move> {
    let scattered = |(area, seed)| {
        let mut random = fastrand::Rng::with_seed(seed);
        let cells = soup(area, 0.1, seed).map(|(x, y)| (x, y, random.u8(1..)));
        Move::Paste(Cells::from_states(cells).unwrap())
    };
    prop_oneof![
        6 => (0..=26u64).prop_map(Move::Step),
        1 => any_area(board).prop_map(|area| Move::Toggle(area.x, area.y)),
        1 => (any_area(board), any::<u64>()).prop_map(scattered),
        1 => any_area(board).prop_map(Move::Erase),
        1 => (any_area(board), 0.0..=1.0, any::<u64>())
            .prop_map(|(area, density, seed)| Move::Soup(area, density, seed)),
        1 => rules.prop_map(Move::Rule),
        1 => Just(Move::CarryOnWithCopy),
        1 => Just(Move::ThereAndBack),
    ]
}

/// A board that starts as a soup, so that every seam is in use.
pub fn any_scenario(rules: BoxedStrategy<Rule>) -> impl Strategy<Value = Scenario> {
    any_scenario_on(any_side().boxed(), any_edge(), rules)
}

pub fn any_scenario_on(
    sides: BoxedStrategy<u32>,
    edges: impl Strategy<Value = Edge>,
    rules: BoxedStrategy<Rule>,
) -> impl Strategy<Value = Scenario> {
    let start = (sides.clone(), sides, edges, rules.clone(), any::<u64>());
    start.prop_flat_map(move |(width, height, edge, rule, seed)| {
        let size = size(width, height);
        let moves = prop::collection::vec(any_move(size.rect(), rules.clone()), 3..8);
        moves.prop_map(move |mut moves| {
            moves.insert(0, Move::Soup(size.rect(), 0.4, seed));
            Scenario { size, edge, rule, moves }
        })
    })
}
