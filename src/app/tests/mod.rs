mod building;
mod driver;
mod editor;
mod looking;
mod smallest;
mod workbench;
