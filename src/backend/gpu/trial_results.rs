//! Remembers which kernels have passed their *trials* on one GPU. A trial compares a kernel's results
//! with the CPU's before its first use.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::shader::Shader;
use crate::{Result, Rule};

#[derive(Default)]
pub struct TrialResults {
    /// Each trial's result, keyed by the kernel and its rule.
    passed: Mutex<HashMap<(Shader, Rule), bool>>,
    /// Locked during a trial. Every driver compiles a kernel by the end of its trial, even one that
    /// puts compiling off until first use, so no kernel is being compiled while this is free.
    under_way: Mutex<()>,
}

impl TrialResults {
    /// Keeps trials from starting until the guard is dropped. Returns `None` if one is under way.
    #[cfg(any(test, feature = "app"))]
    pub fn try_block_trials(&self) -> Option<parking_lot::MutexGuard<'_, ()>> {
        self.under_way.try_lock()
    }

    /// Whether the kernel passed its trial, or `None` if it has had none.
    pub fn result(&self, shader: Shader, rule: Rule) -> Option<bool> {
        self.passed.lock().get(&(shader, rule)).copied()
    }

    /// Runs `trial`, unless its result is known.
    pub fn passes(
        &self,
        key: (Shader, Rule),
        trial: impl FnOnce() -> Result<bool>,
    ) -> Result<bool> {
        let mut passed = self.passed.lock();
        if let Some(&known) = passed.get(&key) {
            return Ok(known);
        }
        let _turn = self.under_way.lock();
        trial().inspect(|&agrees| _ = passed.insert(key, agrees))
    }
}
