//! One pass over a tile with several planes. The twin of `shaders/states.wgsl`.

use fearless_simd::Level;

use super::executable::RunnableCircuit;
use super::gate::CacheLine;
use super::kernel::Kernel;
use super::pass::{self, Scratch, TilePass};
use super::plane::{Plane, TILE_ROWS, WORDS_PER_ROW};
use super::sums::RunningSums;
use crate::rule::states::{LowStatesCircuit, StateCircuit, TwoStateRule};
use crate::{Edge, Rule};

/// A `StateCircuit` that is ready to run.
pub struct StateKernel {
    level: Level,
    circuit: StateCircuit,
    has_marks: bool,
    two_state: TwoStateKernel,
    /// The running sums of a wide rule. One that has adders uses them where little of a tile is active.
    pub running_sums: Option<RunningSums>,
    encode_circuit: RunnableCircuit,
    update_circuit: RunnableCircuit,
    decode_circuit: RunnableCircuit,
    /// How many planes of working memory a pass needs.
    scratch_planes: usize,
    /// The rule's `LowStatesCircuit`, if it has one: a smaller kernel for tiles that use only some of the
    /// states, with a circuit that finds cells in any other state.
    low_states_kernel: Option<Box<(RunnableCircuit, StateKernel)>>,
}

enum TwoStateKernel {
    Unused,
    Table(Kernel<WORDS_PER_ROW, TILE_ROWS>),
    Adders { columns: RunnableCircuit, lives: RunnableCircuit },
}

impl StateKernel {
    pub fn new(level: Level, rule: Rule, circuit: StateCircuit) -> Self {
        let low_states_kernel =
            LowStatesCircuit::of(rule).map(|LowStatesCircuit { has_other_state, circuit }| {
                let has_other_state = RunnableCircuit::new(level, &has_other_state);
                Box::new((has_other_state, Self::of_circuit(level, rule, circuit)))
            });
        Self { low_states_kernel, ..Self::of_circuit(level, rule, circuit) }
    }

    fn of_circuit(level: Level, rule: Rule, circuit: StateCircuit) -> Self {
        let compile = |netlist| RunnableCircuit::new(level, netlist);
        let mut scratch_planes = 2 * (circuit.planes + 1);
        let two_state = match &circuit.two_state {
            TwoStateRule::Unused | TwoStateRule::RunningSums(_) => TwoStateKernel::Unused,
            TwoStateRule::Table(table) => TwoStateKernel::Table(Kernel::new(level, *table)),
            TwoStateRule::Adders(adders) => {
                scratch_planes += adders.columns.outputs.len();
                let [columns, lives] = [&adders.columns, &adders.lives].map(compile);
                TwoStateKernel::Adders { columns, lives }
            }
        };
        let [encode_circuit, update_circuit, decode_circuit] =
            [&circuit.encode, &circuit.update, &circuit.decode].map(compile);
        let running_sums = rule.wide().map(|wide| RunningSums::new(level, wide, rule.planes()));
        Self {
            level,
            circuit,
            has_marks: rule.has_marks(),
            two_state,
            running_sums,
            encode_circuit,
            update_circuit,
            decode_circuit,
            scratch_planes,
            low_states_kernel: None,
        }
    }

    /// Whether it can tell which cells live without being given the result of the running sums.
    pub fn has_adders(&self) -> bool {
        matches!(self.two_state, TwoStateKernel::Adders { .. })
    }

    /// The rough cost of a pass, as a multiple of Life's.
    pub fn cost_relative_to_life(&self) -> usize {
        let of_sums = self.running_sums.as_ref().filter(|_| !self.has_adders());
        let of_sums = of_sums.map_or(0, |sums| 3 + sums.stretches.per_cell());
        (self.circuit.cost() + of_sums) as usize
    }

    /// Runs a pass. `tile` has the work for each plane, and `upcoming` is the next tile's.
    pub fn run_pass(
        &self,
        tile: &mut [TilePass],
        upcoming: &[TilePass],
        edge: Edge,
        generations: usize,
        lives_by_sums: Option<&Plane>,
        scratch: &mut Scratch,
    ) {
        let (level, job) = (self.level, tile[0].job);
        let (planes, wires) = scratch.with_planes(self.scratch_planes + tile.len());
        tile.iter().zip(&mut *planes).for_each(|(work, plane)| work.load_with_halo(level, plane));
        let kernel = self.fastest_kernel_for(planes, tile.len(), wires);
        let working = kernel.circuit.planes;
        let (shared, is_in_place) =
            (kernel.circuit.shared_planes(), kernel.circuit.updates_in_place());
        kernel.encode_circuit.run(planes, [0, 0], wires);

        // `first` is the index of the first working plane. The plane after the last working plane
        // receives the two-state rule's answer: which cells are born or survive.
        let mut first = 0;
        for generation in 0..generations {
            upcoming.iter().for_each(|work| work.prefetch(generation, generations));
            for plane in (0..working).filter(|plane| shared >> plane & 1 == 1) {
                pass::apply_walls(job, edge, &mut planes[first + plane]);
            }
            let answer = first + working;
            match &kernel.two_state {
                _ if let Some(lives) = lives_by_sums => planes[answer] = *lives,
                TwoStateKernel::Unused => {}
                TwoStateKernel::Table(it) => {
                    it.step_one_generation(level, planes, [first, answer], wires)
                }
                TwoStateKernel::Adders { columns, lives } => {
                    columns.run(planes, [first, answer + 1], wires);
                    lives.run(planes, [answer + 1, answer], wires);
                }
            }
            let next = if is_in_place { first } else { working + 1 - first };
            kernel.update_circuit.run(planes, [first, next], wires);
            first = next;
            if tile[0].is_counted {
                // The cells are counted in their stored form, in the last few planes.
                kernel.decode_circuit.run(planes, [first, self.scratch_planes], wires);
                let (alive, higher) = planes[self.scratch_planes..].split_at_mut(1);
                if self.has_marks {
                    alive[0].combine(&higher[0], |any_state, even_state| any_state & !even_state);
                }
                tile[0].count_cells(level, generation, &alive[0]);
            }
        }

        kernel.decode_circuit.run(planes, [first, first], wires);
        tile.iter_mut()
            .zip(&planes[first..])
            .for_each(|(work, plane)| work.store_result(level, plane));
    }

    /// The shortcut's kernel if it can handle every state in the first `stored` planes, and otherwise
    /// this kernel. The test overwrites plane number `stored`.
    fn fastest_kernel_for(
        &self,
        planes: &mut [Plane],
        stored: usize,
        wires: &mut Vec<CacheLine>,
    ) -> &Self {
        let Some((has_other_state, kernel)) = self.low_states_kernel.as_deref() else {
            return self;
        };
        has_other_state.run(planes, [0, stored], wires);
        let words = planes[stored].0.iter().flat_map(|column| &column.0);
        if words.fold(0, |any, word| any | word) == 0 { kernel } else { self }
    }
}
