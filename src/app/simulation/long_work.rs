//! Lets the window see and stop a command that keeps the simulation thread busy, such as making a
//! huge soup. The thread reads no commands and publishes no status meanwhile.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::Result;
use crate::platform::clock::Instant;
use crate::platform::control::Control;

#[derive(Clone, Copy)]
pub struct WorkProgress {
    /// What is being done, such as "Opening".
    pub activity: &'static str,
    pub started: Instant,
    /// `None` if the work does not know how much of it is done.
    pub percent: Option<u64>,
    must_stop: bool,
}

/// The simulation thread and the window each have a clone of this.
#[derive(Clone, Default)]
pub struct LongWork(Arc<Mutex<Option<WorkProgress>>>);

impl LongWork {
    /// Runs `work`, which may report a percentage. Returns `None` if the user stopped it.
    pub fn run<T>(
        &self,
        activity: &'static str,
        work: impl FnOnce(Control) -> Result<T>,
    ) -> Result<Option<T>> {
        *self.0.lock() = Some(WorkProgress {
            activity,
            started: Instant::now(),
            percent: None,
            must_stop: false,
        });
        let must_stop = || self.progress().is_some_and(|it| it.must_stop);
        let report = |percent| self.0.lock().iter_mut().for_each(|it| it.percent = Some(percent));
        let outcome = work(Control::from(&must_stop).with_progress(&report));
        let was_stopped = self.0.lock().take().is_some_and(|it| it.must_stop);
        if was_stopped { Ok(outcome.ok()) } else { outcome.map(Some) }
    }

    pub fn progress(&self) -> Option<WorkProgress> {
        *self.0.lock()
    }

    pub fn stop(&self) {
        self.0.lock().iter_mut().for_each(|it| it.must_stop = true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::setup::Setup;
    use crate::render::image;
    use crate::{Engine, invalid};

    #[test]
    fn a_stopped_soup_or_picture_leaves_nothing_and_the_next_work_runs() {
        let (work, folder) = (LongWork::default(), tempfile::tempdir().unwrap());
        let soup = |control: Control| {
            Setup::default().with_soup(0.5, 1).build_with_control(&Engine::cpu(), control)
        };
        let stopped = work.run("Opening", |control| {
            work.stop();
            soup(control)
        });
        assert!(stopped.unwrap().is_none() && work.progress().is_none());

        let (board, _) = work.run("Opening", soup).unwrap().unwrap();
        let path = folder.path().join("soup.png");
        let stopped = work.run("Exporting", |control| {
            let stop_early = |percent| {
                if percent > 0 {
                    work.stop()
                }
            };
            image::save_png(&board, &path, &Default::default(), control.with_progress(&stop_early))
        });
        assert!(stopped.unwrap().is_none() && !path.exists());
        assert!(work.run::<()>("Opening", |_| Err(invalid!("a real failure"))).is_err());
    }
}
