//! The host's side of the kernels that look up each cell: `tree.wgsl` and `lines.wgsl`.

use super::pace::TILE_ACCESS;
use super::shader::{Shader, declared};
use super::stream::{STORAGE, Stream};
use super::{Gpu, adapter};
use crate::backend::merged_tree::{self, MergedTree};
use crate::geometry::tile::{HALO, TILE};
use crate::rule::tree::Lookup;
use crate::rule::tree::decision::DecisionTree;
use crate::rule::tree::matcher::{Fit, LineMatcher, MatchedLine, OWN_INPUT};
use crate::rule::tree::place::CENTRE;
use crate::rule::tree::transition::NextState;
use crate::{Error, Result, Rule};

/// These two must equal the constants of the same names in `lines.wgsl`.
const LINE_WORDS: usize = 12;
const FIRST_VARIABLE: u32 = 256;

/// How many rows of a tile a workgroup of `tree.wgsl` steps, and the most that one of `lines.wgsl`
/// does. With more, they would pass the 16 KiB of workgroup memory that every adapter has.
const TREE_ROWS: u32 = 40;
const MAX_TABLE_ROWS: u32 = 24;

/// The cache of `lines.wgsl` has 2^`CACHE_BITS` entries of three words.
const CACHE_BITS: u32 = 17;

/// The limit on a lane's loop iterations for matching cells. Lavapipe silently ends a shader's loops
/// after 65,535 iterations in all, and loading and storing the cells take the rest.
const MAX_LANE_ITERATIONS: usize = 64_000;

pub struct Lookups {
    pub shader: Shader,
    /// The `Tree` or the `Table` that the shader reads.
    pub buffer: wgpu::Buffer,
    /// The results that `lines.wgsl` has found lately.
    pub cache: Option<wgpu::Buffer>,
    /// The number of workgroups that step one tile.
    pub windows_per_job: u32,
    pub max_pass_length: u32,
    /// The cost of one generation of one workgroup, in the same units as `TILE_ACCESS`.
    work_per_generation: u32,
}

impl Lookups {
    pub fn new(gpu: &Gpu, rule: Rule, lookup: &'static Lookup) -> Result<Self> {
        let upload = |words: &[u32]| gpu.upload("lookups", words, STORAGE);
        match lookup {
            Lookup::Tree(tree) => {
                let levels = merged_tree::widest_levels(tree, rule.states());
                let MergedTree { root, entries } = MergedTree::new(tree, rule.states(), &levels);
                Ok(Self {
                    shader: Shader::StepTree(rule),
                    buffer: upload(&[&[root], &*entries].concat())?,
                    cache: None,
                    windows_per_job: TILE.div_ceil(TREE_ROWS),
                    max_pass_length: HALO,
                    work_per_generation: TILE_ACCESS,
                })
            }
            Lookup::Lines(table) => {
                if adapter::is_software(&gpu.info) && iterations(table) > MAX_LANE_ITERATIONS {
                    return Err(Error::Invalid(format!(
                        "a software adapter cannot run a table as large as {rule}; use the CPU engine"
                    )));
                }
                let rows = table_rows(table);
                Ok(Self {
                    shader: Shader::StepLines(rule),
                    buffer: upload(&table_words(table))?,
                    cache: Some(gpu.buffer("cached results", 12 << CACHE_BITS, STORAGE)?),
                    windows_per_job: TILE.div_ceil(rows),
                    max_pass_length: 1,
                    work_per_generation: rows * (1 + table.lines.len() as u32 / 16),
                })
            }
        }
    }

    /// The cost of one workgroup's pass, in the same units as `TILE_ACCESS`.
    pub fn work_per_window(&self, generations: u32) -> u32 {
        TILE_ACCESS + generations * self.work_per_generation
    }

    /// Empties the cache, if there is one. The shader never replaces an entry, so the cache would
    /// otherwise fill with neighbourhoods that no longer occur.
    pub fn clear_cache(&self, stream: &mut Stream) -> Result<()> {
        let Some(cache) = &self.cache else { return Ok(()) };
        stream.submit(&|encoder| encoder.clear_buffer(cache, 0, None))
    }
}

/// The constants and functions that the kernel for `rule` needs, besides its WGSL files.
pub fn definitions(rule: Rule) -> String {
    let own = match rule.lookup().expect("only a rule with lookups gets these kernels") {
        Lookup::Tree(tree) => tree_definitions(tree, rule.states()),
        Lookup::Lines(table) => table_definitions(table),
    };
    declared(&[("PLANES", rule.planes() as u32), ("LAST_STATE", rule.states() - 1)]) + &own
}

fn tree_definitions(tree: &DecisionTree, states: u32) -> String {
    let group =
        |place: &usize| format!("{}[{}]", ["above", "middle", "below"][place / 3], place % 3);
    let level = |places: &[usize]| {
        let (mut at, mut weight) = ("nodes".to_owned(), 1);
        for places in places.rchunks(merged_tree::digits_per_byte(states)) {
            let digits = places.iter().map(group);
            let bytes = digits.reduce(|higher, digit| format!("({higher}) * {states}u + {digit}"));
            at = format!("skip({at}, {}, {weight}u)", bytes.expect("a chunk is never empty"));
            weight *= states.pow(places.len() as u32);
        }
        format!("    nodes = follow({at});\n")
    };
    let levels = String::from_iter(merged_tree::widest_levels(tree, states).into_iter().map(level));
    let constants = declared(&[("OWN_ROWS", TREE_ROWS), ("HALO_ROWS", HALO)]);
    format!(
        "{constants}fn walk_tree(roots: Nodes, above: ThreeGroups, middle: ThreeGroups, below: ThreeGroups) -> Nodes {{
    var nodes = roots;\n{levels}    return nodes;\n}}\n"
    )
}

fn table_definitions(table: &LineMatcher) -> String {
    let vector = |numbers: &[usize]| {
        let elements = Vec::from_iter(numbers.iter().map(|number| format!("{number}u")));
        format!("vec{}({})", numbers.len(), elements.join(", "))
    };
    let mut read_cells = [0; 3];
    for place in table.places.into_iter().chain([CENTRE]) {
        read_cells[place / 3] |= 0xff << (place % 3 * 8);
    }
    let [low, high, read_cells] = [&table.places[..4], &table.places[4..], &read_cells].map(vector);
    let constants = declared(&[
        ("OWN_ROWS", table_rows(table)),
        ("HALO_ROWS", 1),
        ("LINE_COUNT", table.lines.len() as u32),
        ("ORDER_COUNT", table.orders.len() as u32),
        ("CACHE_BITS", CACHE_BITS),
    ]);
    format!("{constants}const PLACES = Eight({low}, {high});\nconst READ_CELLS = {read_cells};\n")
}

/// How many rows of a tile a workgroup of `lines.wgsl` steps. A larger table gets fewer, which bounds
/// a lane's time even if the cache has none of its cells.
fn table_rows(table: &LineMatcher) -> u32 {
    ((MAX_LANE_ITERATIONS / iterations(table).max(1)) as u32).clamp(1, MAX_TABLE_ROWS)
}

fn table_words(table: &LineMatcher) -> Vec<u32> {
    let orders: [Fit; 16] = std::array::from_fn(|at| *table.orders.get(at).unwrap_or(&[0; 8]));
    let fits = table.reachable.iter().chain(orders.as_flattened());
    let mut words = Vec::from_iter(fits.map(|&inputs| u32::from(inputs)));

    let keys = table.lines.len() * LINE_WORDS + table.accepting.len();
    for MatchedLine { variables, result } in &table.lines {
        let end = words.len() + LINE_WORDS;
        words.push(match *result {
            NextState::State(state) => state.into(),
            NextState::Variable(index) => FIRST_VARIABLE + index as u32,
        });
        words.push(variables.len() as u32);
        words.extend(
            variables.iter().flat_map(|it| [it.inputs.into(), (keys + it.first_key) as u32]),
        );
        words.resize(end, 0);
    }
    words.extend(table.accepting.iter().map(|&inputs| u32::from(inputs)));
    words.extend(&table.keys);
    words
}

/// The most iterations that the loops of `lines.wgsl` can take for one cell.
fn iterations(table: &LineMatcher) -> usize {
    let per_try = 4 + if table.orders.is_empty() { 8 } else { table.orders.len() };
    let tries = |line: &MatchedLine| {
        let (mut tries, mut matching) = (1, 1);
        for variable in &line.variables {
            // The shader tries each state in the neighbourhood as the variable's value. A variable
            // that stands in several inputs can match only the few states that occur that many times.
            let present =
                if variable.inputs & OWN_INPUT == 0 { variable.value_count.min(8) } else { 1 };
            tries += matching * (present + 1);
            matching *= present.min(9 / variable.inputs.count_ones() as usize);
        }
        tries
    };
    per_try * table.lines.iter().map(tries).sum::<usize>()
}
