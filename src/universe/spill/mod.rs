mod file;
mod plan;
mod recipe;
mod sweep;
