//! The unbounded board beyond its middle, where only HashLife holds cells.

use proptest::prelude::*;
use proptest::sample::select;
use rustc_hash::FxHashSet;

use crate::geometry::MAX_COORDINATE;
use crate::testing::{GLIDER, all_cells, board, cells, rule, seeded};
use crate::{Board, Cells, Edge, Engine, Error, Format, Notes, Overrides, Rect, Rule, Size, Theme};

fn auto() -> Engine {
    Engine::auto_with_gpu(None)
}

fn open_board(engine: &Engine, rule: Rule) -> Board {
    Board::new(engine, Size::OPEN, Edge::Torus, rule).unwrap()
}

fn saved_and_opened(board: &Board, format: Format) -> Board {
    let mut file = Vec::new();
    board.write(&mut file, format, &Notes::default()).unwrap();
    Board::open(&auto(), &*file, Overrides::default()).unwrap().0
}

/// A coordinate near a power of two, where a narrower type would overflow or a node would end.
fn any_far_coordinate() -> impl Strategy<Value = i64> {
    (select(&[0, 29, 30, 31, 32, 33, 45, 53, 60]), select(&[-1, 1]), -40..40i64)
        .prop_map(|(power, sign, offset)| (sign << power) + offset)
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_soup_anywhere_runs_and_is_saved_as_it_is_in_the_middle(
        (x, y) in (any_far_coordinate(), any_far_coordinate()),
        rule_name in select(&["Life", "B2/S", "B0123/S01234", "/2/3", "LifeHistory"]),
        seed in any::<u64>(),
        generations in 1..70u64,
    ) {
        let [mut near, mut far] = [Engine::cpu(), auto()].map(|it| open_board(&it, rule(rule_name)));
        near.fill_soup(Rect::new(-10, -10, 20, 20), 0.4, seed).unwrap();
        far.paste(&all_cells(&near), x, y).unwrap();
        near.step(generations).unwrap();
        far.step(generations).unwrap();
        let hole = Rect::new(-3, 2, 9, 30);
        near.erase(hole).unwrap();
        far.erase(hole.moved(x, y)).unwrap();

        let expected = all_cells(&near).moved(x, y).unwrap();
        prop_assert_eq!(far.extent().unwrap(), expected.bounds());
        prop_assert_eq!(&all_cells(&far), &expected);
        for format in [Format::Snapshot, Format::Macrocell, Format::Rle] {
            let opened = saved_and_opened(&far, format);
            prop_assert_eq!(&all_cells(&opened), &expected);
            prop_assert_eq!(opened.summary().unwrap(), far.summary().unwrap());
        }
    }

    #[test]
    fn a_glider_flies_for_any_number_of_generations(steps in prop::collection::vec((0..62u32, any::<u64>()), 3)) {
        let mut glider = board(&auto(), GLIDER);
        let start = all_cells(&glider);
        for (bits, random) in steps {
            glider.step((random % (1 << bits)) & !3).unwrap();
            let distance = (glider.generation() / 4) as i64;
            prop_assert_eq!(all_cells(&glider), start.moved(distance, distance).unwrap());
        }
    }
}

#[test]
fn auto_leaves_the_tiles_before_their_border() {
    let mut board = open_board(&auto(), Rule::default());
    board.paste(&cells(GLIDER), (1 << 29) - 6, 0).unwrap();
    assert_eq!(board.engine().name(), "cpu");
    (0..40).for_each(|_| board.step(1).unwrap());
    assert_eq!(board.engine().name(), "hashlife");
    assert_eq!(all_cells(&board), cells(GLIDER).moved((1 << 29) + 4, 10).unwrap());

    // A soup would suit tiles, but they cannot hold the glider.
    board.fill_soup(Rect::new(0, 0, 600, 600), 0.5, 1).unwrap();
    assert_eq!(board.read(Rect::new(1 << 29, 0, 99, 99)).unwrap().population(), 5);
}

#[test]
fn an_engine_that_cannot_hold_a_far_cell_refuses_it() {
    for (engine, name) in [(Engine::cpu(), "Life"), (auto(), "R2,C0,M0,S3..5,B4..5,NM")] {
        let mut board = open_board(&engine, rule(name));
        assert!(matches!(board.set_cell(1 << 40, 0, 1), Err(Error::DoesNotFit { .. })));
        assert_eq!((board.cell(1 << 40, 0).unwrap(), board.population().unwrap()), (0, 0));
    }
}

#[test]
fn the_four_corners_are_saved_and_nothing_lies_beyond_them() {
    let ends = [-MAX_COORDINATE, MAX_COORDINATE - 1];
    let corners = Cells::from_points(itertools::iproduct!(ends, ends)).unwrap();
    let mut board = open_board(&auto(), Rule::default());
    board.paste(&corners, 0, 0).unwrap();
    assert_eq!(board.extent().unwrap(), Some(board.rect()));
    for format in [Format::Snapshot, Format::Macrocell, Format::Rle] {
        assert_eq!(all_cells(&saved_and_opened(&board, format)), corners);
    }
    assert!(board.set_cell(MAX_COORDINATE, 0, 1).is_err());
    assert!(matches!(board.step(1), Err(Error::ReachedBorder)));
}

#[test]
fn places_a_multiple_of_2_to_the_32_apart_have_their_own_hashes_and_soups() {
    let (mut hashes, mut soups) = (FxHashSet::default(), FxHashSet::default());
    for (x, y) in itertools::iproduct!([0, 1 << 32, -1 << 32, 1 << 60], [0, 1 << 32, 3 << 50]) {
        let mut board = open_board(&auto(), Rule::default());
        board.paste(&cells(GLIDER), x, y).unwrap();
        assert!(hashes.insert(board.summary().unwrap().hash));
        board.fill_soup(Rect::new(x, y, 16, 16), 0.5, 1).unwrap();
        assert!(soups.insert(all_cells(&board).moved(-x, -y).unwrap()));
    }
}

#[test]
fn a_board_whose_cells_are_back_in_the_middle_is_saved_for_earlier_releases() {
    let version = |board: &Board| {
        let mut file = Vec::new();
        board.write(&mut file, Format::Snapshot, &Notes::default()).unwrap();
        file[8]
    };
    let mut board = board(&auto(), GLIDER);
    board.set_cell(0, -1 << 40, 1).unwrap();
    assert_eq!(version(&board), 5);
    board.set_cell(0, -1 << 40, 0).unwrap();
    assert_eq!(version(&board), 1);
}

#[test]
fn work_that_would_list_too_many_cells_is_refused_but_a_part_can_be_read() {
    let mut gun = board(&auto(), "gosper-gun");
    gun.step(30 << 50).unwrap();
    assert_eq!(gun.population().unwrap(), 36 + (5 << 50));
    assert!(gun.to_pattern().is_err());
    assert!(gun.distance(&gun).is_err());
    assert!(gun.set_rule(rule("/2/3")).is_err());
    assert!(gun.fill_soup(gun.rect(), 0.5, 1).is_err());
    assert!(gun.write(std::io::sink(), Format::Rle, &Notes::default()).is_err());
    let far_stream = Rect::new(1 << 50, 0, 3000, 1 << 60);
    assert!((1990..=2010).contains(&gun.read(far_stream).unwrap().population()));
}

#[test]
fn a_picture_shows_densities_at_any_scale_and_single_cells_anywhere() {
    // The left half has a block in every 8 by 8 cells, and the right half has four.
    let mut file = "[M2]\n$.**$.**$\n$.**..**$.**..**$$$.**..**$.**..**$\n".to_owned();
    for (level, first) in (4..60).zip((1..).step_by(2)) {
        (first..first + 2).for_each(|n| file += &format!("{level} {n} {n} {n} {n}\n"));
    }
    file += "60 113 114 113 114\n";
    let field = Board::open(&auto(), file.as_bytes(), Overrides::default()).unwrap().0;
    let cut = Rect::new(-(1 << 57) - 12_345, 777, 1 << 58, 1 << 58);
    let image = field.image(Some(cut), 64, Theme::Dark).unwrap();
    let green_at = |x: u32| image.pixels[(9 * image.width + x) as usize][1];
    assert!(0 < green_at(4) && green_at(4) < green_at(image.width - 4) / 2);

    let picture = |x, y| field.image(Some(Rect::new(x, y, 16, 16)), 16, Theme::Dark).unwrap();
    assert_eq!(picture((1 << 58) + 3, -(1 << 58) + 5), picture(3, 5));
}

#[test]
fn objects_far_from_the_middle_are_identified_and_counted() {
    let never = Default::default();
    let mut glider = board(&auto(), GLIDER);
    glider.step(1 << 60).unwrap();
    assert_eq!(glider.identify(100, &never).unwrap().apgcode.unwrap(), "xq4_153");

    let mut gun = board(&auto(), "gosper-gun");
    gun.step(1 << 40).unwrap();
    let identity = gun.identify(2000, &never).unwrap();
    assert_eq!((identity.kind, identity.period), (crate::Kind::Grows, Some(30)));

    let mut ash = board(&auto(), "r-pentomino");
    ash.step(1 << 60).unwrap();
    let census = ash.census(1000, &never).unwrap();
    assert!(census.is_settled);
    let gliders = census.objects.iter().find(|it| it.name == Some("glider")).unwrap();
    assert_eq!((gliders.count, ash.read(gliders.example).unwrap().population()), (6, 5));
    assert_eq!(ash.identify(1000, &never).unwrap().kind, crate::Kind::Settles);
}
