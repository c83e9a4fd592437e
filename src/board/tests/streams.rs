//! Streams of ships that pass, graze, cross and hit each other, on HashLife against the tiles.

use proptest::prelude::*;

use crate::testing::{GLIDER, all_cells, board, seeded};
use crate::universe::downcast;
use crate::universe::hashlife::HashLifeUniverse;
use crate::{Board, Cells, Edge, Engine, Rule, Size};

const LIGHTWEIGHT_SPACESHIP: &str = "o2bo$4bo$o3bo$b4o!";
/// Both ships work under the first four, of which one has a live background. They break up under the
/// others, of which one has a background that flashes.
const RULES: [&str; 6] =
    ["Life", "B36/S23", "B38/S238", "B0123478/S01234678", "B3/S12", "B01245/S0125"];

type Point = (i64, i64);

/// A kind of ship. It travels east, or south-east.
struct Ship {
    phases: [Vec<Point>; 4],
    /// The steps to the next cell along its lane, and to the next lane.
    forward: Point,
    sideways: Point,
}

impl Ship {
    fn new(is_diagonal: bool) -> Self {
        let mut ship =
            board(&Engine::cpu(), if is_diagonal { GLIDER } else { LIGHTWEIGHT_SPACESHIP });
        let phases = [(); 4].map(|()| {
            ship.step(1).unwrap();
            all_cells(&ship).iter().collect()
        });
        Self { phases, forward: (1, is_diagonal.into()), sideways: (0, 1) }
    }
}

#[derive(Clone, Debug)]
struct Stream {
    /// The number of lanes from the stream before.
    lanes_from_previous: i64,
    quarter_turns: u32,
    /// How far its first ship is from the middle of the board. It is past the middle if negative.
    distance: i64,
    /// Each ship's phase, and its distance from the ship before.
    ships: Vec<(usize, i64)>,
}

fn cells_of(streams: &[Stream], ship: &Ship) -> Vec<Point> {
    let (mut points, mut lane) = (Vec::new(), 0);
    for stream in streams {
        lane += stream.lanes_from_previous;
        let mut behind = stream.distance;
        for &(phase, gap) in &stream.ships {
            behind += gap;
            points.extend(ship.phases[phase].iter().map(|&(x, y)| {
                let point = (x - behind * ship.forward.0, y - behind * ship.forward.1);
                let (x, y) = (0..stream.quarter_turns).fold(point, |(x, y), _| (-y, x));
                (x + lane * ship.sideways.0, y + lane * ship.sideways.1)
            }));
        }
    }
    points
}

fn any_stream(
    lanes: impl Strategy<Value = i64>,
    quarter_turns: impl Strategy<Value = u32>,
) -> impl Strategy<Value = Stream> {
    let gap = prop_oneof![4 => 9..40i64, 1 => 40..400i64];
    let ships = prop::collection::vec((0..4usize, gap), 1..24);
    (lanes, quarter_turns, -600..300i64, ships).prop_map(
        |(lanes_from_previous, quarter_turns, distance, ships)| Stream {
            lanes_from_previous,
            quarter_turns,
            distance,
            ships,
        },
    )
}

fn either_way() -> impl Strategy<Value = u32> {
    prop_oneof![Just(0), Just(2)]
}

/// Everything about a case but its streams.
#[derive(Debug)]
struct Setting {
    is_diagonal: bool,
    rule: &'static str,
    quarter_turns: i32,
    is_flipped: bool,
    offset: Point,
    /// A block, which the streams may hit.
    obstacle: Option<Point>,
    steps: Vec<u64>,
    threads: usize,
}

prop_compose! {
    fn any_setting()(
        (is_diagonal, is_flipped, quarter_turns) in (any::<bool>(), any::<bool>(), 0..4),
        rule in prop_oneof![Just(RULES[0]), prop::sample::select(&RULES[..])],
        offset in (-1024..1024i64, -1024..1024i64),
        obstacle in prop::option::weighted(0.2, (-30..30i64, -30..30i64)),
        steps in prop::collection::vec(prop_oneof![1..1200u64, Just(256), Just(1024)], 1..4),
        threads in 1..4usize,
    ) -> Setting {
        Setting { is_diagonal, rule, quarter_turns, is_flipped, offset, obstacle, steps, threads }
    }
}

fn check(streams: &[Stream], setting: &Setting) -> Result<(), TestCaseError> {
    let mut points = cells_of(streams, &Ship::new(setting.is_diagonal));
    points.extend(
        setting
            .obstacle
            .iter()
            .flat_map(|&(x, y)| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]),
    );
    let points = points.into_iter().map(|(x, y)| if setting.is_flipped { (y, x) } else { (x, y) });
    let cells = Cells::from_points(points)?.rotated(setting.quarter_turns)?;
    let engines =
        [Engine::cpu(), Engine::hashlife(), Engine::hashlife().with_memory_limit(1 << 20)];
    let mut boards = engines.map(|engine| {
        let mut board =
            Board::new(&engine, Size::OPEN, Edge::Torus, setting.rule.parse().unwrap()).unwrap();
        board.paste(&cells, setting.offset.0, setting.offset.1).unwrap();
        board
    });
    let pool = rayon::ThreadPoolBuilder::new().num_threads(setting.threads).build()?;
    for &step in &setting.steps {
        pool.install(|| boards.iter_mut().try_for_each(|board| board.step(step)))?;
        for board in &boards[1..] {
            prop_assert_eq!(all_cells(board), all_cells(&boards[0]));
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(160))]

    /// With more than ten streams, some lanes are stored together.
    #[test]
    fn streams_that_pass_match_the_tiles(
        streams in prop::collection::vec(any_stream(12..70i64, either_way()), 1..14),
        setting in any_setting(),
    ) {
        check(&streams, &setting)?;
    }

    #[test]
    fn streams_that_only_just_miss_or_hit_match_the_tiles(
        one in any_stream(Just(0), Just(0)),
        other in any_stream(-14..15i64, Just(2)),
        setting in any_setting(),
    ) {
        check(&[one, other], &setting)?;
    }

    #[test]
    fn streams_that_cross_match_the_tiles(
        streams in prop::collection::vec(any_stream(8..40i64, 0..4u32), 2..5),
        setting in any_setting(),
    ) {
        check(&streams, &setting)?;
    }
}

/// Two irregular streams of 2,000 ships each, which are about to pass each other, after they have
/// moved by `cells_moved`.
fn long_streams(is_diagonal: bool, cells_moved: i64) -> Cells {
    let mut random = fastrand::Rng::with_seed(1);
    let streams = [0, 2].map(|quarter_turns| Stream {
        lanes_from_previous: 20,
        quarter_turns,
        distance: -cells_moved,
        ships: Vec::from_iter((0..2000).map(|_| (random.usize(..4), random.i64(9..70)))),
    });
    Cells::from_points(cells_of(&streams, &Ship::new(is_diagonal))).unwrap()
}

fn open_board(engine: &Engine, cells: &Cells) -> Board {
    let mut board = Board::new(engine, Size::OPEN, Edge::Torus, Rule::default()).unwrap();
    board.paste(cells, 0, 0).unwrap();
    board
}

/// Plain HashLife would step each pair of ships as they pass, and there are four million pairs.
#[test]
fn long_streams_pass_each_other_without_being_stepped() {
    const GENERATIONS: i64 = 1 << 20;
    for (is_diagonal, cells_moved) in [(true, GENERATIONS / 4), (false, GENERATIONS / 2)] {
        let mut board = open_board(&Engine::hashlife(), &long_streams(is_diagonal, 0));
        board.step(GENERATIONS as u64).unwrap();
        assert_eq!(all_cells(&board), long_streams(is_diagonal, cells_moved));
        assert!(board.memory() < 30 << 20, "{}", board.memory());
    }
}

#[test]
fn streams_are_split_in_smaller_nodes_when_memory_is_short() {
    const STEP: i64 = 1 << 12;
    let engine = Engine::hashlife().with_memory_limit(800 << 10);
    let (mut board, mut was_limited) = (open_board(&engine, &long_streams(true, 0)), false);
    for steps in 1..=4 {
        board.step(STEP as u64).unwrap();
        assert_eq!(all_cells(&board), long_streams(true, steps * STEP / 4));
        let universe = downcast::<HashLifeUniverse>(&*board.universe).unwrap();
        was_limited |= universe.has_limited_streams();
    }
    assert!(was_limited);
}
