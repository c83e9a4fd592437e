//! Patterns, rules and numbers as people really have them.

use crate::{Folder, stdout_of};

#[test]
fn a_hexagonal_map_has_gollys_order_of_bits() {
    let folder = Folder::new();
    folder.write("map.rle", "x = 3, y = 3, rule = MAPAAAAAAAAAAD//////////w:P3,3\n3o$o$2bo!");
    let done = folder.run("run map.rle -g 1 --backend cpu -o -").success();
    assert!(stdout_of(&done).ends_with("\no$2bo!\n"));
}
