//! Identifies many patterns in parallel, with one pattern on each core.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc;

use super::Identity;
use crate::pattern::listing;
use crate::platform::clock::{Duration, Instant};
use crate::platform::control::Control;
use crate::platform::{notices, threads};
use crate::{Engine, Error, Notes, Result, Setup, invalid};

/// The result of [`Setup::identify_each`] for one pattern.
#[derive(Debug)]
#[non_exhaustive]
pub struct Identified {
    /// The pattern's file, or the built-in name or apgcode that was given in its place.
    pub file: PathBuf,
    /// The title and comments in the file. They are empty if the file could not be read.
    pub notes: Notes,
    /// Warnings that the answer should be read with, such as that the file seems cut short.
    pub notices: Vec<String>,
    /// What the pattern is, or the error that kept it from being identified.
    pub identity: Result<Identity>,
}

impl Setup {
    /// Identifies each of `patterns`, with this setup's other settings. One pattern runs on each
    /// core. A folder stands for the pattern files in it and below it. Each pattern runs for at
    /// most `limit` generations, and for at most `time_limit`.
    ///
    /// `report` gets the results in the order of the patterns. Each result's notices are also
    /// logged, with the file's name. The work ends early if `report` returns an error, or if `stop`
    /// is set.
    ///
    /// ```
    /// use gpulife::{Engine, Error, Setup};
    ///
    /// let (patterns, mut periods) = (["pulsar".into(), "no-such-file".into()], Vec::new());
    /// Setup::default().identify_each(&Engine::cpu(), &patterns, 100, None, &Default::default(), |found| {
    ///     periods.push(found.identity.ok().and_then(|it| it.period));
    ///     Ok::<_, Error>(())
    /// })?;
    /// assert_eq!(periods, [Some(3), None]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn identify_each<E: From<Error>>(
        &self,
        engine: &Engine,
        patterns: &[PathBuf],
        limit: u64,
        time_limit: Option<Duration>,
        stop: &AtomicBool,
        mut report: impl FnMut(Identified) -> Result<(), E>,
    ) -> Result<(), E> {
        let (files, next, is_over) =
            (listing::with_folders_expanded(patterns), AtomicUsize::new(0), AtomicBool::new(false));
        let is_stopped = || stop.load(Ordering::Relaxed) || is_over.load(Ordering::Relaxed);
        let identify = |file: &PathBuf| {
            let (setup, mut notes) = (
                Self { pattern: Some(file.clone()), needs_no_marks: true, ..self.clone() },
                Notes::default(),
            );
            let started = Instant::now();
            let is_late = || time_limit.is_some_and(|limit| started.elapsed() > limit);
            let should_stop = || is_late() || is_stopped();
            let work = || {
                let board;
                (board, notes) = setup.build_with_control(engine, Control::from(&should_stop))?;
                super::identify(board, limit, Control::from(&should_stop))
            };
            let (identity, notices) = threads::on_one_core(|| notices::collect(work))
                .unwrap_or_else(|error| (Err(error.into()), Vec::new()));
            let identity = match (identity, time_limit) {
                (Err(_), Some(limit)) if is_late() => {
                    Err(invalid!("no answer within the time limit of {} s", limit.as_secs_f64()))
                }
                (identity, _) => identity,
            };
            Identified { file: file.clone(), notes, notices, identity }
        };
        let (sender, results) = mpsc::channel::<(usize, Identified)>();
        threads::scope(|scope| {
            for sender in std::iter::repeat_n(sender, threads::count()) {
                let (files, next, identify) = (&files, &next, &identify);
                scope.spawn(move || {
                    let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                    let mut own = indices.take_while(|&index| index < files.len() && !is_stopped());
                    own.try_for_each(|index| sender.send((index, identify(&files[index]))).ok())
                });
            }
            let (mut waiting, mut reported) = (BTreeMap::new(), 0);
            let outcome = results.into_iter().try_for_each(|(index, found)| {
                Control::from(stop).check().map_err(Error::from)?;
                waiting.insert(index, found);
                while let Some(found) = waiting.remove(&reported) {
                    reported += 1;
                    notices::log_with_file_name(&found.file, &found.notices);
                    report(found)?;
                }
                Ok::<_, E>(())
            });
            is_over.store(true, Ordering::Relaxed);
            outcome
        })?;
        Ok(Control::from(stop).check().map_err(Error::from)?)
    }
}
