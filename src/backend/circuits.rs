//! A cache of optimised circuits, in memory and on disk, so that the search for each rule's circuit
//! runs only once.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::LazyLock;

use parking_lot::Mutex;

use crate::platform::cache::CacheEntry;
use crate::rule::circuit::{Circuit, Gate, Instructions, Wire};
use crate::rule::table::Table;

/// A circuit as its JSON file holds it: each gate's table and inputs, and then the output wire.
type StoredCircuit = (Vec<(u8, [Wire; 3])>, Wire);

static CACHED_CIRCUITS: LazyLock<Mutex<HashMap<(Table, Instructions), Circuit>>> =
    LazyLock::new(Mutex::default);

/// The optimised circuit, if it is in the cache and so needs no search.
pub fn cached(table: Table, instructions: Instructions) -> Option<Circuit> {
    if table == Table::life() {
        return Some(Circuit::quick(table));
    }
    let mut known = CACHED_CIRCUITS.lock();
    match known.entry((table, instructions)) {
        Entry::Occupied(entry) => Some(entry.get().clone()),
        Entry::Vacant(entry) => {
            let bytes = CacheEntry::new("circuits", (table, instructions))?.load()?;
            Some(entry.insert(decode(&bytes, table)?).clone())
        }
    }
}

/// The optimised circuit. Unless it is `cached`, the search for it takes a tenth of a second.
pub fn optimised(table: Table, instructions: Instructions) -> Circuit {
    cached(table, instructions).unwrap_or_else(|| {
        let circuit = Circuit::optimised(table, instructions);
        CacheEntry::new("circuits", (table, instructions))
            .inspect(|it| it.store(&encode(&circuit)));
        let mut known = CACHED_CIRCUITS.lock();
        known.entry((table, instructions)).or_insert(circuit).clone()
    })
}

fn encode(circuit: &Circuit) -> Vec<u8> {
    let gates = circuit.gates.iter().map(|gate| (gate.table, gate.inputs));
    serde_json::to_vec::<StoredCircuit>(&(gates.collect(), circuit.output))
        .expect("numbers are JSON")
}

/// Reads a cached circuit. It is checked on all 512 neighbourhoods, so that a damaged file cannot
/// change a rule.
fn decode(bytes: &[u8], table: Table) -> Option<Circuit> {
    let (gates, output): StoredCircuit = serde_json::from_slice(bytes).ok()?;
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
