//! Parses the `@ICONS` section of a rule file. It has either a word such as `circles`, or bitmaps in
//! XPM format, each of which starts with a line `XPM` and goes on in quoted lines:
//!
//! ```text
//! "7 14 2 1"       the width, the height, the number of colours, and the characters in a pixel
//! ". c #000000"    each colour, after its characters
//! "..AAA.."        each row of pixels
//! ```

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::section::{Line, Notices};
use crate::rule::colours::Colour;
use crate::rule::icons::{IconBitmap, Icons};

/// As in Golly, a bitmap of any other width is passed over.
const SIDES: [usize; 3] = [7, 15, 31];

/// Returns the icons, and the text of a section that has only the lines which they came from. A
/// faulty bitmap gets a notice and is left out, since the rule runs as well without it.
pub fn parse(lines: &[Line], notices: &mut Notices) -> Option<(Icons, String)> {
    if let Some((icons, name)) = lines.iter().find_map(|it| Some((Icons::named(it.text)?, it.text)))
    {
        return Some((icons, format!("@ICONS\n{name}\n")));
    }
    let (mut bitmaps, mut kept) = (Vec::<IconBitmap>::new(), "@ICONS\n".to_owned());
    for lines in lines.chunk_by(|_, next| next.text != "XPM").filter(|it| it[0].text == "XPM") {
        let strings =
            lines.iter().filter_map(|line| line.text.strip_prefix('"')?.split('"').next());
        let strings = Vec::from_iter(strings);
        match parse_bitmap(&strings) {
            Ok(Some(bitmap)) if bitmaps.iter().all(|it| it.side != bitmap.side) => {
                kept += &format!("XPM\n\"{}\"\n", strings.join("\"\n\""));
                bitmaps.push(bitmap);
            }
            Ok(_) => {}
            Err(reason) => notices.push(lines[0].ignored_notice(reason)),
        }
    }
    bitmaps.sort_by_key(|it| it.side);
    (!bitmaps.is_empty()).then_some((Icons::Bitmaps(bitmaps), kept))
}

fn parse_bitmap(strings: &[&str]) -> Result<Option<IconBitmap>, &'static str> {
    let numbers =
        strings.first().unwrap_or(&"").split_whitespace().map_while(|it| it.parse::<usize>().ok());
    let Some((side, height @ 1.., colour_count, pixel_length @ (1 | 2))) = { numbers }.next_tuple()
    else {
        return Err("it does not start with a width, a height, a number of colours, and 1 or 2");
    };
    if !SIDES.contains(&side) {
        return Ok(None);
    } else if height % side != 0 {
        return Err("its height is not a multiple of its width");
    }
    let (colours, rows) =
        strings[1..].split_at_checked(colour_count).ok_or("it has too few lines")?;
    let colours = colours.iter().map(|line| {
        let (symbols, rest) = line.split_at_checked(pixel_length)?;
        Some((symbols.as_bytes(), parse_colour(rest.split_whitespace().next_back()?)?))
    });
    let colours: FxHashMap<_, _> =
        colours.collect::<Option<_>>().ok_or("a colour is not like #FF8000")?;
    let rows = rows.get(..height).ok_or("it has too few lines")?;
    if rows.iter().any(|row| row.len() != side * pixel_length) {
        return Err("a row has the wrong length");
    }
    let pixels = rows.iter().flat_map(|row| row.as_bytes().chunks(pixel_length));
    let pixels = pixels.map(|symbols| colours.get(symbols).copied()).collect::<Option<_>>();
    let is_grey = colours.values().all(|colour| colour.iter().all_equal());
    Ok(Some(IconBitmap { side, pixels: pixels.ok_or("a pixel's colour is not listed")?, is_grey }))
}

/// Reads `#RRGGBB`, `#RRRRGGGGBBBB`, or `None`, which lets the background show as black does.
fn parse_colour(text: &str) -> Option<Colour> {
    if text.eq_ignore_ascii_case("none") {
        return Some([0; 3]);
    }
    let digits = text.strip_prefix('#').filter(|it| [6, 12].contains(&it.len()))?;
    let part = |index: usize| {
        u8::from_str_radix(digits.get(index * digits.len() / 3..)?.get(..2)?, 16).ok()
    };
    Some([part(0)?, part(1)?, part(2)?])
}
