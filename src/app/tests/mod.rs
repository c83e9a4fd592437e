mod driver;
mod editor;
mod workbench;
