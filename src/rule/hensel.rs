//! Hensel's letters, which name the shapes that live neighbours can make.

use super::table::{E, MOORE, N, NE, NW, S, SE, SW, W};

/// One example of each shape of up to four neighbours, in alphabetical order.
const SHAPES: [&[(char, usize)]; 5] = [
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

const CLOCKWISE: [usize; 8] = [N, NE, E, SE, S, SW, W, NW];

/// Each letter for `count` neighbours, with one example of its shape. 0 and 8 have none.
pub fn shapes(count: u32) -> impl Iterator<Item = (char, usize)> {
    let complement = if count > 4 { MOORE } else { 0 };
    SHAPES[count.min(8 - count) as usize]
        .iter()
        .map(move |&(letter, shape)| (letter, shape ^ complement))
}

/// The letter for the shape that the neighbours in `neighbourhood` make.
pub fn letter(neighbourhood: usize) -> Option<char> {
    let own = ring(neighbourhood);
    let mirrored = own.reverse_bits().rotate_left(1);
    let is_turn = |other| {
        (0..4).any(|turn| [own, mirrored].map(|r| r.rotate_left(2 * turn)).contains(&other))
    };
    shapes(own.count_ones()).find(|&(_, shape)| is_turn(ring(shape))).map(|(letter, _)| letter)
}

/// The neighbours as a byte, in which a quarter turn is a rotation by two bits.
fn ring(neighbourhood: usize) -> u8 {
    (0..8).fold(0, |ring, i| ring | u8::from(neighbourhood & CLOCKWISE[i] != 0) << i)
}
