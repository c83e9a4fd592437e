//! Small files that would take far too much memory or time, and must be refused quickly.

use std::io::{self, Read};

use super::{assert_refused, gzipped};
use crate::Pattern;
use crate::testing::{cells, points};

#[test]
fn huge_counts_and_positions_are_refused() {
    assert_refused("x = 1, y = 1\n99999999999999999999999o!", "a count is from 1 to");
    assert_refused("x = 1, y = 1\n20000000000o!", "the limit for a pattern");
    let far = 1u64 << 62;
    for body in [format!("{far}o!"), format!("{far}b{far}b{far}bo!"), format!("{far}${far}$o!")] {
        assert_refused(format!("x = 1, y = 1\n{body}"), "from the origin");
    }
    assert_refused(format!("#MCell 4.20\n#L {far}{far}.{far}.A"), "from the origin");
    assert_refused("#CXRLE Pos=9223372036854775807,0\no!", "from the origin");
    assert_refused("#Life 1.06\n-9223372036854775808 0", "from the origin");
}

#[test]
fn a_header_reserves_nothing() {
    assert_eq!(cells("x = 4000000000, y = 4000000000\no!"), points([(0, 0)]));
}

#[test]
fn a_macrocell_is_sized_up_before_it_is_expanded() {
    let levels = (4..=28).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    let full = format!("[M2]\n{}\n{}", "********$".repeat(8), levels.collect::<String>());
    assert_refused(full, "8.0 PiB");
    assert_refused("[M2]\n*$\n4 2 0 0 0", "does not come before it");
    assert_refused("[M2]\n*$\n5 1 0 0 0", "has level 3, not 4");
    assert_refused("[M2]\n*********$", "only 8 cells");
    assert_refused("[M2]\n99 0 0 0 0", "level is from 1");
}

#[test]
fn a_gzip_bomb_is_refused() {
    let member = gzipped(&[b' '; 1 << 20]);
    assert_refused(member.repeat(100_000 / member.len() * 10), "inflates to more than");
}

#[test]
fn a_line_need_not_fit_in_one_piece() {
    let body = "bo".repeat(1_500_000);
    assert_eq!(cells(&format!("x = 1, y = 1\n{body}!")).population(), 1_500_000);
    assert_refused(format!("x = 1, y = 1\n{body}?"), "line 2, column 3000001");

    let comment = b"#C ".chain(io::repeat(b'o').take(3 << 20));
    let read = Pattern::read(comment.chain(&b"\nx = 1, y = 1\no!"[..])).unwrap();
    assert_eq!(read.cells.population(), 1);
}

#[test]
fn a_short_text_for_many_cells_is_read_within_the_memory_limit() {
    let engine = crate::Engine::cpu().with_memory_limit(1 << 20);
    for text in ["x = 0, y = 0\n1000000000o!", "#MCell 4.20\n#L 1000000000A", "!\n1000000000O"] {
        let error = crate::Board::open(&engine, text.as_bytes(), Default::default()).unwrap_err();
        let is_early =
            matches!(error, crate::Error::OutOfMemory { needed, .. } if needed < 65 << 20);
        assert!(is_early, "{text}: {error}");
    }
}
