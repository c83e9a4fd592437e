//! What a search gives its caller. The command's JSON and CSV, and Python, all read these types.

use serde::Serialize;

use super::Search;

/// All the objects of one kind that a [`Search`] has found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SearchEntry {
    /// Catagolue's code for the object. The codes of things that grow start with `yl` or `zz`.
    /// `PATHOLOGICAL` stands for cells that were never seen to repeat.
    pub apgcode: String,
    /// The object's name, if it is a common one.
    pub name: Option<&'static str>,
    /// How many of these objects all the soups left together.
    pub count: u64,
    /// The numbers of the first ten soups that left one.
    pub samples: Vec<u64>,
}

/// How long a soup took to settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Lifespan {
    /// The soup's number.
    pub soup: u64,
    /// The generation at which the soup settled, as [`Board::identify`](crate::Board::identify)
    /// defines it.
    #[serde(rename = "lifespan")]
    pub generations: u64,
}

#[derive(Serialize)]
struct Results<'a> {
    objects: Vec<SearchEntry>,
    root: &'a str,
    from: Option<&'a str>,
    symmetry: String,
    rule: String,
    first: u64,
    soups: u64,
    longest_lived: Vec<Lifespan>,
    growing: Vec<GrowingSoup<'a>>,
}

#[derive(Serialize)]
struct GrowingSoup<'a> {
    soup: u64,
    apgcode: &'a str,
}

impl Search {
    /// What was searched and what was found, with the keys of `gpulife search --json`. Like
    /// [`longest_lived`](Self::longest_lived), this runs some soups again.
    pub fn results(&mut self) -> impl Serialize {
        Results {
            longest_lived: self.longest_lived().to_vec(),
            objects: self.objects(),
            root: &self.soups.root,
            from: self.soups.from.as_deref(),
            symmetry: self.soups.symmetry.to_string(),
            rule: self.soups.rule.to_string(),
            first: self.first,
            soups: self.soups(),
            growing: self.growing().map(|(soup, apgcode)| GrowingSoup { soup, apgcode }).collect(),
        }
    }
}
