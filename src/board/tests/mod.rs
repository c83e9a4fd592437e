mod against_reference;
mod hardware;
mod hash;
mod hashlife;
mod memory;
mod published;
mod saving;
pub mod scenario;
mod sparse;
