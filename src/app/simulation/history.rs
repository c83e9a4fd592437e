//! Undo and redo, within a budget of memory.

use std::collections::VecDeque;
use std::sync::Arc;

use super::change::Change;
use crate::board::Saved;
use crate::{Board, Result};

/// The oldest undo steps are forgotten to keep the history within this many bytes.
pub const BUDGET: u64 = 512 << 20;
const MOST_STEPS: usize = 1000;

#[derive(Default)]
pub struct History {
    pub undo: Steps,
    pub redo: Steps,
}

#[derive(Default)]
pub struct Steps(VecDeque<Change>);

impl Steps {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` is a step too large to keep. No earlier step can then be reached, so all are dropped.
    fn push(&mut self, change: Option<Change>) {
        match change {
            Some(change) => self.0.push_back(change),
            None => self.0.clear(),
        }
    }

    fn apply_last(&mut self, board: &mut Board, opposite: &mut Self) -> Result<()> {
        if let Some(change) = self.0.back() {
            opposite.push(change.apply(board)?);
            self.0.pop_back();
        }
        Ok(())
    }
}

impl History {
    pub fn record(&mut self, change: Option<Change>) {
        self.redo.0.clear();
        self.undo.push(change);
        self.trim();
    }

    pub fn undo(&mut self, board: &mut Board) -> Result<()> {
        self.undo.apply_last(board, &mut self.redo).inspect(|()| self.trim())
    }

    pub fn redo(&mut self, board: &mut Board) -> Result<()> {
        self.redo.apply_last(board, &mut self.undo).inspect(|()| self.trim())
    }

    /// The most recently kept state that is not after `generation`.
    pub fn state_up_to(&self, generation: u64) -> Option<&Arc<Saved>> {
        self.undo.0.iter().rev().find_map(|change| match change {
            Change::State(saved) if saved.generation() <= generation => Some(saved),
            _ => None,
        })
    }

    fn trim(&mut self) {
        let bytes = |history: &Self| {
            history.undo.0.iter().chain(&history.redo.0).map(Change::bytes).sum::<u64>()
        };
        while self.undo.0.len() > MOST_STEPS || bytes(self) > BUDGET {
            self.undo.0.pop_front().or_else(|| self.redo.0.pop_front());
        }
    }
}
