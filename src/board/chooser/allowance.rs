//! How much time and memory HashLife may take before it has shown that it is the faster engine.
//!
//! HashLife's first steps may be a hundred times slower than the tiles', and its next ones a million
//! times faster. So it is judged by one balance: the time that the run has taken, against the time
//! that the tiles would have taken to get as far. HashLife may put the run behind by a share of the
//! tiles' time for the whole run. That holds whether it has the board, or is on trial with a copy.
//!
//! For example, suppose that the tiles would need 10 s. HashLife gets 3 s at once, and 3 s more as the
//! tiles go on. If it never gets ahead, the run takes 16 s. If it needs only 1 s, so does the run.
//!
//! All times are in seconds.

/// HashLife's share of the tiles' time.
const HASHLIFE_TIME_SHARE: f64 = 0.6;
/// Its share if the cells are dense and random, or are at an edge that it cannot run.
const TIME_SHARE_IF_UNPROMISING: f64 = 0.015;
/// At first, at most this much of the tiles' future time counts, since the board may settle or the
/// user may stop it.
const MAX_FUTURE_SECONDS_COUNTED: f64 = 5.0;
/// As the run goes on, its share of the future may grow by this much of the tiles' past time.
const ALLOWANCE_GROWTH_PER_SECOND: f64 = 0.3;
/// The most that the tiles' time may be, as a multiple of the run's. Without this bound, a run that
/// had once leapt ahead would stay on HashLife for ever, however slow that became.
const MAX_CREDITED_SPEED_UP: f64 = 5.0;
/// HashLife's remembered results may always take this much more than the tiles would.
const MIN_CACHE_BYTES: f64 = 48e6;
/// They may take this much more again for each second that the tiles would need for the whole run.
const CACHE_BYTES_PER_SECOND_OF_RUN: f64 = 10e6;

#[derive(Default)]
pub struct HashLifeAllowance {
    /// The time that the tiles took, or would have taken, to get the board where it is.
    past_seconds_on_tiles: f64,
    /// The time that the tiles would take for the rest of the run.
    future_seconds_on_tiles: f64,
    /// The time that HashLife lost before the last edit.
    seconds_lost_before_edit: f64,
    extra_cache_bytes: f64,
    /// Whether the last look at the cells found that HashLife has a prospect with them.
    do_cells_suit_hashlife: bool,
    /// The time in the run at which to look at the cells again.
    next_cell_check_seconds: f64,
    /// The length of the trial's latest turn, and how much of it is left.
    trial_turn_seconds: f64,
    pub turn_seconds_left: f64,
    /// After a trial is dropped, the next one must get a longer turn than that had.
    min_turn_seconds: f64,
    /// The time in the run at which the trial last got the board's cells.
    last_copy_seconds: f64,
}

impl HashLifeAllowance {
    /// How much further HashLife may put behind a run that has taken `elapsed`. It may be negative.
    pub fn seconds_left(&self, elapsed: f64) -> f64 {
        let share = if self.do_cells_suit_hashlife {
            HASHLIFE_TIME_SHARE
        } else {
            TIME_SHARE_IF_UNPROMISING
        };
        let max_ahead = share * MAX_FUTURE_SECONDS_COUNTED
            + ALLOWANCE_GROWTH_PER_SECOND * self.past_seconds_on_tiles;
        let ahead = (share * self.future_seconds_on_tiles).min(max_ahead);
        share * self.past_seconds_on_tiles + ahead
            - (self.seconds_lost_before_edit + elapsed - self.past_seconds_on_tiles)
    }

    /// The allowance for the run that follows an edit. What HashLife lost before is held against
    /// it, or else someone who draws on a running board would pay for a new trial with each stroke.
    pub fn after_edit(&self, elapsed: f64) -> Self {
        let lost = (self.seconds_lost_before_edit + elapsed - self.past_seconds_on_tiles)
            .clamp(0.0, MAX_FUTURE_SECONDS_COUNTED);
        Self { seconds_lost_before_edit: lost, ..Self::default() }
    }

    /// Notes progress that takes the tiles `tile_time`, in a run that has taken `elapsed`.
    pub fn credit_progress(&mut self, tile_time: f64, elapsed: f64) {
        let limit = self.past_seconds_on_tiles.max(MAX_CREDITED_SPEED_UP * elapsed);
        self.past_seconds_on_tiles = (self.past_seconds_on_tiles + tile_time).min(limit);
    }

    /// Forgives HashLife for being behind an engine that then could not take the board.
    pub fn forgive_lost_time(&mut self, elapsed: f64) {
        self.past_seconds_on_tiles =
            self.past_seconds_on_tiles.max(self.seconds_lost_before_edit + elapsed);
    }

    /// Notes the time that the tiles would take for the rest of the run, and the memory.
    pub fn set_tile_forecast(&mut self, tile_time: f64, tile_bytes: u64) {
        self.future_seconds_on_tiles = tile_time;
        let bytes = tile_bytes as f64
            + CACHE_BYTES_PER_SECOND_OF_RUN * (self.past_seconds_on_tiles + tile_time);
        self.extra_cache_bytes = self.extra_cache_bytes.max(bytes);
    }

    pub fn max_cache_bytes(&self) -> u64 {
        (MIN_CACHE_BYTES + self.extra_cache_bytes) as u64
    }

    pub fn is_cell_check_due(&self, elapsed: f64) -> bool {
        elapsed >= self.next_cell_check_seconds
    }

    /// Notes a look at the cells that took `seconds`. Looks take at most a hundredth of the run.
    pub fn record_cell_check(&mut self, is_promising: bool, elapsed: f64, seconds: f64) {
        (self.do_cells_suit_hashlife, self.next_cell_check_seconds) =
            (is_promising, 2.0 * elapsed + 100.0 * seconds);
    }

    /// Gives the trial a turn, if the allowance is well over the time for `copying` the cells.
    /// Returns whether the trial now has one.
    pub fn try_start_trial_turn(&mut self, elapsed: f64, copying: f64) -> bool {
        let left = self.seconds_left(elapsed);
        if self.turn_seconds_left <= 0.0 && left > self.min_turn_seconds.max(2.0 * copying) {
            (self.trial_turn_seconds, self.turn_seconds_left) = (left, left);
        }
        self.turn_seconds_left > 0.0
    }

    pub fn end_trial_turn(&mut self) {
        (self.turn_seconds_left, self.min_turn_seconds) = (0.0, 0.0);
    }

    /// Whether the trial should get the board's present cells now. It does each time that the run
    /// has become four times as long, since they may suit HashLife better than the earlier ones.
    pub fn is_fresh_copy_due(&self, elapsed: f64) -> bool {
        elapsed >= 4.0 * self.last_copy_seconds.max(self.trial_turn_seconds)
    }

    pub fn record_copy_time(&mut self, elapsed: f64) {
        self.last_copy_seconds = elapsed;
    }

    /// Between its turns, a trial with no prospect is not worth its memory.
    pub fn is_trial_worth_keeping(&self) -> bool {
        self.turn_seconds_left > 0.0 || self.do_cells_suit_hashlife
    }

    pub fn reset_for_dropped_trial(&mut self) {
        (self.turn_seconds_left, self.min_turn_seconds) = (0.0, 2.0 * self.trial_turn_seconds);
    }
}
