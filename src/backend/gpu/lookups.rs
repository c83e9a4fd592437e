//! The host's side of the kernels that look up each cell: `tree.wgsl` and `lines.wgsl`.

use super::pace::TILE_ACCESS;
use super::shader::Shader;
use super::stream::STORAGE;
use super::{Gpu, adapter};
use crate::geometry::tile::TILE;
use crate::rule::tree::Lookup;
use crate::rule::tree::decision::DecisionTree;
use crate::rule::tree::matcher::{Fit, LineMatcher, MatchedLine, OWN_INPUT};
use crate::rule::tree::transition::NextState;
use crate::{Error, Result, Rule};

/// These two must equal the constants of the same names in `lines.wgsl`.
const LINE_WORDS: usize = 12;
const FIRST_VARIABLE: u32 = 256;

/// The limit on the loop iterations for looking up one cell on a software adapter. Lavapipe silently
/// ends a shader's loops after 65,535 iterations in all, and loading and storing the cell take the
/// rest.
const MAX_SOFTWARE_ITERATIONS: usize = 64_000;

pub struct Lookups {
    pub shader: Shader,
    /// The `Tree` or the `Table` that the shader reads.
    pub buffer: wgpu::Buffer,
    /// The number of workgroups that step one tile.
    pub windows_per_job: u32,
    /// The cost of one workgroup, in the same units as `TILE_ACCESS`.
    pub work_per_window: u32,
}

impl Lookups {
    pub fn new(gpu: &Gpu, rule: Rule, lookup: &Lookup) -> Result<Self> {
        let (shader, words, windows_per_job, work_per_window) = match lookup {
            Lookup::Tree(tree) => (Shader::StepTree, tree_words(tree, rule), 8, 3 * TILE_ACCESS),
            Lookup::Lines(table) => {
                if adapter::is_software(&gpu.info) && iterations(table) > MAX_SOFTWARE_ITERATIONS {
                    return Err(Error::Invalid(format!(
                        "a software adapter cannot run a table as large as {rule}; use the CPU engine"
                    )));
                }
                let work = 3 * TILE_ACCESS + table.lines.len() as u32 / 16;
                (Shader::StepLines, table_words(table, rule), TILE, work)
            }
        };
        let buffer = gpu.upload("lookups", &words, STORAGE)?;
        Ok(Self { shader, buffer, windows_per_job, work_per_window })
    }
}

fn tree_words(tree: &DecisionTree, rule: Rule) -> Vec<u32> {
    let inputs: [u32; 9] =
        std::array::from_fn(|at| tree.inputs.get(at).map_or(0, |&place| place as u32));
    let header = [tree.root, rule.planes() as u32, rule.states() - 1, tree.inputs.len() as u32];
    [&header[..], &inputs, &tree.entries].concat()
}

fn table_words(table: &LineMatcher, rule: Rule) -> Vec<u32> {
    let mut words = Vec::from(table.places.map(|place| place as u32));
    let orders: [Fit; 16] = std::array::from_fn(|at| *table.orders.get(at).unwrap_or(&[0; 8]));
    words.extend(table.reachable.iter().chain(orders.as_flattened()).map(|&it| u32::from(it)));
    let counts = [table.orders.len(), rule.planes(), rule.states() as usize - 1, table.lines.len()];
    words.extend(counts.map(|count| count as u32));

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
    let per_try = 4 + if table.orders.is_empty() { 64 } else { table.orders.len() };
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
