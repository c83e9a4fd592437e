//! Makes each shader's source by joining files from `shaders/`. Only constants and a rule's circuits
//! are generated, and marked loops are unrolled.

use super::arena::{self, SoupStatus, SoupVariant};
use super::batch_blocks::BlockLayout;
use super::sums::counting::{self, CountMethod, CountVariant};
use super::unroll::unrolled;
use super::{KernelShape, circuit_source, lookups};
use crate::backend::cpu::chunk;
use crate::backend::{Job, circuits};
use crate::geometry::key::HASH_SEED;
use crate::geometry::tile::{DEEP_HALO, HALO, TILE};
use crate::rule::circuit::{Circuit, Instructions};
use crate::rule::states::{StateCircuit, TwoStateRule};
use crate::rule::table::Table;
use crate::{Edge, Rule};

/// The text of these files of `shaders/`, joined.
macro_rules! wgsl {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))),+)
    };
}
pub(crate) use wgsl;

/// A workgroup of `sums/prefixes.wgsl` takes this many rows.
pub const GROUP_ROWS: u32 = 64;

/// `BATCH_LANES` is the size of a workgroup in `batch/strips.wgsl` and `batch/counts.wgsl`. A lane of
/// `strips.wgsl` steps `STRIP_ROWS` cells of one column, and a lane of `counts.wgsl` counts
/// `COUNTED_WORDS` words.
pub const BATCH_LANES: u32 = 64;
pub const STRIP_ROWS: u32 = 32;
pub const COUNTED_WORDS: u32 = 255;

/// How `paint.wgsl` numbers the brushes.
#[derive(Clone, Copy)]
pub enum BrushCode {
    Set,
    Flip,
    Clear,
    Soup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shader {
    Step(StepVariant),
    DrawRegions,
    Prefixes,
    CountWide(CountVariant),
    StepWide(Rule),
    StepTree(Rule),
    StepLines(Rule),
    Soups(SoupVariant),
    Batch(BatchVariant),
    BatchCounts,
    Ghosts,
    Paint,
    ActivityScan,
    Tally,
    Receipt,
}

/// Everything that is fixed when the kernel that steps tiles is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepVariant {
    pub rule: Rule,
    pub edge: Edge,
    pub shape: KernelShape,
    /// Whether some tile has a side that is not a multiple of eight.
    pub ragged: bool,
    /// Whether the kernel has the small circuit of a History or Super rule. `high_states.rs` says
    /// when that is enough.
    pub has_only_low_states: bool,
    /// Whether the GPU saves time by jumping over code that no lane needs. Software adapters run both
    /// sides of every branch, so on them a test for a quicker case only adds work.
    pub skips_branches: bool,
    /// Whether the kernel has the optimised two-state circuits, rather than the ones that are quick
    /// to find.
    pub is_optimised: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BatchVariant {
    /// The table of the rule that all the boards follow, or `None` if each board has its own B/S
    /// rule.
    pub table: Option<Table>,
    pub instructions: Instructions,
    pub method: BatchMethod,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BatchMethod {
    /// `batch/strips.wgsl`, which runs one generation a dispatch.
    Strips { is_random: bool },
    /// `batch/blocks.wgsl`, which runs many.
    Blocks(BlockLayout),
}

impl Shader {
    pub fn source(self) -> String {
        let own = match self {
            Self::Step(variant) => &variant.source(),
            Self::CountWide(variant) => &count_source(variant),
            Self::StepWide(rule) => &wide_source(rule),
            Self::Soups(variant) => return soups_source(variant),
            Self::Batch(variant) => &variant.source(),
            Self::BatchCounts => wgsl!("batch/counts"),
            Self::StepTree(rule) => &lookups_source(rule, wgsl!("tree")),
            Self::StepLines(rule) => &lookups_source(rule, wgsl!("lines")),
            Self::DrawRegions => wgsl!("sums/region", "sums/interleave", "sums/draw"),
            Self::Prefixes => wgsl!("sums/region", "sums/prefixes"),
            Self::Ghosts => wgsl!("ghosts"),
            Self::Paint => wgsl!("common/key", "paint"),
            Self::ActivityScan => wgsl!("activity"),
            Self::Tally => wgsl!("common/key", "tally"),
            Self::Receipt => wgsl!("receipt"),
        };
        with_tile_layout(own)
    }

    /// How many storage buffers the shader reads, and how many it writes, bound in that order.
    pub fn storage_buffers(self) -> (u32, u32) {
        match self {
            Self::Step(_) | Self::Ghosts => (3, 2),
            Self::DrawRegions | Self::Tally | Self::BatchCounts => (2, 1),
            Self::Prefixes => (1, 2),
            Self::CountWide(_) | Self::StepTree(_) => (4, 1),
            Self::StepLines(_) => (4, 2),
            Self::Paint => (2, 2),
            Self::Soups(variant) => (2 + u32::from(variant.makes_collisions), 2),
            Self::ActivityScan | Self::StepWide(_) | Self::Batch(_) => (3, 1),
            Self::Receipt => (0, 1),
        }
    }
}

/// `source`, with `common/tile.wgsl` and the constants that it shares with the host.
pub fn with_tile_layout(source: &str) -> String {
    let constants = declared(&[
        ("TILE", TILE),
        ("HALO", HALO),
        ("DEEP_HALO", DEEP_HALO),
        ("GROUP_ROWS", GROUP_ROWS),
        ("BATCH_LANES", BATCH_LANES),
        ("STRIP_ROWS", STRIP_ROWS),
        ("COUNTED_WORDS", COUNTED_WORDS),
        ("WEST_WALL", Job::WEST_WALL),
        ("EAST_WALL", Job::EAST_WALL),
        ("NORTH_WALL", Job::NORTH_WALL),
        ("SOUTH_WALL", Job::SOUTH_WALL),
        ("SET", BrushCode::Set as u32),
        ("FLIP", BrushCode::Flip as u32),
        ("CLEAR", BrushCode::Clear as u32),
        ("SOUP", BrushCode::Soup as u32),
    ]);
    let [low, high] = HASH_SEED.0;
    format!("{constants}const HASH_SEED = vec2({low}u, {high}u);\n{}{source}", wgsl!("common/tile"))
}

pub(super) fn declared(constants: &[(&str, u32)]) -> String {
    constants.iter().map(|(name, value)| format!("const {name} = {value}u;\n")).collect()
}

/// The body of a function that applies the optimised circuit of `table`.
fn optimised_body(table: Table, instructions: Instructions) -> String {
    circuit_source::two_state(&circuits::optimised(table, instructions), instructions)
}

fn count_source(CountVariant { method, field_bits, uses_table }: CountVariant) -> String {
    let constants = declared(&[
        ("FIELD_BITS", field_bits),
        ("COUNT_LANES", counting::LANES),
        ("MAX_INTERVALS", counting::MAX_INTERVALS as u32),
    ]);
    let is_square = method == CountMethod::Square;
    let source = format!(
        "{constants}const USES_TABLE = {uses_table};\nconst IS_SQUARE = {is_square};\n{}{}",
        wgsl!("sums/packed", "sums/count"),
        if method == CountMethod::Diamond { wgsl!("sums/diagonals") } else { wgsl!("sums/rows") }
    );
    unrolled(&source, &[("VECTORS", field_bits / 4)])
}

fn wide_source(rule: Rule) -> String {
    let circuit = StateCircuit::of(rule).expect("every wide rule has one");
    circuit_source::states(&circuit, Instructions::TwoInput)
        + wgsl!("sums/region", "sums/interleave", "sums/finish")
}

fn lookups_source(rule: Rule, kernel: &str) -> String {
    lookups::definitions(rule) + wgsl!("common/job", "transfer/source", "common/lookup") + kernel
}

fn soups_source(
    SoupVariant { rule, arena, instructions, makes_collisions }: SoupVariant,
) -> String {
    let constants = declared(&[
        ("SIDE", arena.side),
        ("PASS", chunk::PASS_GENERATIONS as u32),
        ("MAX_SHIPS", arena.max_ships as u32),
        ("MAX_SHAPES", arena.max_shapes as u32),
        ("COMMON_OBJECTS", arena::COMMON_OBJECTS as u32),
        ("DICTIONARY_SLOTS", arena::DICTIONARY_SLOTS as u32),
        ("SHIP_SIDE", arena::SHIP_SIDE as u32),
        ("SHIP", arena::SHIP),
        ("REPORTS_BINDING", 3 + u32::from(makes_collisions)),
        ("DRAWS_PER_ATTEMPT", arena::DRAWS_PER_ATTEMPT),
        ("GIVEN_UP", SoupStatus::GivenUp as u32),
        ("OUTGROWN", SoupStatus::Outgrown as u32),
        ("SETTLED", SoupStatus::Settled as u32),
    ]);
    let [even, odd] = rule.stored_tables().map(|table| optimised_body(table, instructions));
    let signature = "(above: Trio, middle: Trio, below: Trio) -> u32";
    [
        constants.as_str(),
        &format!("const ALTERNATES = {};\n", rule.alternates()),
        &format!("const CORNERS_TOUCH = {};\n", rule.diagonal_cells_interact()),
        &format!("fn after_even{signature} {{\n{even}}}\nfn after_odd{signature} {{\n{odd}}}\n"),
        wgsl!(
            "common/trio",
            "search/report",
            "search/dictionary",
            "search/arena",
            "search/centring",
            "search/ships",
            "search/ash",
            "search/soup"
        ),
        if makes_collisions {
            wgsl!("common/key", "search/start_collision")
        } else {
            wgsl!("search/start_soup")
        },
    ]
    .concat()
}

impl BatchVariant {
    fn source(self) -> String {
        let rule = self.table.map_or(wgsl!("batch/terms").to_owned(), |table| {
            let body = optimised_body(table, self.instructions);
            format!(
                "fn circuit(above: Trio, middle: Trio, below: Trio) -> u32 {{\n{body}}}\n{}",
                wgsl!("batch/circuit")
            )
        });
        let kernel = match self.method {
            BatchMethod::Strips { is_random } => {
                format!("const IS_RANDOM = {is_random};\n")
                    + wgsl!("common/key", "batch/chance", "batch/strips")
            }
            BatchMethod::Blocks(layout) => layout.source(wgsl!("batch/blocks")),
        };
        format!(
            "const HAS_THREE_INPUT_GATES = {};\n{rule}{}{kernel}",
            self.instructions == Instructions::ThreeInput,
            wgsl!("common/trio", "batch/stepping")
        )
    }
}

impl StepVariant {
    /// The shape that the kernel really has. A rule that needs more gates or planes gets fewer rows
    /// than `shape` asks for, and only a two-state rule of range 1 is stepped by quarters.
    pub fn fitted_shape(self) -> KernelShape {
        self.shape_for(self.circuits().1)
    }

    fn state_circuit(self) -> Option<StateCircuit> {
        match self.has_only_low_states {
            true => StateCircuit::for_low_states(self.rule),
            false => StateCircuit::of(self.rule),
        }
    }

    fn shape_for(self, gates: usize) -> KernelShape {
        let (shape, is_software) = (self.shape.for_circuit(gates), !self.skips_branches);
        let shape =
            self.state_circuit().map_or(shape, |circuit| shape.for_states(&circuit, is_software));
        KernelShape { quarters: shape.quarters && self.rule.is_life_like(), ..shape }
    }

    /// The bodies of the functions for even generations and, if they differ, for odd ones. The
    /// number is that of all their gates.
    fn circuits(self) -> ((String, Option<String>), usize) {
        // A rule without tables never calls `after_even` or `after_odd`, so Life's stand in.
        let [even, odd] = self.rule.two_state_tables().unwrap_or([Table::life(); 2]);
        let (even_body, even_gates) = self.circuit(even);
        let (odd_body, odd_gates) = (odd != even).then(|| self.circuit(odd)).unzip();
        ((even_body, odd_body), even_gates + odd_gates.unwrap_or(0))
    }

    fn source(self) -> String {
        let states = self.state_circuit();
        let ((even_body, odd_body), gates) = self.circuits();
        let (shape, alternates) = (self.shape_for(gates), odd_body.is_some());
        let odd_body = odd_body.as_ref().unwrap_or(&even_body);
        // Several planes and a mirror leave no registers for a second way to load and store a tile.
        let is_short_of_registers = states.is_some() && self.edge == Edge::Mirror;
        let switches = [
            ("WALLED", self.edge != Edge::Torus),
            ("MIRROR", self.edge == Edge::Mirror),
            ("RAGGED", self.ragged),
            ("ALTERNATES", alternates),
            ("SKIPS_BRANCHES", self.skips_branches && !is_short_of_registers),
        ];
        let signature = "(above: Trio, middle: Trio, below: Trio) -> Pair";
        let bounds = [
            ("ROWS", shape.rows),
            ("QUADS_HELD", shape.rows.div_ceil(4)),
            ("QUAD_ROWS_HELD", shape.rows.min(4)),
        ];
        let files = [
            declared(&bounds).as_str(),
            &switches.map(|(name, value)| format!("const {name} = {value};\n")).concat(),
            &format!("fn after_even{signature} {{\n{even_body}}}\n"),
            &format!("fn after_odd{signature} {{\n{odd_body}}}\n"),
            if shape.shuffles { wgsl!("exchange/subgroup") } else { wgsl!("exchange/workgroup") },
            match shape.instructions {
                Instructions::TwoInput => wgsl!("gates/two_input"),
                Instructions::ThreeInput => wgsl!("gates/three_input"),
            },
            if shape.quarters {
                wgsl!("transfer/word", "transfer/quarter")
            } else {
                wgsl!("transfer/tile")
            },
            wgsl!("common/job", "common/trio", "transfer/source", "band", "walls"),
            &states.map_or(wgsl!("step").to_owned(), |it| {
                states_source(&it, shape, self.rule.range())
            }),
        ]
        .concat();
        unrolled(&files, &bounds)
    }

    /// The body of a function that applies `table`, and how many gates it has.
    fn circuit(self, table: Table) -> (String, usize) {
        let instructions = self.shape.instructions;
        let circuit = match self.is_optimised {
            true => circuits::optimised(table, instructions),
            false => Circuit::quick(table),
        };
        let body = if instructions == Instructions::TwoInput && table == Table::life() {
            "    return life(above, middle, below);\n".to_owned()
        } else {
            circuit_source::two_state(&circuit, instructions)
        };
        (body, circuit.gates.len())
    }
}

fn states_source(circuit: &StateCircuit, shape: KernelShape, range: u32) -> String {
    let (adders, files) = match &circuit.two_state {
        TwoStateRule::Adders(adders) => {
            let files = if shape.rows == 1 {
                wgsl!("lives/adders", "states")
            } else {
                wgsl!("adder_strips")
            };
            (circuit_source::adders(adders, shape.instructions), files)
        }
        _ => (String::new(), wgsl!("lives/table", "states")),
    };
    let [stored, held] = circuit_source::plane_counts(circuit);
    let bounds = [stored, held, ("ROWS", shape.rows), ("ROWS_IN_RANGE", 2 * range + 1)];
    circuit_source::states(circuit, shape.instructions) + &adders + &unrolled(files, &bounds)
}
