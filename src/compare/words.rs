//! One line of a diff: cut around its difference, with the words that differ marked.

use std::io;

use super::whole::{Mismatch, is_by_lines, same_token};
use crate::config::Equality;
use crate::model::Span;
use crate::text::diff::{self, DiffTag};
use crate::text::{Blob, is_space, show, spell_out};

/// The bytes shown of a long line, and how many of them come before the difference.
const SHOWN: u64 = 90;
const LEAD: u64 = 30;

type Spans = Option<Vec<Span>>;

/// Whether white space at the end of a line, or of the text, matters.
pub fn spaces_count(mode: Equality) -> bool {
    mode == Equality::Exact || matches!(mode, Equality::Icpc(flags) if flags.space_change_sensitive)
}

/// Without the tail of a UTF-8 letter that was cut in two.
pub fn from_letter_start(bytes: &[u8]) -> &[u8] {
    &bytes[bytes
        .iter()
        .take(3)
        .take_while(|&&byte| byte & 0xC0 == 0x80)
        .count()..]
}

#[derive(Default)]
struct Cut {
    bytes: Vec<u8>,
    before: bool,
    after: bool,
}

impl Cut {
    fn of(line: &Blob, start: u64, keep_ending: bool) -> io::Result<Self> {
        let mut bytes = line.read(start..start + SHOWN + 3)?;
        let after = start + (bytes.len() as u64) < line.len();
        if after {
            bytes.truncate(bytes.len() - from_letter_start(&bytes[SHOWN as usize..]).len());
        } else if !keep_ending {
            bytes.truncate(bytes.trim_ascii_end().len());
        }
        let bytes = if start > 0 {
            from_letter_start(&bytes).into()
        } else {
            bytes
        };
        Ok(Self {
            bytes,
            before: start > 0,
            after,
        })
    }

    fn runs(&self) -> Vec<&[u8]> {
        self.bytes
            .chunk_by(|&a, &b| is_space(a) == is_space(b) && b != b'\n')
            .collect()
    }

    /// Marked white space is drawn, since it could not be seen otherwise.
    fn spans(&self, marks: &[bool], draw_spaces: bool) -> Vec<Span> {
        let dots = |cut: bool| cut.then(|| Span("…".into(), false));
        let runs = self
            .runs()
            .into_iter()
            .zip(marks)
            .filter(|&(run, &marked)| marked || run != b"\n");
        let shown = runs.map(|(run, &marked)| {
            Span(
                if marked && draw_spaces {
                    spell_out(run)
                } else {
                    show(run)
                },
                marked,
            )
        });
        let mut spans: Vec<Span> = Vec::new();
        for span in dots(self.before)
            .into_iter()
            .chain(shown)
            .chain(dots(self.after))
        {
            match spans.last_mut() {
                Some(last) if last.1 == span.1 => last.0 += &span.0,
                _ => spans.push(span),
            }
        }
        spans
    }
}

pub fn plain(line: &Blob) -> io::Result<Vec<Span>> {
    let cut = Cut::of(line, 0, false)?;
    Ok(cut.spans(&vec![false; cut.runs().len()], false))
}

/// The two lines first differ `at`. Either may be absent.
pub fn marked(
    mode: Equality,
    (old, new): (Option<&Blob>, Option<&Blob>),
    at: Mismatch,
) -> io::Result<(Spans, Spans)> {
    let far = at.answer.max(at.output) > SHOWN - LEAD
        && [old, new].iter().flatten().any(|line| line.len() > SHOWN);
    let cut = |line: Option<&Blob>, at: u64| {
        let start = if far { at.saturating_sub(LEAD) } else { 0 };
        line.map(|line| Cut::of(line, start, spaces_count(mode)))
            .transpose()
            .map(Option::unwrap_or_default)
    };
    let (expected, got) = (cut(old, at.answer)?, cut(new, at.output)?);
    let (old_runs, new_runs) = (expected.runs(), got.runs());
    let (mut old_marks, mut new_marks) = (vec![true; old_runs.len()], vec![true; new_runs.len()]);
    let by_tokens = !spaces_count(mode) && !is_by_lines(mode);
    let paired = old_runs.len().min(new_runs.len());
    let same = |nth: usize| same_token(mode, old_runs[nth], new_runs[nth]);
    // Answers are mostly tables, where a word's place says more than its likeness to another.
    if old_runs.len() == new_runs.len() || expected.after || got.after {
        for nth in 0..paired {
            let cut_short = nth + 1 == paired && nth > 0 && (expected.after || got.after);
            (old_marks[nth], new_marks[nth]) = (!same(nth) && !cut_short, !same(nth) && !cut_short);
        }
        old_marks[paired..].fill(!got.after);
        new_marks[paired..].fill(!expected.after);
    } else {
        for step in diff::steps(&old_runs, &new_runs)
            .iter()
            .filter(|step| step.tag() == DiffTag::Equal)
        {
            old_marks[step.old_range()].fill(false);
            new_marks[step.new_range()].fill(false);
        }
    }
    let finish = |cut: &Cut, marks: &mut Vec<bool>| {
        let runs = cut.runs();
        let marks_a_word = runs
            .iter()
            .zip(&*marks)
            .any(|(run, &marked)| marked && !is_space(run[0]));
        for (run, mark) in runs
            .iter()
            .zip(marks.iter_mut())
            .filter(|(run, _)| is_space(run[0]))
        {
            *mark &=
                !by_tokens && !(marks_a_word && *run == b"\n" && (old.is_none() || new.is_none()));
        }
        cut.spans(marks, !marks_a_word || spaces_count(mode))
    };
    Ok((
        old.map(|_| finish(&expected, &mut old_marks)),
        new.map(|_| finish(&got, &mut new_marks)),
    ))
}
