//! Files as old programs, other programs and editors leave them.

use super::assert_refused;
use crate::testing::{cells, pattern, rule};

/// Checks that `text` has the same cells and rule as `clean`. Its warning must contain `notice`,
/// and if `notice` is empty there must be no warning.
#[track_caller]
fn assert_reads(text: &str, clean: &str, notice: &str) {
    let read = pattern(text);
    assert_eq!(read.cells.at_origin().unwrap(), cells(clean).at_origin().unwrap(), "{text}");
    assert_eq!(read.rule(), pattern(clean).rule(), "{text}");
    let said = read.header.warnings.concat();
    assert!(said.contains(notice) && said.is_empty() == notice.is_empty(), "{text}: {said}");
}

#[test]
fn the_end_of_a_dos_file_is_a_blank() {
    for text in [
        "#Life 1.05\n#P 0 0\n***",
        "#Life 1.06\n0 0\n1 0\n2 0",
        "x = 3, y = 1\n3o",
        "!\nOOO",
        "#MCell 4.20\n#L 3A",
        "[M2]\n***$",
    ] {
        for end in ["\x1a", "\r\n\x1a", "\r\n\x1a\x1a\x1a"] {
            assert_reads(&format!("{text}{end}"), "3o!", "");
        }
    }
}

#[test]
fn a_header_may_have_other_keys() {
    let bosco = "x = 3, y = 1, rule = R5,C0,M1,S34..58,B34..45,NM:T80,60";
    for (header, clean, notice) in [
        ("x = 3, y = 1, h = -1, v = 0", "x = 3, y = 1", ""),
        ("x=3,y=1,skip=10,rule=Day & Night,fps=2.5,", "x = 3, y = 1, rule = B3678/S34678", ""),
        (&format!("{bosco}, h = 0"), bosco, ""),
        ("x = 3, y = 1, rule = 23/3, color = red", "x = 3, y = 1", "was ignored"),
    ] {
        assert_reads(&format!("{header}\n3o!"), &format!("{clean}\n3o!"), notice);
    }
}

#[test]
fn a_headers_sizes_may_mean_nothing() {
    for size in ["-2", "+2", "2.0", "", "?", "-2147483648", "4294967296", &"9".repeat(30)] {
        for end in ["\n2o$2o!", "\n2o$2o", ", rule = B3/S23\n2o$2o!"] {
            assert_reads(&format!("x = {size}, y = {size}{end}"), "2o$2o!", "");
        }
    }
    assert_reads("#N Block x = -2, y = -2 2o$2o!", "2o$2o!", "");
}

#[test]
fn the_line_break_after_a_header_may_be_lost() {
    for (header, runs, notice) in [
        ("x = 3, y = 3, rule = LifeHistory", ".A$2.A$3A!", ""),
        ("x = 3, y = 3, rule = B3/S23", "bo$2bo$3o!", ""),
        ("x = 3, y = 1, rule = B36/S23", "3o!", ""),
        ("x = 26, y = 2, rule = B3/S23", "24bo$o!", ""),
        ("x = 9, y = 2, rule = B3/S23", "bo$9o!", "taken to be Life"),
        ("x = 2, y = 2, rule = WireWorld", "AB$2C!", ""),
        ("x = 3, y = 1", "3o!", ""),
        ("x = 2, y = 11", "2o10$o!", ""),
    ] {
        assert_reads(&format!("{header}{runs}"), &format!("{header}\n{runs}"), notice);
    }
    for text in [
        "x = 9, y = 2, rule = B36/S23bo$9o!",
        "x = 3, y = 1, rule = Mine3A!",
        "x = 3, y = 1, v = 03o!",
    ] {
        assert_refused(text, "the line break after the header is missing");
    }
}

#[test]
fn dblife_has_counts_and_commands() {
    assert_reads("! two blinkers\n2k3h@!\nOOO9.OOO", "3o9b3o!", "");
    assert_reads("!\n12.O\n\n3O\n! the end", "12bo2$3o!", "");
    assert_reads("!\n11.O\nO", "11bo$o!", "");
    assert_reads("! ones are alive here\n11.1.", "2obo!", "");
    assert_refused("!\n.O.\nO3", "line 3");
}

#[test]
fn a_stray_line_costs_no_cells() {
    let heading = "#MCell 4.20\n#GAME Generations\n#RULE 345/2/4\n";
    let star_wars = "x = 2, y = 2, rule = 345/2/4\n2A$2B!";
    for (text, clean, notice) in [
        (
            &*format!("{heading}#D a note that an editor\nwrapped here\n#L 2A$2B"),
            star_wars,
            "more of the comment",
        ),
        (&format!("{heading}#L 2A$\nSent from my phone\n#L2B"), star_wars, "was skipped"),
        (
            "#Life 1.05\n#D a note that was\nwrapped here\nand here\n#P 0 0\n***",
            "3o!",
            "more of the comment",
        ),
        ("#Life 1.06\n#D a note that was\nwrapped\n0 0\n1 0", "2o!", "more of the comment"),
        ("[M2]\n#C a note that was\nwrapped here\n***$", "3o!", "more of the comment"),
        ("x = 3, y = 1\n#C a note that was\nwrapped here\n3o!", "3o!", "more of the comment"),
        ("x = 3, y = 1\n#C a note\nobo\n!", "obo!", ""),
        (
            "#Life 1.05\n***\nThe rule follows\n#R 23/36",
            "x = 3, y = 1, rule = 23/36\n3o!",
            "was skipped",
        ),
    ] {
        assert_reads(text, clean, notice);
    }
    assert_refused(format!("{heading}#L 2A\n$2B"), "line 5, column 1: a line of cells must start");
    assert_refused("[M2]\nsome words\n***$", "line 2");
}

#[test]
fn cells_are_never_left_out_silently() {
    assert_reads("x = 3, y = 3\n3o!$2bo$o!", "3o!", "more cells after the '!'");
    assert_refused("#I glider 10 -5 0 1 0\n#P 0 0\n***", "Xlife");
    assert_eq!(pattern("x = 3, y = 1\n#r 23/36\n3o!").rule(), rule("HighLife"));
}
