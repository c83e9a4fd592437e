//! Checks each family's circuits against that family's definition, one cell at a time.

use super::{FIRST_HIGH_STATE, LOW_STATE_PLANES, LowStatesCircuit, StateCircuit, TwoStateRule};
use crate::geometry::tile::{plane_mask_of_state, state_of_plane_mask};
use crate::rule::circuit::netlist::{Input, Netlist};
use crate::rule::{Family, Rule};
use crate::testing::rule;

/// Evaluates `netlist` for one cell, with `bit` giving each input. Output n becomes bit n of the
/// result.
fn run(netlist: &Netlist, bit: impl Fn(Input) -> u32) -> u32 {
    let mut wires = Vec::from_iter(netlist.inputs.iter().map(|&input| bit(input) & 1));
    for gate in &netlist.gates {
        let case = gate.inputs.iter().rev().fold(0, |case, &wire| case << 1 | wires[wire]);
        wires.push(u32::from(gate.table) >> case & 1);
    }
    netlist.outputs.iter().rev().fold(0, |bits, &wire| bits << 1 | wires[wire])
}

fn next_state(circuit: &StateCircuit, cells: [u8; 9]) -> u8 {
    let mut codes =
        cells.map(|state| run(&circuit.encode, |it| plane_mask_of_state(state) >> it.plane));
    if let TwoStateRule::Table(table) = circuit.two_state {
        let alive = codes.iter().fold(0, |alive, code| alive << 1 | *code as usize & 1);
        codes[4] |= u32::from(table.get(alive)) << circuit.planes;
    }
    let next =
        run(&circuit.update, |it| codes[(4 + 3 * it.row + it.column()) as usize] >> it.plane);
    state_of_plane_mask(run(&circuit.decode, |it| next >> it.plane)) as u8
}

/// Random neighbourhoods. Each one uses only a few states, since many of a rule's cases apply only
/// when the neighbours agree.
fn neighbourhoods(rule: Rule, count: usize) -> impl Iterator<Item = [u8; 9]> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(move |_| {
        let few = [0; 4].map(|_| random.u32(..rule.states()) as u8);
        [0; 9].map(|_| *few.get(random.usize(..7)).unwrap_or(&0))
    })
}

#[test]
fn the_circuits_of_history_and_super_rules_say_what_their_definition_does() {
    for name in
        ["LifeHistory", "LifeSuper", "B3-kq4j/S2-i34qSuper", "B2/S34HSuper", "B13/S012VHistory"]
    {
        let (circuit, marks) = (StateCircuit::of(rule(name)).unwrap(), rule(name).marks().unwrap());
        assert_eq!(rule(name).to_string(), name);
        for cells in neighbourhoods(rule(name), 100_000) {
            assert_eq!(next_state(&circuit, cells), marks.next_state(cells), "{name} {cells:?}");
            if !cells.contains(&6) {
                let alive =
                    cells.iter().fold(0, |alive, state| alive << 1 | usize::from(state % 2));
                assert_eq!(marks.next_state(cells) % 2 == 1, marks.table.get(alive));
            }
        }
    }
}

#[test]
fn a_shortcut_is_right_wherever_it_finds_no_other_state() {
    for name in ["LifeHistory", "LifeSuper", "B2/S34HSuper"] {
        let (shortcut, marks) =
            (LowStatesCircuit::of(rule(name)).unwrap(), rule(name).marks().unwrap());
        assert!(shortcut.circuit.updates_in_place() && shortcut.circuit.update.gates.len() <= 8);
        for state in 0..marks.states {
            let is_other =
                run(&shortcut.has_other_state, |it| plane_mask_of_state(state) >> it.plane);
            assert_eq!(is_other == 1, state >= 6, "{name} {state}");
        }
        for cells in neighbourhoods(rule("/2/6"), 20_000) {
            assert_eq!(next_state(&shortcut.circuit, cells), marks.next_state(cells), "{cells:?}");
        }
    }
}

#[test]
fn the_low_states_only_turn_into_each_other() {
    for name in ["LifeHistory", "LifeSuper", "B2/S34HSuper"] {
        let (circuit, marks) =
            (StateCircuit::for_low_states(rule(name)).unwrap(), rule(name).marks().unwrap());
        assert_eq!(circuit.decode.outputs.len(), LOW_STATE_PLANES as usize);
        for cells in neighbourhoods(rule(&format!("/2/{FIRST_HIGH_STATE}")), 20_000) {
            let next = marks.next_state(cells);
            assert!(next < FIRST_HIGH_STATE && next_state(&circuit, cells) == next, "{cells:?}");
        }
    }
}

/// A rule file with a few random transitions, which mix particular states with wildcards.
fn random_table(random: &mut fastrand::Rng) -> Rule {
    let (states, lines) = (random.u32(2..8), random.usize(1..5));
    let (neighbourhood, neighbours) = random.choice([("vonNeumann", 4), ("Moore", 8)]).unwrap();
    let symmetry = random.choice(["none", "rotate4", "permute"]).unwrap();
    let all = Vec::from_iter((0..states).map(|state| state.to_string())).join(",");
    let mut text = format!(
        "@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n"
    );
    text.extend((0..neighbours).map(|place| format!("var any{place}={{{all}}}\n")));
    let highest_asked = random.u32(1..states);
    for _ in 0..lines {
        text += &format!("{},{},", random.u32(..states), random.u32(1..=highest_asked));
        text.extend((1..neighbours).map(|place| match random.u8(..6) {
            0 => format!("{},", random.u32(1..=highest_asked)),
            _ => format!("any{place},"),
        }));
        text += &format!("{}\n", random.u32(..states));
    }
    rule(&text)
}

#[test]
fn the_circuit_of_a_rule_file_says_what_its_tree_does() {
    let (mut random, mut of_each_kind) = (fastrand::Rng::with_seed(1), [0; 2]);
    for rule in (0..120).map(|_| random_table(&mut random)).chain([rule("WireWorld")]) {
        let (Family::Tree(tree), Some(circuit)) = (rule.0, StateCircuit::of(rule)) else {
            continue;
        };
        of_each_kind[usize::from(matches!(circuit.two_state, TwoStateRule::Unused))] += 1;
        for cells in neighbourhoods(rule, 2000) {
            let (actual, expected) = (next_state(&circuit, cells), tree.lookup.next_state(cells));
            assert_eq!(actual, expected, "{cells:?} under {:?}", rule.file());
        }
    }
    assert!(of_each_kind.iter().all(|&count| count >= 20), "{of_each_kind:?}");
}

#[test]
fn common_rules_have_few_gates_and_large_tables_have_no_circuit() {
    for (name, max_gates) in
        [("/2/3", 2), ("WireWorld", 3), ("LifeHistory", 22), ("LifeSuper", 455)]
    {
        let gates = StateCircuit::of(rule(name)).unwrap().update.gates.len();
        assert!(gates <= max_gates, "{name} has {gates} gates");
    }
    assert!(StateCircuit::of(rule("JvN29")).is_none());
}
