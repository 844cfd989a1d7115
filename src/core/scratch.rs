//! The memory of one request.

use std::cell::RefCell;

use bumpalo::Bump;

use super::{MAX_FINDINGS, Problem};

/// Holds what reading a request allocates, all freed at once, and the values that had the wrong type.
pub struct Scratch {
    pub(super) arena: Bump,
    misreads: RefCell<Vec<Problem>>,
}

impl Default for Scratch {
    /// The review of a job fits. Pages that are never touched cost nothing.
    fn default() -> Self {
        Self { arena: Bump::with_capacity(48 << 10), misreads: RefCell::default() }
    }
}

impl Scratch {
    /// A copy of `text` that lasts as long as the request.
    pub fn keep(&self, text: &str) -> &str {
        self.arena.alloc_str(text)
    }

    pub(super) fn note_misread(&self, problem: impl FnOnce() -> Problem) {
        if self.misreads.borrow().len() <= MAX_FINDINGS {
            let problem = problem();
            let mut misreads = self.misreads.borrow_mut();
            if !misreads.contains(&problem) {
                misreads.push(problem);
            }
        }
    }

    pub(super) fn has_misreads(&self) -> bool {
        !self.misreads.borrow().is_empty()
    }

    /// The values that were read as a type they do not have, since the last call.
    pub fn take_misreads(&self) -> Vec<Problem> {
        self.misreads.take()
    }
}
