//! Checks that any text after a rule file's heading either parses or is refused, without a panic.
//! Under a rule that parses, the CPU engine must agree with the reference engine, and a saved board
//! must open with the same rule and cells.

#![no_main]

use gpulife::{Board, Edge, Engine, Format, Notes, Overrides, Rule, Size};

const HEADINGS: [&str; 4] = [
    "@RULE Life\n",
    "@RULE A\n@TREE\nnum_states=2\nnum_neighbors=4\n",
    "@RULE A\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:permute\nvar a={2,1}\n",
    "@RULE A\n@TABLE\nn_states:5\nneighborhood:hexagonal\nsymmetries:rotate3\nvar a={0,3,1}\n",
];

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    let text = format!("{}{}", HEADINGS[usize::from(input.0) % HEADINGS.len()], input.1);
    let Ok(rule) = text.parse::<Rule>() else { return };
    let size = Size::new(12, 9).unwrap();
    let [board, reference] = [Engine::cpu(), Engine::reference()].map(|engine| {
        let mut board = Board::new(&engine, size, Edge::Torus, rule).unwrap();
        board.fill_soup(size.rect(), 0.5, 1).unwrap();
        board.step(2).unwrap();
        board
    });
    assert_eq!(board.summary().unwrap(), reference.summary().unwrap());
    for format in [Format::Rle, Format::Macrocell, Format::Snapshot] {
        let mut file = Vec::new();
        board.write(&mut file, format, &Notes::default()).unwrap();
        let (again, _) = Board::open(board.engine(), &*file, Overrides::default()).unwrap();
        assert_eq!((again.rule(), again.summary().unwrap()), (rule, board.summary().unwrap()));
    }
});
