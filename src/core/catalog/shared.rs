//! What follows from the catalog alone is worked out once for all the requests that share it.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Catalog, Usage};
use crate::core::Problem;

/// What went wrong, and what was consulted, while a value was worked out.
#[derive(Debug)]
pub(in crate::core) struct Trace {
    usage: Usage,
    misreads: Vec<Problem>,
}

/// By the value's type and key.
pub(super) type Shared = Mutex<BTreeMap<String, Arc<dyn Any + Send + Sync>>>;

impl Catalog<'_> {
    /// The value of `work_out`, which may depend on the settings and the catalog, and on nothing else but `key`. Start
    /// the key with a word for what the value is.
    pub fn shared<T: Send + Sync + 'static>(&self, key: String, work_out: impl FnOnce() -> T) -> Arc<T> {
        let values = || self.index.shared.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = values().get(&key).cloned();
        if let Some((value, trace)) = kept.as_ref().and_then(|kept| kept.downcast_ref::<(Arc<T>, Trace)>()) {
            self.replay(trace);
            return value.clone();
        }
        let (value, trace) = self.traced(|| Arc::new(work_out()));
        values().insert(key, Arc::new((value.clone(), trace)));
        value
    }

    pub(in crate::core) fn traced<T>(&self, work_out: impl FnOnce() -> T) -> (T, Trace) {
        let earlier = self.take_trace();
        let value = work_out();
        (value, self.trace_since(earlier))
    }

    fn trace_since(&self, earlier: Trace) -> Trace {
        let trace = self.take_trace();
        self.replay(&earlier);
        self.replay(&trace);
        trace
    }

    pub(super) fn take_trace(&self) -> Trace {
        Trace { usage: self.take_usage(), misreads: self.settings.scratch().take_misreads() }
    }

    pub(in crate::core) fn replay(&self, Trace { usage, misreads }: &Trace) {
        let mut now = self.usage.borrow_mut();
        now.consulted |= usage.consulted;
        now.missed |= usage.missed;
        if usage.failure.is_some() && now.failure.is_none() {
            now.failure.clone_from(&usage.failure);
        }
        misreads.iter().for_each(|problem| self.settings.scratch().note_misread(|| problem.clone()));
    }
}
