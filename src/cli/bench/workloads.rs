//! The boards and batches that `gpulife bench --report` measures.

use anyhow::Result;

use super::batch::BatchWorkload;
use crate::diagnostics::measure::Workload;
use crate::{Edge, Engine, Error, Rule, Size};

/// A rule for each kernel, and for each size of circuit, with its name in the report. Under the
/// three rules of long range, a cell lives if a quarter to a half of its neighbours do, which keeps
/// the whole board changing.
const FAMILIES: [(&str, &str); 9] = [
    ("Brian's Brain", "Brian's Brain"),
    ("WireWorld", "WireWorld"),
    ("LifeHistory", "LifeHistory"),
    ("LifeSuper", "LifeSuper"),
    ("Bosco's Rule", "Bosco's Rule"),
    ("square of range 12", "R12,C2,S156-312,B156-312"),
    ("square of range 60", "R60,C2,S3660-7320,B3660-7320"),
    ("diamond of range 60", "R60,C2,S1830-3660,B1830-3660,NN"),
    ("JvN29", "JvN29"),
];
/// HighLife and tlife, which are a B/S rule and a Hensel rule, and a less known rule of each kind.
const TWO_STATE_RULES: [&str; 4] = ["B36/S23", "B3/S2-i34q", "B37/S238", "B2n3/S23-q"];

/// The sides of the square boards that are measured.
pub struct Sides {
    of_life: &'static [u32],
    /// Edges and two-state rules are measured only at the last of these.
    of_families: &'static [u32],
    /// The side of the largest board of Life that fits, if it was looked for.
    largest: Option<u32>,
}

impl Sides {
    /// A software adapter would take many minutes over the boards that a GPU needs to keep it busy.
    /// So it gets smaller ones, and it fills its memory only if the user has limited that.
    pub fn new(engine: &Engine, is_software: bool, has_memory_limit: bool) -> Result<Self> {
        let largest =
            (!is_software || has_memory_limit).then(|| largest_side(engine)).transpose()?;
        Ok(if is_software {
            Self { of_life: &[1024, 2880, 8192], of_families: &[2880, 8192], largest }
        } else {
            let of_life = &[1024, 2880, 8192, 16_384, 65_536];
            Self { of_life, of_families: &[2880, 8192, 16_384], largest }
        })
    }

    /// Each soup, with its name in the report.
    pub fn soups(&self) -> Result<Vec<(String, Workload)>> {
        let mut soups = Vec::new();
        let mut add = |rule_name: &str, soup: Workload| {
            soups.push((format!("{rule_name}, {} {}", soup.size, soup.edge), soup));
        };
        let max_side = self.largest.unwrap_or(u32::MAX);
        for side in self.of_life.iter().copied().filter(|&side| side < max_side).chain(self.largest)
        {
            add("Life", life(side)?);
        }
        let side = self.of_families.iter().copied().fold(0, u32::max).min(max_side);
        let usual = life(side)?;
        add("Life", Workload { size: Size::new(side - 1, side - 3)?, ..usual });
        for edge in [Edge::Dead, Edge::Mirror] {
            add("Life", Workload { edge, ..usual });
        }
        for rule in TWO_STATE_RULES {
            add(rule, Workload { rule: rule.parse()?, ..usual });
        }
        for (name, rule) in FAMILIES {
            let rule: Rule = rule.parse()?;
            // A torus must be at least as large as the rule's range.
            let max_side = (max_side / rule.planes() as u32).max(rule.range());
            let mut sides = Vec::from_iter(self.of_families.iter().map(|&side| side.min(max_side)));
            sides.dedup();
            for side in sides {
                add(name, Workload { rule, ..life(side)? });
            }
        }
        Ok(soups)
    }

    /// Both kinds of batch, with as many cells as each of the families' boards.
    pub fn batches(&self) -> impl Iterator<Item = BatchWorkload> {
        [Some(Rule::default()), None].into_iter().flat_map(|rule| {
            let batch = move |side: &u32| BatchWorkload {
                boards: (side / BatchWorkload::SIDE).pow(2),
                rule,
            };
            self.of_families.iter().map(batch)
        })
    }
}

fn life(side: u32) -> crate::Result<Workload> {
    Ok(Workload { size: Size::new(side, side)?, edge: Edge::Torus, rule: Rule::default() })
}

/// A card does not say how much memory it has, so ever smaller boards are tried until one runs.
fn largest_side(engine: &Engine) -> Result<u32> {
    let mut side = Size::MAX_SIDE;
    loop {
        match life(side)?.on(engine).and_then(|mut board| board.step(1)) {
            Err(Error::OutOfMemory { .. }) if side > 16 => side = (side - side / 32 - 1) / 8 * 8,
            outcome => return Ok(outcome.map(|()| side)?),
        }
    }
}
