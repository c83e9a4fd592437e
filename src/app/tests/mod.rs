mod editor;
mod workbench;
