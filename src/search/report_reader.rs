//! Reads the GPU's report on a soup, and either counts the soup's objects or lets the CPU resume
//! it.

use super::dictionary::ShapeDictionary;
use super::runner::SoupRunner;
use super::soup_cells::{DetachedShip, SOUP_TOP_LEFT};
use crate::backend::cpu::chunk::PASS_GENERATIONS;
use crate::backend::cpu::chunk::grid::indices_of_set_bits;
use crate::backend::gpu::soups::{Report, SoupStatus};
use crate::objects::ApgcodeId;

/// Puts the contents of the GPU's reports into a [`SoupRunner`].
pub struct ReportReader<'a> {
    pub runner: &'a mut SoupRunner,
    dictionary: &'a ShapeDictionary,
    /// The kind of object that each of the kernel's counters counts.
    counted_apgcodes: Vec<ApgcodeId>,
    /// The ships that the kernel took out of its arena, in the report that is being read.
    ships: Vec<DetachedShip>,
}

impl<'a> ReportReader<'a> {
    pub fn new(runner: &'a mut SoupRunner, dictionary: &'a ShapeDictionary) -> Self {
        let codes = dictionary.counted_apgcodes.iter();
        let counted_apgcodes = codes.map(|code| runner.catalogue.apgcode_id(code)).collect();
        Self { runner, dictionary, counted_apgcodes, ships: Vec::new() }
    }

    /// Puts a settled soup's objects in the runner's list. Returns `None` if the soup has not
    /// settled, or if two of its ships will meet.
    pub fn count_objects(&mut self, report: &Report) -> Option<()> {
        (report.status() == SoupStatus::Settled).then_some(())?;
        self.read_ships(report)?;
        let runner = &mut *self.runner;
        runner.objects.clear();
        for (index, ship) in self.ships.iter().enumerate() {
            self.ships[..index].iter().all(|it| ship.meeting_time(it).is_none()).then_some(())?;
            runner.count_shape(ship.shape);
        }
        for (&code, &count) in self.counted_apgcodes.iter().zip(report.counts()) {
            runner.objects.extend(std::iter::repeat_n(code, count.min(1 << 16) as usize));
        }
        for rows in report.other_shapes() {
            let shape = runner.catalogue.find_bitmap(rows, PASS_GENERATIONS as u64)?;
            runner.count_shape(shape);
        }
        Some(())
    }

    /// Loads the soup into the runner, at the generation where the kernel stopped. Returns `None`
    /// if the kernel did not send the cells back, or if two ships have already met.
    pub fn restore_soup(&mut self, report: &Report) -> Option<()> {
        let words = report.cells()?;
        self.read_ships(report)?;
        let cells = words.flat_map(|((left, y), word)| {
            indices_of_set_bits(word.into())
                .map(move |x| (SOUP_TOP_LEFT + left + x as i64, SOUP_TOP_LEFT + y))
        });
        self.runner.soup_cells.restore_soup(report.generation(), cells, self.ships.drain(..))
    }

    fn read_ships(&mut self, report: &Report) -> Option<()> {
        self.ships.clear();
        let catalogue = &mut self.runner.catalogue;
        for (slot, (x, y), generation) in report.ships() {
            let (rows, period) = self.dictionary.entries[slot].shape_and_period();
            let placed =
                (catalogue.find_bitmap(rows, period)?, (SOUP_TOP_LEFT + x, SOUP_TOP_LEFT + y));
            self.ships.push(DetachedShip::new(catalogue, placed, generation));
        }
        Some(())
    }
}
