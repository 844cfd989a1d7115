//! A rule of preflight's: a function that collects flaws, run at the level that the settings give it.

use crate::core::flaw::{self, Certainty, Flaw, Level};
use crate::core::{Kind, MAX_FINDINGS, Node, Origin, Problem, Report, Review, Severity};

/// Why a rule cannot go on.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    /// There is nothing for it to judge, or another rule says what is wrong.
    DoesNotApply,
    /// The catalog does not know this kind.
    Lacks(&'static Kind),
    /// There is no telling. Word it without names: the CLI counts equal reasons together.
    Unknown(&'static str),
}

pub type Checked<T = ()> = Result<T, Stop>;
pub type Check = fn(&Review, &mut Flaws) -> Checked;

/// A [`Rule`](crate::core::Rule) that runs a [`Check`].
macro_rules! check {
    ($id:literal, $summary:literal, $check:expr) => {
        $crate::core::rule($id, $summary, |review, report| $crate::preflight::check::run($id, $check, review, report))
    };
}
pub(super) use check;

#[derive(Default)]
pub struct Flaws {
    found: Vec<Flaw>,
    unchecked: Vec<Stop>,
}

impl Flaws {
    /// A flaw that is certain.
    pub fn add(&mut self, problem: Problem) {
        self.push(Flaw::new(problem));
    }

    /// A flaw that is never more than a warning.
    pub fn advise(&mut self, problem: Problem) {
        self.push(Flaw::new(problem).only(Certainty::Advice));
    }

    pub fn push(&mut self, flaw: Flaw) {
        if !self.is_full() {
            self.found.push(flaw);
        }
    }

    pub fn is_full(&self) -> bool {
        self.found.len() > MAX_FINDINGS
    }

    pub fn has_certain(&self) -> bool {
        self.found.iter().any(Flaw::is_certain)
    }

    /// Notes why one part cannot be checked, for a rule that goes on with the rest.
    pub fn or_note<T>(&mut self, part: Checked<T>) -> Option<T> {
        if let Err(stop) = &part
            && *stop != Stop::DoesNotApply
            && !self.unchecked.contains(stop)
        {
            self.unchecked.push(*stop);
        }
        part.ok()
    }

    fn of(check: Check, review: &Review) -> Self {
        let mut flaws = Self::default();
        let end = check(review, &mut flaws);
        flaws.or_note(end);
        flaws
    }
}

pub fn run(id: &str, check: Check, review: &Review, report: &mut Report) {
    let settings = review.settings.json().get("preflight");
    let Some(level) = Level::of(settings.get("rules").get(id), settings.get("level"), Severity::Warning) else {
        return;
    };
    let Flaws { found, unchecked } = Flaws::of(check, review);
    if !found.is_empty() {
        let before = if review.is_create() { Flaws::default() } else { Flaws::of(check, &review.of_old()) };
        let level = if super::audit::is_on(review) { Level::DENY } else { level };
        report.extend(flaw::to_answer_for(found, &before.found, level));
    }
    for stop in unchecked.into_iter().filter(|_| shows_unchecked(review)) {
        match stop {
            Stop::Lacks(kind) => report.unchecked(&["the catalog has no ", kind.name].concat()),
            Stop::Unknown(reason) => report.unchecked(reason),
            Stop::DoesNotApply => {}
        }
    }
}

/// A module tells a cluster nothing of what it did not check, so it need not find out.
pub fn shows_unchecked(review: &Review) -> bool {
    !cfg!(target_family = "wasm") || review.catalog.is_offline()
}

/// Goes on only where a miss of this kind means that the object does not exist. Ask after the lookup.
pub fn known(review: &Review, kind: &'static Kind) -> Checked {
    if review.catalog.knows(kind, review.namespace) { Ok(()) } else { Err(Stop::Lacks(kind)) }
}

/// The object of this name in the job's namespace, or `None` where it is known not to exist.
pub fn find<'a>(review: &Review<'a>, kind: &'static Kind, name: &str) -> Checked<Option<Node<'a>>> {
    match review.catalog.get(kind, review.namespace, name) {
        None => known(review, kind).map(|()| None),
        found => Ok(found),
    }
}

/// The field to point at: `field`, or the reference to the runtime where a TrainJob has the value from there.
pub fn own_field<'a>(review: &Review<'a>, field: Node<'a>) -> Node<'a> {
    if field.document().1 == Origin::Catalog { review.object.at("spec.runtimeRef.name") } else { field }
}
