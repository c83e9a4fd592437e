//! Decides where a board should run, from how its last lap went. It reads no clock and no board.
//!
//! A *pace* is the seconds that a generation takes. A model predicts the tile engines' paces from
//! how many cells are awake, and each lap corrects it. HashLife's cannot be predicted, so it has to
//! win a `Race`. It is then kept until it has fallen behind the tiles.

use super::race::Race;
use crate::Rule;
use crate::board::engine::table::EngineChoice::{self, Cpu, Gpu, HashLife};
use crate::geometry::tile::TILE;

/// A middling processor's cell updates a second, for each thread.
pub const CPU_RATE: f64 = 50e9;
/// Seconds to load a GPU's driver and compile the kernels.
pub const GPU_START_UP: f64 = 1.0;
/// With fewer cells awake than this, there is too little to share out to threads or to a GPU.
pub const FEWEST_SHARED_CELLS: f64 = 1e6;
const GPU_RATE: f64 = 2e12;
/// The fixed cost of a generation in seconds, however few cells are awake.
const CPU_OVERHEAD: f64 = 0.3e-6;
const GPU_OVERHEAD: f64 = 2e-6;
/// Seconds that a batch must take for a GPU to pay, since the host may read back after each one.
const SHORTEST_GPU_BATCH: f64 = 1e-3;
/// Seconds to move a board, and to move each plane of each tile.
const MOVE_OVERHEAD: f64 = 0.2e-3;
const MOVE_PER_TILE: f64 = 50e-6;
/// The other tile engine must promise to be this many times as fast.
const CLEAR_LEAD: f64 = 1.5;
/// HashLife has little to gain on a caller that takes fewer generations than this at a time.
pub const SHORTEST_HASHLIFE_STEP: u64 = 64;
/// Extra seconds that HashLife may fall behind on a board that starts there. Its pattern was most
/// likely made for HashLife, and may soon be too large to move back cheaply.
const TRUST_IN_A_TREE: f64 = 0.2;
/// A rule table of more states seldom has a circuit, so the tiles look its cells up.
const MOST_STATES_OF_A_QUICK_TABLE: u32 = 4;
/// About how many times as long that takes as Life does.
const SLOWNESS_OF_LOOKUPS: f64 = 100.0;
const SHORTEST_LAP: f64 = 0.5e-3;
const LONGEST_LAP: f64 = 0.25;
/// The most seconds of lead that HashLife is credited with, which is enough for its longest steps.
const LONGEST_LEAD: f64 = 16.0;

/// The totals of some consecutive batches, which are timed together.
#[derive(Clone, Copy, Default)]
pub struct Lap {
    pub seconds: f64,
    pub batches: u64,
    pub generations: u64,
    pub cell_updates: u128,
    /// The most generations that the caller offered for a batch.
    pub longest_offer: u64,
}

/// The board at the end of a lap.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub here: EngineChoice,
    /// The engines that could take the board.
    pub options: &'a [EngineChoice],
    pub has_looked_for_gpu: bool,
    pub tiles: u64,
    pub planes: usize,
    pub threads: usize,
    /// `None` if the run may end at any time.
    pub generations_left: Option<u64>,
}

pub struct EngineSelector {
    /// The time that the run has taken so far. All the times here are in seconds.
    spent: f64,
    lap_length: f64,
    /// The measured pace divided by the modelled pace, for the CPU and the GPU.
    corrections: [f64; 2],
    /// How many cells were awake in the last lap on tiles. HashLife's first lap takes the value.
    last_awake: Option<f64>,
    /// `last_awake` divided by the cells in HashLife's tiles at its first lap. HashLife counts only
    /// tiles that have live cells, so a small pattern's share is well over 1.
    awake_share: f64,
    /// How far HashLife is behind the tiles, since the board came to it.
    deficit: f64,
    /// The generations that HashLife has finished since the board came to it.
    finished: u64,
    /// Extra time that HashLife may fall behind by. See `TRUST_IN_A_TREE`.
    trust: f64,
    pub race: Race,
    /// The pace of the last lap on tiles.
    pub tile_pace: f64,
    /// The board stays where it is until `spent` reaches this.
    settled_until: f64,
}

impl Default for EngineSelector {
    fn default() -> Self {
        Self {
            spent: 0.0,
            lap_length: SHORTEST_LAP,
            corrections: [1.0; 2],
            last_awake: None,
            awake_share: 1.0,
            deficit: 0.0,
            finished: 0,
            trust: 0.0,
            race: Race::default(),
            tile_pace: 0.0,
            settled_until: 0.0,
        }
    }
}

impl EngineSelector {
    /// How long the next lap should be.
    pub fn lap_length(&self) -> f64 {
        self.lap_length
    }

    /// Where the board should move to, if anywhere.
    pub fn decide(&mut self, lap: Lap, now: Situation) -> Option<EngineChoice> {
        self.spent += lap.seconds;
        self.lap_length = (self.spent / 8.0).clamp(SHORTEST_LAP, LONGEST_LAP);
        let best = match now.here {
            HashLife => self.decide_on_hashlife(lap, now),
            Cpu | Gpu => self.decide_on_tiles(lap, now),
        };
        best.filter(|_| self.spent >= self.settled_until)
    }

    pub fn note_move(&mut self, from: EngineChoice, to: EngineChoice, seconds: f64) {
        if to == HashLife {
            (self.deficit, self.finished) = (seconds, 0);
            self.race.note_no_rival();
        } else if from == HashLife {
            self.race.charge((self.deficit - self.trust).max(0.0) + seconds);
            self.race.note_return();
            self.trust = 0.0;
        } else {
            self.settled_until = self.spent + seconds;
        }
    }

    /// Notes that the board starts on HashLife, because its pattern is a quadtree or a machine. The
    /// tiles have not been timed, so their pace is guessed from the rule.
    pub fn note_start_on_hashlife(&mut self, rule: Rule) {
        let slowness = if rule.lookup().is_some() && rule.states() > MOST_STATES_OF_A_QUICK_TABLE {
            SLOWNESS_OF_LOOKUPS
        } else {
            rule.planes().pow(2) as f64
        };
        (self.trust, self.corrections) = (TRUST_IN_A_TREE, [slowness; 2]);
    }

    /// Forgets how far HashLife is behind, because the GPU that it was compared with is not there.
    pub fn reset_deficit(&mut self) {
        self.deficit = 0.0;
    }

    /// The move that `decide` asked for could not be made.
    pub fn note_refusal(&mut self) {
        (self.deficit, self.settled_until) = (0.0, self.spent * 2.0);
    }

    fn decide_on_tiles(&mut self, lap: Lap, now: Situation) -> Option<EngineChoice> {
        let generations = lap.generations.max(1) as f64;
        let (pace, awake) = (lap.seconds / generations, lap.cell_updates as f64 / generations);
        let correction = pace / modelled_pace(now.here, awake, now.threads);
        self.corrections[now.here as usize] = correction.max(0.25);
        (self.last_awake, self.tile_pace) = (Some(awake), pace);
        let left = self.seconds_left(lap, now, pace);

        let other = if now.here == Cpu { Gpu } else { Cpu };
        let suits_gpu =
            awake >= FEWEST_SHARED_CELLS && lap.seconds / lap.batches as f64 >= SHORTEST_GPU_BATCH;
        let suits_gpu = suits_gpu && (self.race.has_seen_randomness() || self.is_gpu_in_reach(now));
        let saving = left * (1.0 - CLEAR_LEAD * self.pace(other, awake, now) / pace);
        if now.options.contains(&other)
            && (other == Cpu || suits_gpu)
            && saving > move_cost(other, now)
        {
            return Some(other);
        }
        if lap.longest_offer >= SHORTEST_HASHLIFE_STEP && now.options.contains(&HashLife) {
            self.race.note_lap(lap.seconds, left, move_cost(HashLife, now));
        }
        None
    }

    fn decide_on_hashlife(&mut self, lap: Lap, now: Situation) -> Option<EngineChoice> {
        if let Some(awake) = self.last_awake.take() {
            self.awake_share = awake / cells_in(now.tiles.max(1));
        }
        let awake = cells_in(now.tiles) * self.awake_share;
        let is_gpu_in_reach = self.is_gpu_in_reach(now);
        let rivals = now.options.iter().filter(|&&choice| choice != Gpu || is_gpu_in_reach);
        let paces = rivals.map(|&choice| (choice, self.pace(choice, awake, now)));
        let (rival, pace) = paces.min_by(|one, other| one.1.total_cmp(&other.1))?;

        let longest_lead = (4.0 * self.spent).min(LONGEST_LEAD);
        self.deficit =
            (self.deficit + lap.seconds - lap.generations as f64 * pace).max(-longest_lead);
        // A step counts only when it ends, and may be several times as long as all before it.
        self.finished = self.finished.saturating_add(lap.generations);
        let unfinished = if lap.generations == 0 { self.finished as f64 * pace * 4.0 } else { 0.0 };
        let grace = self.trust + unfinished.min(longest_lead);
        let way_back = move_cost(rival, now);
        let slack = way_back + self.race.allowance() + grace - self.deficit;
        self.lap_length = self.lap_length.min(slack).max(SHORTEST_LAP);
        (slack < 0.0).then_some(rival)
    }

    /// A run that HashLife may end at any moment does not start a GPU until it has lasted as long as
    /// that takes.
    fn is_gpu_in_reach(&self, now: Situation) -> bool {
        now.has_looked_for_gpu || self.spent > GPU_START_UP
    }

    /// The predicted seconds for a generation on the tile engine `choice`.
    fn pace(&self, choice: EngineChoice, awake: f64, now: Situation) -> f64 {
        modelled_pace(choice, awake, now.threads) * self.corrections[choice as usize]
    }

    /// A run that may end at any time is expected to last as long again.
    fn seconds_left(&self, lap: Lap, now: Situation, pace: f64) -> f64 {
        let unknown = (lap.longest_offer as f64 * pace).max(self.spent);
        now.generations_left.map_or(unknown, |generations| generations as f64 * pace)
    }
}

fn modelled_pace(choice: EngineChoice, awake: f64, threads: usize) -> f64 {
    let busy_threads = || (awake / FEWEST_SHARED_CELLS).clamp(1.0, threads as f64);
    match choice {
        Gpu => GPU_OVERHEAD + awake / GPU_RATE,
        _ => CPU_OVERHEAD + awake / CPU_RATE / busy_threads(),
    }
}

fn move_cost(to: EngineChoice, now: Situation) -> f64 {
    let start_up = if to == Gpu && !now.has_looked_for_gpu { GPU_START_UP } else { 0.0 };
    start_up + MOVE_OVERHEAD + now.tiles as f64 * now.planes as f64 * MOVE_PER_TILE
}

fn cells_in(tiles: u64) -> f64 {
    tiles as f64 * f64::from(TILE * TILE)
}
