//! What several rules need of one object is worked out once for a review.

use std::any::TypeId;
use std::cell::{Ref, RefCell};

use better_any::{Tid, TidExt};

use super::catalog::Trace;
use super::json::Json;
use super::{Review, Scratch};

/// The value of `$work_out`, which runs at most once for each object of a review.
///
/// It may depend on the object, the settings and the catalog, but not on the old object. The type's lifetime must be
/// named `'a`, and a value that is dear to clone belongs in an `Rc`.
macro_rules! fact {
    ($review:expr, $type:ty, $work_out:expr) => {{
        #[derive(Clone)]
        struct Fact<'a>($type, std::marker::PhantomData<&'a ()>);
        better_any::tid!(Fact<'a>);
        let work_out = || -> $type { $work_out };
        $review.fact(|| Fact(work_out(), std::marker::PhantomData)).0
    }};
}
pub(crate) use fact;

/// Enough for any one job, and keeps a wrapper of thousands linear.
const MAX_SEARCHED: usize = 256;

struct Entry<'a> {
    id: TypeId,
    object: Json<'a>,
    value: Box<dyn Tid<'a>>,
    trace: Trace,
}

pub struct Facts<'a>(RefCell<Vec<Entry<'a>>>);

impl<'a> Facts<'a> {
    /// The facts borrow from each other's review, so they live in the arena, which drops nothing by itself.
    pub fn during<T>(scratch: &'a Scratch, review: impl FnOnce(&'a Self) -> T) -> T {
        let facts = &*scratch.arena.alloc(Self(RefCell::new(Vec::with_capacity(16))));
        let result = review(facts);
        facts.0.take();
        result
    }
}

impl<'a> Review<'a> {
    /// Use [`fact!`]. Each rule that asks meets the failed lookups and wrong types that the first one met.
    pub fn fact<T: Tid<'a> + Clone>(&self, work_out: impl FnOnce() -> T) -> T {
        if let Some(value) = self.recall(T::id()).as_deref().and_then(|value| value.downcast_ref::<T>()) {
            return value.clone();
        }
        let (value, trace) = self.catalog.traced(work_out);
        self.remember(T::id(), Box::new(value.clone()), trace);
        value
    }

    fn recall(&self, id: TypeId) -> Option<Ref<'a, dyn Tid<'a>>> {
        let object = self.object.json();
        let found = Ref::filter_map(self.facts.0.borrow(), |entries| {
            let mut latest = entries.get(entries.len().saturating_sub(MAX_SEARCHED)..)?.iter();
            let entry = latest.find(|entry| entry.id == id && entry.object.is(object))?;
            self.catalog.replay(&entry.trace);
            Some(&*entry.value)
        });
        found.ok()
    }

    fn remember(&self, id: TypeId, value: Box<dyn Tid<'a>>, trace: Trace) {
        self.facts.0.borrow_mut().push(Entry { id, object: self.object.json(), value, trace });
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use serde_json::json;

    use crate::core::testing::*;
    use crate::core::{Node, Report, Review, all, rule};
    use crate::kinds::LOCAL_QUEUE;

    thread_local!(static RUNS: Cell<usize> = const { Cell::new(0) });

    fn cluster_queue<'a>(review: &Review<'a>) -> Option<Node<'a>> {
        fact!(review, Option<Node<'a>>, {
            RUNS.set(RUNS.get() + 1);
            review.catalog.get(&LOCAL_QUEUE, review.namespace, review.object.name())?.at("spec.clusterQueue").present()
        })
    }

    fn needs_it(review: &Review, report: &mut Report) {
        if cluster_queue(review).is_none() {
            report.error(review.object.field("spec").forbidden("not found"));
        }
    }

    #[test]
    fn it_is_worked_out_again_only_for_another_object() {
        static RULES: [crate::core::Rule; 4] = [
            rule("first", "", needs_it),
            rule("second", "", needs_it),
            rule("rename", "", |review, report| report.set(review.object.at("metadata.name"), "b")),
            rule("third", "", needs_it),
        ];
        assert_eq!((create(json!({})).run(all(&RULES)).errors().len(), RUNS.get()), (3, 2));
    }

    #[test]
    fn a_failure_is_no_miss_for_the_second_rule() {
        static RULES: [crate::core::Rule; 2] = [rule("first", "", needs_it), rule("second", "", needs_it)];
        let broken =
            json!({"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "LocalQueue", "metadata": {"name": "a"}, "spec": 1});
        let outcome = create(json!({"metadata": {"name": "a"}})).catalog([broken]).advisory().run(all(&RULES));
        assert_eq!((outcome.findings(), RUNS.get()), (vec![("lookup-succeeds", crate::Severity::Warning)], 1));
    }
}
