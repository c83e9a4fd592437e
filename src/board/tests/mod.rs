mod against_reference;
mod hardware;
mod hash;
mod memory;
mod published;
mod saving;
pub mod scenario;
mod sparse;
