mod file;
mod plan;
mod recipe;
