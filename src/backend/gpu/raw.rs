//! Copies whole tiles out of the banks and into them, as `RawPlanes`.
//!
//! The tiles lie all over the banks, and a copy command for each would cost more than its bytes do.
//! So the kernel that fetches ghosts moves them all to or from one small pair of buffers.

use super::GpuBackend;
use super::banks::Buffers;
use super::pace::TILE_ACCESS;
use super::seams::Crossing;
use super::shader::Shader;
use super::stream::Stream;
use crate::Result;
use crate::backend::raw::RawPlanes;
use crate::backend::{Pending, Placed, Slot};

impl GpuBackend {
    pub(super) fn gather(&self, planes: &[Placed], spare: RawPlanes) -> Result<Pending<RawPlanes>> {
        self.try_first(Shader::Ghosts)?;
        let packed = Buffers::new(&self.setup.gpu, planes.len() as u64)?;
        let crossing = |(ghost, &plane)| Crossing { source: self.in_bank(plane).slot, ghost };
        let mut stream = self.stream();
        let list = stream.upload("crossings", &Vec::from_iter((0..).zip(planes).map(crossing)))?;
        for (bank, range) in self.banks.split(planes, |plane| plane.slot) {
            copy(&mut stream, &list, range, &self.banks.banks[bank].current, &packed)?;
        }
        let sources = [&packed.cells, &packed.sides].map(|buffer| (buffer, 0..buffer.size()));
        let reading = stream.start_reading(&sources)?;
        Ok(Box::new(|| reading.finish_into(spare.0).map(RawPlanes)))
    }

    pub(super) fn scatter(&self, raw: &RawPlanes, places: &[(usize, Placed)]) -> Result<()> {
        self.try_first(Shader::Ghosts)?;
        let crossing = |&(index, plane): &(usize, Placed)| Crossing {
            source: index as Slot,
            ghost: self.in_bank(plane).slot,
        };
        let mut stream = self.stream();
        let list = stream.upload("crossings", &Vec::from_iter(places.iter().map(crossing)))?;
        let (cells, sides) =
            (stream.upload("cells", raw.cells())?, stream.upload("sides", raw.sides())?);
        let packed = Buffers { cells, sides };
        for (bank, range) in self.banks.split(places, |(_, plane)| plane.slot) {
            copy(&mut stream, &list, range, &packed, &self.banks.banks[bank].current)?;
        }
        stream.flush()
    }
}

/// Queues the copies that a `range` of the list of `crossings` names.
fn copy(
    stream: &mut Stream,
    crossings: &wgpu::Buffer,
    range: std::ops::Range<u32>,
    from: &Buffers,
    to: &Buffers,
) -> Result<()> {
    let bound =
        stream.bind(Shader::Ghosts, &[crossings, &from.cells, &from.sides, &to.cells, &to.sides]);
    stream.dispatch(&bound, range, TILE_ACCESS, |first| first)
}
