mod against_reference;
mod hash;
mod memory;
mod published;
pub mod scenario;
mod sparse;
