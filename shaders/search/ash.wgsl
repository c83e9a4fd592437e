// Counts the objects that a settled soup has left, its *ash*. The twin of `src/census/clusters.rs`.
//
// The *envelope* is every cell that is alive at some time in a pass. Each connected piece of the
// envelope is a *cluster*, which is looked up in the dictionary.

const ENVELOPE = COPY;
const ASH = SPARE;

// A cluster is traced in a window of 32 by 20 cells. The cluster's first cell in reading order is at
// this position in the window.
const FIRST = vec2(15, 2);
const WINDOW_ROWS = 20u;
alias Window = array<u32, WINDOW_ROWS>;

fn widened(cells: u32) -> u32 {
    return cells | (cells << 1u) | (cells >> 1u);
}

// The cells of a row that touch any in `near` (the rows within one) or `far` (the rows two away).
fn touched_by(near: u32, far: u32) -> u32 {
    return widened(select(widened(near) | far, widened(near | far), CORNERS_TOUCH));
}

fn row_of(window: ptr<function, Window>, y: u32) -> u32 {
    return select(0u, (*window)[y % WINDOW_ROWS], y < WINDOW_ROWS);
}

// The part of the envelope that is joined to the window's first cell.
fn flood(corner: vec2<i32>, cluster: ptr<function, Window>) {
    var envelope: Window;
    for (var y = 0u; y < WINDOW_ROWS; y++) {
        envelope[y] = cells_from(ENVELOPE, corner.x, corner.y + i32(y));
        (*cluster)[y] = select(0u, 1u << u32(FIRST.x), y == u32(FIRST.y));
    }
    var added = 1u;
    while added != 0u {
        added = 0u;
        for (var y = 0u; y < WINDOW_ROWS; y++) {
            let near = row_of(cluster, y - 1u) | (*cluster)[y] | row_of(cluster, y + 1u);
            let row = envelope[y] & touched_by(near, row_of(cluster, y - 2u) | row_of(cluster, y + 2u));
            added |= row ^ (*cluster)[y];
            (*cluster)[y] = row;
        }
    }
}

// If `first` is the first cell of a cluster in reading order, counts that cluster. Returns false if
// the cluster is larger than 16 by 16, or if it is unknown and the report has no room for its shape.
fn count_cluster(soup: u32, first: vec2<i32>) -> bool {
    let corner = first - FIRST;
    var cluster: Window;
    flood(corner, &cluster);
    if (cluster[0] | cluster[1] | (cluster[2] << u32(32 - FIRST.x))) != 0u {
        return true;
    }
    var columns = 0u;
    for (var y = 0u; y < WINDOW_ROWS; y++) {
        columns |= cluster[y];
    }
    let left = firstTrailingBit(columns);
    if (cluster[18] | cluster[19] | (columns & 0xc0000003u) | ((columns >> left) >> 16u)) != 0u {
        return false;
    }
    var shape = Shape();
    for (var y = 0u; y < 16u; y++) {
        let cells = cluster[y + 2u] & cells_from(ASH, corner.x, first.y + i32(y));
        shape[y / 2u] |= (cells >> left) << (16u * (y % 2u));
    }
    let role = dictionary[slot_of(&shape)].role;
    if role != 0u {
        atomicAdd(&reports[soup].counts[role - 1u], 1u);
        return true;
    }
    let index = atomicAdd(&reports[soup].shape_count, 1u);
    if index < MAX_SHAPES {
        reports[soup].shapes[index] = shape;
    }
    return index < MAX_SHAPES;
}

// The envelope's cells in one word that touch no cell above them or to their left. Only these can be
// the first cell of a cluster.
fn first_cells(word: u32, y: i32) -> u32 {
    let row = word_at(ENVELOPE, i32(word), y);
    let above = touched_by(word_at(ENVELOPE, i32(word), y - 1), word_at(ENVELOPE, i32(word), y - 2));
    return row & ~(above | (row << 1u) | (row << 2u));
}

// Counts the clusters that start in the lane's rows. Every lane first finds a starting cell, so that
// all the lanes then run `flood` at the same time.
fn count_clusters(soup: u32, lane: u32) -> bool {
    var has_counted_all = true;
    var cells = 0u;
    var words_done = 0u;
    loop {
        while cells == 0u && words_done < 4u * WORDS {
            cells = first_cells(words_done / 4u, i32(4u * lane + words_done % 4u));
            words_done++;
        }
        if cells == 0u {
            break;
        }
        let first = vec2(32u * ((words_done - 1u) / 4u) + firstTrailingBit(cells), 4u * lane + (words_done - 1u) % 4u);
        has_counted_all &= count_cluster(soup, vec2<i32>(first));
        cells &= cells - 1u;
    }
    return has_counted_all;
}
