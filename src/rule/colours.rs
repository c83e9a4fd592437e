//! The default colours in which each state of a rule is drawn.

/// Red, green and blue, in sRGB.
pub type Colour = [u8; 3];

const BLACK: Colour = [0; 3];

/// Colours that are easy to tell apart, for a rule file that gives none.
const DISTINCT_COLOURS: [Colour; 10] = [
    [70, 130, 255],
    [255, 80, 70],
    [70, 220, 100],
    [255, 220, 60],
    [220, 100, 255],
    [255, 255, 255],
    [60, 220, 230],
    [255, 150, 50],
    [160, 160, 160],
    [255, 160, 190],
];

/// A colour for each state: black for state 0, and then `DISTINCT_COLOURS`, repeated as needed.
pub fn distinct_colours(states: u32) -> Vec<Colour> {
    [BLACK].into_iter().chain(DISTINCT_COLOURS.into_iter().cycle()).take(states as usize).collect()
}

/// A colour for each state of a rule whose cells fade. Live cells are yellow, and dying cells go
/// from orange to dark red.
pub fn fading_state_colours(states: u32) -> Vec<Colour> {
    let dying = gradient([240, 90, 30], [100, 15, 50], states - 2);
    [BLACK, [255, 240, 110]].into_iter().chain(dying).collect()
}

/// `count` evenly spaced colours, from `first` to `last`.
pub fn gradient(first: Colour, last: Colour, count: u32) -> impl Iterator<Item = Colour> {
    let steps = count.saturating_sub(1).max(1);
    (0..count).map(move |step| {
        [0, 1, 2].map(|part| {
            ((u32::from(first[part]) * (steps - step) + u32::from(last[part]) * step) / steps) as u8
        })
    })
}
