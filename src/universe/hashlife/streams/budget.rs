//! Keeps the tests for streams cheap on patterns that have few.
//!
//! While most tests fail, only a sample of the nodes is tested. If that misses a large stream, the
//! recursion goes on into the stream's many parts, where tests succeed and so become frequent again.

/// Each node that could be tested earns one credit, and a test needs credit to spare.
pub struct TestBudget {
    credit: i32,
}

const COST_OF_FAILURE: i32 = 16;
const REWARD_FOR_SUCCESS: i32 = 32;
/// A thread starts with this much, so that it tests all the largest nodes.
const MAX_CREDIT: i32 = 4096;

impl Default for TestBudget {
    fn default() -> Self {
        Self { credit: MAX_CREDIT }
    }
}

impl TestBudget {
    #[inline(always)]
    pub fn allows_test(&mut self) -> bool {
        self.credit = (self.credit + 1).clamp(-COST_OF_FAILURE, MAX_CREDIT);
        self.credit >= 0
    }

    #[inline(always)]
    pub fn record_test(&mut self, has_succeeded: bool) {
        self.credit += if has_succeeded { REWARD_FOR_SUCCESS } else { -COST_OF_FAILURE };
    }
}
