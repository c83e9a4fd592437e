//! Tests of the whole window, which press its keys and click its controls through `driver`.

mod basics;
mod building;
mod driver;
mod editor;
mod min_window_size;
mod saving;
mod sharing;
mod tools;
mod viewing;
