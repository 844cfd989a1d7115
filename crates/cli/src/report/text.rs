//! For people: a line for each verdict, and under it each finding with its source.

use std::io::{Result, Write};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use rayon::prelude::*;

use super::{FileReport, Finding, ObjectReport, Outcome, Report, Severity, Summary};
use crate::escape::printable;
use crate::output::{BAD, DIM, DOUBTFUL, GOOD, NOTE};

/// How many characters of a line are shown before, in and after a value: JSON may be one long line.
const REACH: usize = 100;

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let files: Vec<_> = report.files.par_iter().flat_map(|file| render_file(file, report.quiet)).collect();
    files.iter().try_for_each(|text| out.write_all(text.as_bytes()))?;

    let forecasts = report.forecasts.unwrap_or_default().iter();
    forecasts.filter(|it| !report.quiet || it.reason.is_some()).try_for_each(|it| crate::why::text::one(it, out))?;
    let summary = Summary::of(report);
    if summary.left_out().next().is_some() {
        writeln!(out, "{NOTE}Left out{NOTE:#}:")?;
    }
    summary.left_out().try_for_each(|line| writeln!(out, "  {line}"))?;
    if summary.gaps().next().is_some() {
        writeln!(out, "{NOTE}Not checked{NOTE:#}, for lack of context (add it with --catalog):")?;
    }
    for gap in summary.gaps() {
        writeln!(out, "  {}", printable(&gap))?;
    }
    // Scripts read the last line, so this stands before it.
    if summary.fixable > 0 {
        writeln!(out, "--fix can mend {} of these.", summary.fixable)?;
    }
    let style = match (summary.errors, summary.warnings) {
        (0, 0) => GOOD,
        (0, _) => DOUBTFUL,
        _ => BAD,
    };
    writeln!(out, "{style}{summary}{style:#}")
}

pub fn write_finding(file: &FileReport, finding: &Finding, out: &mut dyn Write) -> Result<()> {
    out.write_all(render_finding(file, finding).as_bytes())
}

fn render_file(file: &FileReport, is_quiet: bool) -> impl ParallelIterator<Item = String> {
    let shown = file.objects.par_iter().filter(move |object| !is_quiet || !object.findings.is_empty());
    let problems = file.problems.par_iter().map(|problem| render_finding(file, problem));
    problems.chain(shown.map(|object| render_object(file, object)))
}

fn render_object(file: &FileReport, object: &ObjectReport) -> String {
    let (style, verdict) = match object.outcome() {
        Outcome::Accepted => (GOOD, "accepted"),
        Outcome::Mutated => (NOTE, "mutated "),
        Outcome::Rejected => (BAD, "rejected"),
    };
    let (title, path) = (printable(&object.title), printable(file.path));
    let mut text = format!("{style}{verdict}{style:#}  {title:<40}  {DIM}{path}:{}{DIM:#}\n", object.line);
    text.extend(object.findings.iter().map(|finding| render_finding(file, finding)));
    text
}

fn render_finding(file: &FileReport, finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let (span, path) = (finding.span, printable(file.path));
    let [before, value, after] = excerpt(file, finding);
    let label = (!finding.field.is_empty()).then(|| printable(&finding.field));
    let underline = AnnotationKind::Primary.span(before.len()..before.len() + value.len()).label(label);
    // The renderer counts the column in the excerpt, which is wrong once that is cut or escaped.
    let is_verbatim = before.chars().count() + 1 == span.column as usize;
    let source = Snippet::source(before + &value + &after).line_start(span.line as usize).annotation(underline);
    let origin = Origin::path(path.clone()).line(span.line as usize).char_column(span.column as usize);
    let title = level.primary_title(printable(&finding.message)).id(&finding.rule);
    let group = match (file.text.is_empty(), is_verbatim) {
        (true, _) => title.element(Origin::path(path)),
        (false, true) => title.element(source.path(path)),
        (false, false) => title.element(origin).element(source),
    };
    Renderer::styled().render(&[group]) + "\n\n"
}

/// The finding's line: what stands before the value, the value, and what follows.
fn excerpt(file: &FileReport, finding: &Finding) -> [String; 3] {
    let (head, tail) = file.text.split_at_checked(finding.span.start as usize).unwrap_or_default();
    let in_line = |c: &char| !matches!(c, '\r' | '\n');
    let before: Vec<char> = head.chars().rev().take_while(in_line).take(REACH).collect();
    let length = file.first_line_of(finding.span).chars().take(REACH).count();
    let mut rest = tail.chars().take_while(in_line);
    let parts: [String; 3] =
        [before.into_iter().rev().collect(), rest.by_ref().take(length).collect(), rest.take(REACH).collect()];
    parts.map(|part| printable(&part.replace('\t', " ")).into_owned())
}
