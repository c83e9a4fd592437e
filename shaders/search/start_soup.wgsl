// Starts a soup whose cells the host has sent.

// The soups to run, one after another, with 32 cells to a word.
@group(0) @binding(1) var<storage> soups: array<u32>;

// The word of a soup that has the cell (x, y), or 0 outside its square.
fn soup_word(soup: u32, x: u32, y: u32) -> u32 {
    let side = settings.soup_side;
    let is_inside = x < side && y < side;
    let index = (soup * side + y) * (side / 32u) + x / 32u;
    return select(0u, soups[select(0u, index, is_inside)], is_inside);
}

// Puts a soup in the middle of the arena. The margin is a multiple of 16 cells, so each word of the
// soup either is one word of the arena, or lies half in each of two.
fn place_soup(soup: u32, lane: u32) {
    let margin = (SIDE - settings.soup_side) / 2u;
    for (var i = 0u; i < 4u * WORDS; i++) {
        let y = 4u * lane + i % 4u;
        let x = 32u * (i / 4u) - margin;
        let west = soup_word(soup, x, y - margin) >> (x % 32u);
        let east = soup_word(soup, x + 16u, y - margin) << (x % 32u);
        memory[COPY + address(i / 4u, y)] = west | east;
    }
}
