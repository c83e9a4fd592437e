//! Runs a soup until it repeats, and prints what is left in the middle of the board.
//!
//! `cargo run --release --example soup`

use std::sync::atomic::AtomicBool;

use gpulife::{Board, Edge, Engine, Rect, Rule, Size};

fn main() -> gpulife::Result<()> {
    let engine = Engine::auto();
    let size = Size::new(512, 512)?;
    let mut board = Board::new(&engine, size, Edge::Torus, Rule::default())?;
    board.fill_soup(size.rect(), 0.5, 1)?;

    board.step(1000)?;
    println!("{} cells at generation 1000, on the {}", board.population()?, engine.name());

    let stop = AtomicBool::new(false);
    match board.run_until_periodic(100_000, &stop)? {
        Some(cycle) => println!("period {} from generation {}", cycle.period, cycle.onset),
        None => println!("no repeat by generation {}", board.generation()),
    }

    let middle = Rect { x: -32, y: -8, width: 64, height: 16 };
    let mut rows = [['.'; 64]; 16];
    for (x, y) in board.read(middle)?.iter() {
        rows[(y - middle.y) as usize][(x - middle.x) as usize] = 'O';
    }
    for row in rows {
        println!("{}", String::from_iter(row));
    }
    Ok(())
}
