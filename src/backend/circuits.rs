//! Each rule's circuit, searched for once and then kept: in memory, and on disk between runs.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::cache::CacheEntry;
use crate::rule::circuit::{Circuit, Gate, Instructions, Wire};
use crate::rule::table::Table;

/// The gates' tables and inputs, and the output, as JSON holds them.
type Stored = (Vec<(u8, [Wire; 3])>, Wire);

pub fn optimised(table: Table, instructions: Instructions) -> Circuit {
    static KNOWN: LazyLock<Mutex<HashMap<(Table, Instructions), Circuit>>> =
        LazyLock::new(Mutex::default);
    if table == Table::life() {
        return Circuit::quick(table);
    }
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known
        .entry((table, instructions))
        .or_insert_with(|| load_or_search(table, instructions))
        .clone()
}

fn load_or_search(table: Table, instructions: Instructions) -> Circuit {
    let entry = CacheEntry::new("circuits", (table, instructions));
    let loaded = entry.as_ref().and_then(CacheEntry::load).and_then(|bytes| decode(&bytes, table));
    loaded.unwrap_or_else(|| {
        let circuit = Circuit::optimised(table, instructions);
        entry.inspect(|entry| entry.store(&encode(&circuit)));
        circuit
    })
}

fn encode(circuit: &Circuit) -> Vec<u8> {
    let gates = circuit.gates.iter().map(|gate| (gate.table, gate.inputs));
    serde_json::to_vec::<Stored>(&(gates.collect(), circuit.output)).expect("numbers are JSON")
}

/// The circuit is checked on all 512 neighbourhoods, so no file can change a rule.
fn decode(bytes: &[u8], table: Table) -> Option<Circuit> {
    let (gates, output): Stored = serde_json::from_slice(bytes).ok()?;
    let gates = gates.into_iter().map(|(table, inputs)| Gate { table, inputs }).collect();
    Some(Circuit { gates, output }).filter(|circuit| circuit.computes(table))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::rule;

    #[test]
    fn a_stored_circuit_is_used_only_if_it_computes_the_rule() {
        let [seeds, _] = rule("Seeds").stored_tables();
        let circuit = Circuit::quick(seeds);
        assert_eq!(decode(&encode(&circuit), seeds).unwrap().gates, circuit.gates);
        assert!(decode(&encode(&circuit), Table::life()).is_none());
        for malformed in ["[[[150,[1,2,15]]],15]", "[[],15]", "[[[1,[1,2,3]]],6]", "[[", ""] {
            let [unchanging, _] = rule("B/S012345678").stored_tables();
            assert!(decode(malformed.as_bytes(), unchanging).is_none(), "{malformed}");
        }
    }
}
