//! The letters of Hensel notation, such as the `a` in `B2a`. Each letter names one shape that a
//! number of live neighbours can make, however it is turned or flipped. Hexagonal rules have
//! letters of their own.

use super::table::{E, HEXAGONAL, MOORE, N, NE, NW, S, SE, SW, W};

/// For each count of live neighbours from 0 to 4, the letters in alphabetical order, each with one
/// example of its shape. The shapes of 5 to 8 neighbours are the complements of these.
const MOORE_SHAPES: [&[(char, usize)]; 5] = [
    &[],
    &[('c', NW), ('e', N)],
    &[('a', NW | N), ('c', NW | NE), ('e', N | W), ('i', W | E), ('k', NW | E), ('n', NE | SW)],
    &[
        ('a', NW | N | W),
        ('c', NW | NE | SW),
        ('e', N | W | E),
        ('i', NW | N | NE),
        ('j', N | NE | W),
        ('k', N | E | SW),
        ('n', NW | NE | W),
        ('q', N | NE | SW),
        ('r', NW | W | E),
        ('y', NW | E | SW),
    ],
    &[
        ('a', NW | N | NE | W),
        ('c', NW | NE | SW | SE),
        ('e', N | W | E | S),
        ('i', NW | NE | W | E),
        ('j', N | W | E | SW),
        ('k', NW | N | E | SW),
        ('n', NW | N | NE | SW),
        ('q', N | NE | E | SW),
        ('r', NW | N | W | E),
        ('t', NW | W | E | SW),
        ('w', N | NE | W | SW),
        ('y', NW | NE | E | SW),
        ('z', NE | W | E | SW),
    ],
];

/// For a hexagonal rule, the letters for each count of live neighbours from 0 to 3, each with one
/// example of its shape. They stand for ortho, meta and para, as the positions on a benzene ring
/// are named.
const HEXAGONAL_SHAPES: [&[(char, usize)]; 4] = [
    &[],
    &[],
    &[('o', N | E), ('m', N | SE), ('p', N | S)],
    &[('o', N | E | SE), ('m', N | E | S), ('p', N | SE | W)],
];

const NEIGHBOURS_CLOCKWISE: [usize; 8] = [N, NE, E, SE, S, SW, W, NW];

/// The letters for `count` live cells in the neighbourhood `neighbours`, each with one example of
/// its shape. Some counts have no letters.
pub fn letters_and_shapes(count: u32, neighbours: usize) -> impl Iterator<Item = (char, usize)> {
    let rest = neighbours.count_ones() - count;
    let shapes = match neighbours {
        MOORE => MOORE_SHAPES[count.min(rest) as usize],
        HEXAGONAL => HEXAGONAL_SHAPES[count.min(rest) as usize],
        _ => &[],
    };
    let complement = if count > rest { neighbours } else { 0 };
    shapes.iter().map(move |&(letter, shape)| (letter, shape ^ complement))
}

/// The letter for the shape that `cells` make among `neighbours`.
pub fn letter_of_shape(cells: usize, neighbours: usize) -> Option<char> {
    let ring = |cells: usize| -> Vec<bool> {
        let clockwise = NEIGHBOURS_CLOCKWISE.iter().filter(|&cell| neighbours & cell != 0);
        clockwise.map(|cell| cells & cell != 0).collect()
    };
    let own = ring(cells);
    let length = own.len();
    // A quarter turn moves a square's ring of neighbours by two places. A sixth of a turn moves a
    // hexagon's by one.
    let turns = (0..length).step_by(if neighbours == MOORE { 2 } else { 1 });
    let is_turn = |other: Vec<bool>| {
        turns.clone().any(|turn| {
            (0..length).all(|at| other[at] == own[(turn + at) % length])
                || (0..length).all(|at| other[at] == own[(turn + length - at) % length])
        })
    };
    let mut shapes = letters_and_shapes((cells & neighbours).count_ones(), neighbours);
    shapes.find(|&(_, shape)| is_turn(ring(shape))).map(|(letter, _)| letter)
}
