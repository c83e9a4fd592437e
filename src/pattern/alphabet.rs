//! The characters that stand for dead and live cells in a text picture, such as `.O.` or `0,1,0`.

const DEAD_SYMBOLS: [char; 7] = ['.', '-', '_', '0', '·', '□', '⬜'];
const LIVE_SYMBOLS: [char; 13] = ['O', 'o', '*', '#', 'X', 'x', '@', '+', '1', '█', '■', '●', '⬛'];
/// A row may have one of these between its cells, as a printed array or a spreadsheet does.
const CELL_SEPARATORS: [char; 4] = [',', ';', '\t', ' '];

pub fn is_alive(symbol: char) -> bool {
    LIVE_SYMBOLS.contains(&symbol)
}

pub fn is_dead(symbol: char) -> bool {
    DEAD_SYMBOLS.contains(&symbol)
}

/// Whether a trimmed line could be a row of a text picture.
pub fn is_row(line: &str) -> bool {
    let is_cell = |symbol| is_alive(symbol) || is_dead(symbol);
    match separator(line) {
        None => !line.is_empty() && line.chars().all(is_cell),
        Some(separator) => {
            let fields = line.strip_suffix(separator).unwrap_or(line).split(separator);
            let cells = fields.map(|field| field.trim().parse().is_ok_and(is_cell));
            // A line such as `0 1` is more likely to be a cell's x and y than a row of two cells.
            cells.clone().all(|is_cell| is_cell)
                && (cells.count() > 2 || !line.contains(['0', '1']))
        }
    }
}

/// Whether a line has three or more fields, of which most are `0` or `1`. It is then a row of a
/// spreadsheet, even if a field is damaged, as in `#N/A,1,0`.
pub fn is_spreadsheet_row(line: &str) -> bool {
    let fields = line.split(CELL_SEPARATORS).filter(|field| !field.is_empty());
    let (all, cells) = fields.fold((0, 0), |(all, cells), field| {
        (all + 1, cells + usize::from(matches!(field, "0" | "1")))
    });
    all > 2 && 2 * cells > all
}

/// The character that separates the cells of `row`, such as the comma in `0,1,0`, if any.
pub fn separator(row: &str) -> Option<char> {
    row.chars().nth(1).filter(|symbol| CELL_SEPARATORS.contains(symbol))
}

/// The two characters with which one picture draws its dead and live cells. The first character of
/// each kind in the file decides, and any third character is an error.
#[derive(Default)]
pub struct CellSymbols {
    pub dead: Option<char>,
    pub alive: Option<char>,
}

impl CellSymbols {
    /// Whether `symbol` is a live cell or a dead one. `None` if this picture cannot have that
    /// symbol.
    #[inline]
    pub fn is_live(&mut self, symbol: char) -> Option<bool> {
        // Plaintext files mix `O`, `o` and `*`, so they count as one symbol.
        let symbol = if matches!(symbol, 'o' | '*') { 'O' } else { symbol };
        if self.dead == Some(symbol) {
            Some(false)
        } else if self.alive == Some(symbol) {
            Some(true)
        } else if self.dead.is_none() && is_dead(symbol) {
            self.dead = Some(symbol);
            Some(false)
        } else if self.alive.is_none() && is_alive(symbol) && symbol != '#' {
            // `#` is a live cell only if the caller set `alive` to it beforehand. Otherwise the
            // rows that start with `#` are being skipped as comments, and cells would be lost.
            self.alive = Some(symbol);
            Some(true)
        } else {
            None
        }
    }

    /// The two symbols, for an error message: `'.' or 'O'`.
    pub fn describe(&self) -> String {
        format!("'{}' or '{}'", self.dead.unwrap_or('.'), self.alive.unwrap_or('O'))
    }
}
