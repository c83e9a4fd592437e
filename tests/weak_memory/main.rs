//! Model-checks how HashLife's threads share their tables, under every order that weak memory allows.
//!
//! x86 hides a missing `Acquire` or `Release`, and so does QEMU on it. loom does not. The two files
//! under test are the program's own, and only what they import is replaced.

#![allow(dead_code, reason = "only what threads do at the same time is checked")]

#[path = "../../src/universe/hashlife/node.rs"]
mod node;
mod sync;
#[path = "../../src/universe/hashlife/table.rs"]
mod table;

mod backend {
    pub mod cpu {
        pub mod prefetch {
            pub fn whole<T>(_: &T) {}
        }
        pub mod square {
            pub type Square = u64;
        }
    }
}

mod platform {
    pub mod pages {
        pub use crate::sync::GrowableArray;
    }
    pub mod threads {
        pub fn allow_frames_at(_: usize) {}
    }
}

use std::sync::Arc;

use loom::thread;

use node::{Branch, NodeId, Quarters, TimeSpan};
use table::{Inserter, NodeTable};

type Table = Arc<NodeTable<Branch>>;

fn key(mark: u32) -> Quarters {
    [NodeId::of_leaf(mark); 4]
}

/// All keys get the same hash, so that they compete for the same slots.
fn insert(inserter: &mut Inserter<Branch>, mark: u32) -> Option<u32> {
    inserter.insert(&key(mark), 0)
}

fn branch(table: &Table, number: u32) -> &Branch {
    // SAFETY: loom fails the test if the entry's write does not happen before this.
    unsafe { table.get(number) }
}

fn on_thread<T: 'static>(
    table: &Table,
    work: impl FnOnce(&Table) -> T + 'static,
) -> thread::JoinHandle<T> {
    let table = table.clone();
    thread::spawn(move || work(&table))
}

#[test]
fn threads_that_add_the_same_keys_agree_on_their_numbers() {
    loom::model(|| {
        let table = Table::new(NodeTable::new(70).unwrap());
        let add = |marks: [u32; 2]| {
            on_thread(&table, move |table| {
                let mut inserter = table.inserter();
                marks.map(|mark| {
                    let number = insert(&mut inserter, mark).unwrap();
                    assert_eq!(branch(table, number).quarters, key(mark));
                    number
                })
            })
        };
        let [[one, two], other] = [add([1, 2]), add([2, 1])].map(|it| it.join().unwrap());
        assert!(other == [two, one] && one != two);
    });
}

#[test]
fn a_number_that_is_given_back_is_safe_to_use_again() {
    loom::model(|| {
        // A thread that loses the race for a slot has written an entry, and gives its number back.
        let table = Table::new(NodeTable::new(100).unwrap());
        let rival = on_thread(&table, |table| insert(&mut table.inserter(), 1));
        let own = [1, 2].map(|mark| insert(&mut table.inserter(), mark));
        for (number, mark) in own.into_iter().chain([rival.join().unwrap()]).zip([1, 2, 1]) {
            assert!(number.is_none_or(|number| branch(&table, number).quarters == key(mark)));
        }
    });
}

#[test]
fn a_result_can_be_read_as_soon_as_it_is_seen() {
    for span in [TimeSpan::Full, TimeSpan::Part { generations: 3, starts_odd: true }] {
        loom::model(move || {
            let table = Table::new(NodeTable::new(8).unwrap());
            let parent = insert(&mut table.inserter(), 1).unwrap();
            let writer = on_thread(&table, move |table| {
                let result = insert(&mut table.inserter(), 2).unwrap();
                branch(table, parent).cache_result(span, NodeId::of_branch(result, key(2)));
            });
            let reader = on_thread(&table, move |table| {
                let result = branch(table, parent).cached_result(span);
                assert!(result.is_none_or(|id| branch(table, id.table_index()).quarters == key(2)));
            });
            [writer, reader].into_iter().for_each(|it| it.join().unwrap());
        });
    }
}

#[test]
#[should_panic = "Causality violation"]
fn the_model_catches_a_number_that_was_not_released() {
    loom::model(|| {
        let table = Table::new(NodeTable::new(8).unwrap());
        let writer = on_thread(&table, |table| insert(&mut table.inserter(), 1));
        branch(&table, 1);
        writer.join().unwrap();
    });
}
