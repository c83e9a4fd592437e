mod against_reference;
mod hardware;
mod hash;
mod memory;
mod published;
pub mod scenario;
mod sparse;
