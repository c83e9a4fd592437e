mod building;
mod driver;
mod editor;
mod looking;
mod workbench;
