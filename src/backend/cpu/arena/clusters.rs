//! Finds the clusters of an arena that is at rest, as `objects/envelope.rs` does for chunks. It
//! floods a whole row at a time.

use super::Arena;
use super::bitmap::{Bitmap, CELLS_PER_READ};
use super::region::{MAX_HEIGHT, PASS, Region, WIDTH_THAT_ALWAYS_FITS};

/// A cluster is traced in a box of `CELLS_PER_READ` columns and this many rows. Its first cell in
/// reading order is in the middle of the box's top row.
const MAX_ROWS: usize = 44;
/// The columns at the sides of that box. A cluster that reaches them may go on outside it.
const SIDE_COLUMNS: u64 = 0b11 | 0b11 << (CELLS_PER_READ - 2);

impl Arena {
    /// Calls `visit` with the rows of each cluster's live cells. Bit 0 of a row is the first column of
    /// the cluster's envelope. `corners_touch` says whether cells that are two apart on both axes can
    /// affect each other. Returns `None` as soon as `visit` does, or if a cluster is too large.
    pub fn visit_clusters(
        &mut self,
        corners_touch: bool,
        mut visit: impl FnMut(&[u64]) -> Option<()>,
    ) -> Option<()> {
        if self.extent.is_empty() {
            return Some(());
        }
        let area = self.extent.grown(PASS);
        self.find_envelope(area);
        let mut visit_all = || {
            for y in area.top..area.bottom {
                for x in (area.left & !7..area.right).step_by(64) {
                    while let first @ 0..64 = self.envelope.word(x, y).trailing_zeros() {
                        self.take_cluster(x + first as i32, y, corners_touch, &mut visit)?;
                    }
                }
            }
            Some(())
        };
        visit_all().or_else(|| {
            self.envelope.clear_rows(area.top, area.bottom);
            None
        })
    }

    /// Sets the cells of the envelope, which is empty, that are alive in `area` during the next pass.
    fn find_envelope(&mut self, area: Region) {
        let pieces = area.pieces(WIDTH_THAT_ALWAYS_FITS + 2 * PASS, MAX_HEIGHT + 2 * PASS);
        self.windows_used = 0;
        for region in pieces.map(|piece| piece.grown(-PASS)) {
            (self.kernel.0)(
                self.level,
                &[region],
                &mut self.windows,
                &mut self.cells,
                Some(&mut self.envelope),
            );
        }
    }

    /// Erases from the envelope the cluster whose first cell is (`x`, `top`), and visits it.
    fn take_cluster(
        &mut self,
        x: i32,
        top: i32,
        corners_touch: bool,
        visit: &mut impl FnMut(&[u64]) -> Option<()>,
    ) -> Option<()> {
        let left = x - CELLS_PER_READ / 2;
        // Two empty rows come first, so that every row has two above it.
        let mut padded = [0; 2 + MAX_ROWS + 2];
        padded[2] = 1 << (CELLS_PER_READ / 2);
        let height = flood(&self.envelope, left, top, corners_touch, &mut padded)?;
        let rows = &mut padded[2..][..height];
        let columns = rows.iter().fold(0, |all, row| all | row);
        (columns & SIDE_COLUMNS == 0).then_some(())?;
        for (y, row) in (top..).zip(&mut *rows) {
            self.envelope.flip(left, y, *row);
            *row = (*row & self.cells.cells_from(left, y)) >> columns.trailing_zeros();
        }
        visit(rows)
    }
}

/// Adds to `padded` all the cells of `envelope` that are joined to those in it. Returns how many rows
/// they take, or `None` if they may need more than there are.
fn flood(
    envelope: &Bitmap,
    left: i32,
    top: i32,
    corners_touch: bool,
    padded: &mut [u64; 2 + MAX_ROWS + 2],
) -> Option<usize> {
    let widened = |cells: u64| cells | cells << 1 | cells >> 1;
    let (mut height, corners) = (1, if corners_touch { u64::MAX } else { 0 });
    loop {
        let (mut row, mut added) = (0, 0);
        while row < height + 2 {
            let [above_2, above, own, below, below_2] = padded.get_mut(row..)?.first_chunk_mut()?;
            let far = *above_2 | *below_2;
            let touched = widened(widened(*above | *own | *below | far & corners) | far);
            let cells = envelope.cells_from(left, top + row as i32) & touched;
            added |= cells ^ std::mem::replace(own, cells);
            row += 1;
            height = if cells == 0 { height } else { height.max(row) };
        }
        if added == 0 {
            return Some(height);
        }
    }
}
