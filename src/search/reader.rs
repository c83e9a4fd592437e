//! Finishes on the host what the batch kernel has reported of a soup.

use super::dictionary::Dictionary;
use super::runner::SoupRunner;
use super::soup_cells::{Flight, SOUP_CORNER};
use crate::backend::cpu::chunk::PASS;
use crate::backend::cpu::chunk::grid::set_bits;
use crate::backend::gpu::soups::{Outcome, Report};
use crate::objects::CodeId;

pub struct ReportReader<'a> {
    pub runner: &'a mut SoupRunner,
    dictionary: &'a Dictionary,
    /// The kind of object that each of the kernel's counters counts.
    common: Vec<CodeId>,
    flights: Vec<Flight>,
}

impl<'a> ReportReader<'a> {
    pub fn new(runner: &'a mut SoupRunner, dictionary: &'a Dictionary) -> Self {
        let common = dictionary.common.iter().map(|code| runner.catalogue.number(code)).collect();
        Self { runner, dictionary, common, flights: Vec::new() }
    }

    /// Puts a soup's objects in the runner's list. It fails unless the soup has settled, and no two of
    /// its ships ever meet.
    pub fn count(&mut self, report: &Report) -> Option<()> {
        (report.outcome() == Outcome::Settled).then_some(())?;
        self.read_flights(report)?;
        let runner = &mut *self.runner;
        runner.objects.clear();
        for (index, flight) in self.flights.iter().enumerate() {
            (!self.flights[..index].iter().any(|other| flight.meets(other))).then_some(())?;
            runner.count(flight.shape);
        }
        for (&code, &count) in self.common.iter().zip(report.counts()) {
            runner.objects.extend(std::iter::repeat_n(code, count.min(1 << 16) as usize));
        }
        for rows in report.other_shapes() {
            let shape = runner.catalogue.find_bitmap(rows, PASS as u64)?;
            runner.count(shape);
        }
        Some(())
    }

    /// Puts the soup in the runner as the kernel left it. It fails unless the kernel kept the
    /// cells, and no two ships have met so far.
    pub fn restore(&mut self, report: &Report) -> Option<()> {
        let words = report.cells()?;
        self.read_flights(report)?;
        let cells = words.flat_map(|((left, y), word)| {
            set_bits(word.into()).map(move |x| (SOUP_CORNER + left + x as i64, SOUP_CORNER + y))
        });
        self.runner.soup_cells.restore(report.generation(), cells, self.flights.drain(..))
    }

    fn read_flights(&mut self, report: &Report) -> Option<()> {
        self.flights.clear();
        let catalogue = &mut self.runner.catalogue;
        for (slot, (x, y), generation) in report.ships() {
            let (rows, period) = self.dictionary.entries[slot].shape_and_period();
            let placed = (catalogue.find_bitmap(rows, period)?, (SOUP_CORNER + x, SOUP_CORNER + y));
            self.flights.push(Flight::new(catalogue, placed, generation));
        }
        Some(())
    }
}
