mod building;
mod driver;
mod editor;
mod looking;
mod saving;
mod smallest;
mod workbench;
