//! Checks the machine code and the interpreter against a plain evaluation of its netlist.

#[cfg_attr(target_arch = "x86_64", path = "x86.rs")]
#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
mod processor;

use processor::{TARGETS, run};

use super::walks::PlaneLayout;
use super::{SimdExtension, compile};
use crate::backend::cpu::interpreter::Program;
use crate::backend::cpu::plane::{Column, LANES, Plane, TILE_ROWS, WORDS_PER_ROW};
use crate::rule::circuit::netlist::{Input, Netlist, Part};
use crate::rule::circuit::{Circuit, Gate};
use crate::rule::states::{StateCircuit, TwoStateRule};
use crate::rule::table::Table;
use crate::testing::rule;

/// For each bit, bit `a + 2b + 4c` of `table`.
fn gate(table: u8, inputs: [u32; 3]) -> u32 {
    let matches =
        |case: u8| (0..3).map(move |at| inputs[at] ^ u32::from(case >> at & 1).wrapping_sub(1));
    let cases = (0..8).filter(|case| table >> case & 1 == 1);
    cases.fold(0, |any, case| any | matches(case).fold(!0, |all, bits| all & bits))
}

/// The index in memory of one word of row `y`, where `y` counts from the top of the plane and not of
/// a band.
fn index(layout: PlaneLayout, plane: usize, word: usize, y: usize) -> usize {
    let band_rows = layout.rows / LANES;
    plane * layout.words_per_plane() + word * layout.rows + y % band_rows * LANES + y / band_rows
}

/// What `netlist` makes of one word of a row, worked out a gate at a time.
fn outputs(
    netlist: &Netlist,
    layout: PlaneLayout,
    planes: &[u32],
    word: usize,
    y: usize,
) -> Vec<u32> {
    let input = |&Input { plane, row, part }: &Input| {
        let cells = |column: isize| {
            let word = (word + layout.words_per_row).strict_add_signed(column);
            let bits =
                planes[index(layout, plane, word % layout.words_per_row, y.strict_add_signed(row))];
            [bits << 1, bits, bits >> 1][word / layout.words_per_row]
        };
        match part {
            Part::Cell(column) => cells(column),
            Part::Ones => cells(-1) ^ cells(0) ^ cells(1),
            Part::Twos => cells(-1) & cells(0) | cells(1) & (cells(-1) | cells(0)),
        }
    };
    let mut wires = Vec::from_iter(netlist.inputs.iter().map(input));
    for it in &netlist.gates {
        wires.push(gate(it.table, it.inputs.map(|wire| wires[wire])));
    }
    netlist.outputs.iter().map(|&wire| wires[wire]).collect()
}

/// Runs `netlist` on random planes in every way that there is. If it reads only each cell's own bits,
/// its outputs overwrite its inputs.
fn check<const WIDTH: usize, const ROWS: usize>(netlist: &Netlist) {
    let layout = PlaneLayout { words_per_row: WIDTH, rows: ROWS };
    let mut random = fastrand::Rng::with_seed(3);
    let is_in_place = netlist.inputs.iter().all(|input| input.is_own());
    let first_output = if is_in_place { 0 } else { netlist.input_planes() };
    let words =
        netlist.input_planes().max(first_output + netlist.outputs.len()) * layout.words_per_plane();
    let start = Vec::from_iter((0..words).map(|_| random.u32(..)));
    let reach = netlist.inputs.iter().map(|input| input.row.unsigned_abs()).max().unwrap();

    let mut results = Vec::from(TARGETS.map(|(extension, registers)| {
        let mut memory = start.clone();
        for routine in compile(netlist, layout, extension, registers) {
            memory.resize(words + routine.spilled_lines * LANES, 0);
            for offset in routine.call_offsets {
                let arguments = [offset, first_output * layout.words_per_plane() + offset, words];
                run(&routine.code, extension, &mut memory, arguments);
            }
        }
        memory
    }));
    let (columns, _) = start.as_chunks::<ROWS>();
    let plane = |columns: &[_; WIDTH]| Plane(columns.map(Column));
    let mut planes = Vec::from_iter(columns.as_chunks().0.iter().map(plane));
    Program::new(netlist).run(&mut planes, [0, first_output], &mut Vec::new());
    results.push(planes.iter().flat_map(|plane| plane.0).flat_map(|column| column.0).collect());

    for memory in results {
        for y in reach..layout.rows - reach {
            for word in 0..layout.words_per_row {
                let planes = (first_output..).take(netlist.outputs.len());
                let actual = Vec::from_iter(planes.map(|it| memory[index(layout, it, word, y)]));
                assert_eq!(
                    actual,
                    outputs(netlist, layout, &start, word, y),
                    "word {word}, row {y}"
                );
            }
        }
    }
}

#[test]
fn the_code_computes_a_two_state_rule_however_few_registers_it_has() {
    let mut random = fastrand::Rng::with_seed(3);
    let named = ["Life", "B37/S238", "tlife", "B/S", "B/S012345678"];
    let mut tables = named.map(|name| rule(name).stored_tables()[0]).to_vec();
    tables.push(Table::from_fn(|cells| cells > 0 && random.bool()));
    for table in tables {
        let netlist = Circuit::quick(table).into();
        check::<WORDS_PER_ROW, TILE_ROWS>(&netlist);
        check::<2, 64>(&netlist);
    }
}

#[test]
fn the_code_computes_every_gate() {
    let inputs = Vec::from([-1, 0, 1].map(|x| Input { plane: 0, row: x, part: Part::Cell(x) }));
    let gates = Vec::from_iter((0..=254).step_by(2).map(|table| Gate { table, inputs: [0, 1, 2] }));
    check::<2, 64>(&Netlist { inputs, outputs: (3..3 + gates.len()).collect(), gates });
}

#[test]
fn the_code_computes_netlists_of_several_planes_and_of_long_reach() {
    for name in ["345/2/4", "WireWorld", "LifeHistory", "R8,C2,S9-70,B30-60", "R2,C3,S2,B3,NC"] {
        let circuit = StateCircuit::of(rule(name)).unwrap();
        [circuit.encode, circuit.update, circuit.decode]
            .iter()
            .for_each(check::<WORDS_PER_ROW, TILE_ROWS>);
        if let TwoStateRule::Adders(adders) = circuit.two_state {
            [adders.columns, adders.lives].iter().for_each(check::<WORDS_PER_ROW, TILE_ROWS>);
        }
    }
}

#[test]
#[should_panic = "out of bounds"]
fn code_that_would_reach_outside_its_planes_is_never_made() {
    let inputs = vec![Input { plane: 0, row: -16, part: Part::Cell(0) }];
    let tile = PlaneLayout { words_per_row: WORDS_PER_ROW, rows: TILE_ROWS };
    compile(&Netlist { inputs, gates: Vec::new(), outputs: vec![0] }, tile, TARGETS[0].0, 16);
}
