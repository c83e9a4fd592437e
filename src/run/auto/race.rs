//! Decides how much time a copy of the board on HashLife gets, to race the board on its tiles. It reads
//! no clock and no board. All times are in seconds.
//!
//! Nothing predicts HashLife's speed: its first steps may be a hundred times slower than the tiles,
//! and its next a million times faster. So the copy, or *rival*, keeps its work from one turn to the
//! next, and takes over once it is ahead. It gets two thirds as much time as the tiles. A run
//! therefore takes at most about 1.7 times as long as on the tiles alone, and 2.5 times as long as on
//! HashLife alone.
//!
//! The exception is a dense and random board, where nothing repeats. There the rival gets only short
//! *trials*, each twice as long as all before it, and starts afresh for each.

/// The rival's time, for each second that the tiles have.
const SHARE: f64 = 2.0 / 3.0;
/// The share of a run's expected time that trials may take.
const TRIAL_SHARE: f64 = 0.015;
/// When the board is first sampled, to see whether it is random. It is again each time the run doubles.
const FIRST_LOOK: f64 = 0.04;
/// The rival gets the board's present cells each time the run has grown by this factor, since those
/// may suit it better than the ones that it is working on.
const GROWTH_BETWEEN_RESTARTS: f64 = 4.0;

pub struct Race {
    /// The time that the tiles have had.
    spent: f64,
    /// All the time that the rival has had.
    lost: f64,
    /// What the rival is still owed of its share.
    credit: f64,
    is_random: bool,
    next_look: f64,
    /// What `spent` was when the rival last got the board's cells, if there is a rival.
    started_at: Option<f64>,
    turn: f64,
    turn_left: f64,
}

impl Default for Race {
    fn default() -> Self {
        let [spent, lost, credit, turn, turn_left] = [0.0; 5];
        Self {
            spent,
            lost,
            credit,
            is_random: true,
            next_look: FIRST_LOOK,
            started_at: None,
            turn,
            turn_left,
        }
    }
}

impl Race {
    pub fn wants_look(&self) -> bool {
        self.spent >= self.next_look
    }

    pub fn has_seen_randomness(&self) -> bool {
        self.is_random && self.next_look != FIRST_LOOK
    }

    pub fn note_look(&mut self, is_random: bool) {
        (self.is_random, self.next_look) = (is_random, 2.0 * self.spent);
    }

    /// Notes a lap on the tiles, which may earn the rival a turn. `seconds_left` is what the rest of
    /// the run would take there, and `copying` what it takes to give the rival the cells.
    pub fn note_lap(&mut self, seconds: f64, seconds_left: f64, copying: f64) {
        self.spent += seconds;
        self.credit += if self.is_random { 0.0 } else { SHARE * seconds };
        if self.is_rivals_turn() {
            return;
        }
        // The time left is capped, since the board may settle early.
        let trial =
            TRIAL_SHARE * (self.spent + seconds_left.min(15.0 + 20.0 * self.spent)) - self.lost;
        let trial = if trial >= (4.0 * copying).max(2.0 * self.lost) { trial } else { 0.0 };
        let price = if self.wants_cells() { 2.0 * copying } else { 0.0 };
        self.turn = trial.max(if self.credit > price { self.credit } else { 0.0 });
        self.turn_left = self.turn;
    }

    pub fn is_rivals_turn(&self) -> bool {
        self.turn_left > 0.0
    }

    pub fn turn_left(&self) -> f64 {
        self.turn_left
    }

    /// Whether the rival is due to be made, or to be given the board's present cells.
    pub fn wants_cells(&self) -> bool {
        self.started_at.is_none_or(|at| self.spent >= GROWTH_BETWEEN_RESTARTS * at.max(FIRST_LOOK))
    }

    pub fn note_start(&mut self) {
        self.started_at = Some(self.spent);
    }

    /// Notes time that the rival has had, or that HashLife has cost in another way.
    pub fn charge(&mut self, seconds: f64) {
        self.lost += seconds;
        self.credit -= if self.is_random { self.credit.clamp(0.0, seconds) } else { seconds };
        self.turn_left -= seconds;
    }

    /// Whether the rival wins with a `lead` that would take the tiles this long to make up.
    pub fn is_won_by(&self, lead: f64) -> bool {
        lead > (self.turn - self.turn_left).max(0.0)
    }

    /// How far HashLife may fall behind once it has won. Its next step is its longest yet, and may show
    /// nothing for a while. What it loses is charged to the next rival.
    pub fn allowance(&self) -> f64 {
        self.spent * if self.is_random { TRIAL_SHARE } else { SHARE / 2.0 }
    }

    /// Whether the rival is worth keeping between turns.
    pub fn keeps_rival(&self) -> bool {
        self.is_rivals_turn() || !self.is_random
    }

    pub fn note_no_rival(&mut self) {
        (self.started_at, self.turn_left) = (None, 0.0);
    }

    /// The rival has run out of memory. It has only trials until the run is four times as long.
    pub fn note_failure(&mut self) {
        self.note_no_rival();
        (self.is_random, self.credit) = (true, 0.0);
        self.next_look = GROWTH_BETWEEN_RESTARTS * self.spent.max(FIRST_LOOK);
        self.lost = self.lost.max(TRIAL_SHARE * self.next_look);
    }

    /// The board has left HashLife, which is now the rival.
    pub fn note_return(&mut self) {
        self.note_start();
        (self.turn_left, self.next_look) = (0.0, 0.0);
    }
}
