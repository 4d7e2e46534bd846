//! Smaller versions of an input whose shape can only be guessed. A validator must sift them.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::shapes::{self, Dimension, Lines, Place, number};
use crate::engines::Shrink;
use crate::engines::search::halving;
use crate::text::units;

/// So many cuts of one size are tried along one dimension.
const CUTS: usize = 16;
/// Values are made plainer one by one only in an input of so few words.
const FEW_WORDS: usize = 400;

/// A text, with a change that is made only if it is tried.
pub struct Text {
    base: Arc<str>,
    change: Option<Change>,
}

#[derive(Clone)]
enum Change {
    Cut(Arc<Dimension>, Range<usize>, Repair),
    Word(Place, String),
    /// Each number from this line on becomes its rank among them.
    Ranks(usize),
}

/// What becomes of the numbers that may be places along a dimension that was cut.
#[derive(Clone, Copy)]
enum Repair {
    None,
    /// Those beyond the cut move down, from this line on.
    Shift(usize),
    Ranks,
}

impl Text {
    pub fn new(text: String) -> Self {
        Self {
            base: text.into(),
            change: None,
        }
    }
}

fn split(text: &str) -> Lines<'_> {
    text.lines()
        .map(|line| line.split(' ').map(Cow::from).collect())
        .collect()
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = split(&self.base);
        match &self.change {
            None => {}
            Some(Change::Word((line, word), text)) => lines[*line][*word] = text.into(),
            Some(Change::Ranks(start)) => _ = rank(&mut lines[*start..]),
            Some(Change::Cut(dimension, range, repair)) => {
                cut(&mut lines, dimension, range, *repair)
            }
        }
        lines
            .iter()
            .try_for_each(|line| writeln!(formatter, "{}", line.join(" ")))
    }
}

fn cut(lines: &mut Lines, dimension: &Dimension, range: &Range<usize>, repair: Repair) {
    let (len, left) = (dimension.len as i64, (dimension.len - range.len()) as i64);
    if let Repair::Shift(start) = repair {
        for (line, words) in lines.iter_mut().enumerate().skip(start) {
            let is_free = |word: usize| dimension.count != Some((line, word));
            for (_, word) in words
                .iter_mut()
                .enumerate()
                .filter(|(word, _)| is_free(*word))
            {
                if let Some(value) =
                    number(word).filter(|value| (range.start as i64 + 1..=len).contains(value))
                {
                    *word = (value - range.len() as i64)
                        .max(range.start as i64)
                        .clamp(1, left.max(1))
                        .to_string()
                        .into();
                }
            }
        }
    }
    let touched = dimension.remove(lines, range);
    if let Repair::Ranks = repair {
        rank(&mut lines[touched]);
    }
}

/// Says whether that made the numbers smaller.
fn rank(lines: &mut [Vec<Cow<str>>]) -> bool {
    let values: BTreeSet<_> = lines
        .iter()
        .flatten()
        .filter_map(|word| number(word))
        .filter(|value| *value > 0)
        .collect();
    let values = Vec::from_iter(values);
    for word in lines.iter_mut().flatten() {
        if let Some(place) = number(word).and_then(|value| values.binary_search(&value).ok()) {
            *word = (place + 1).to_string().into();
        }
    }
    values
        .last()
        .is_some_and(|&most| most > values.len() as i64)
}

impl Shrink for Text {
    /// Each has fewer words or letters, or a plainer value. The boldest come first.
    fn smaller(&self) -> Vec<Self> {
        let base: Arc<str> = self.to_string().into();
        let lines = split(&base);
        let mut changes = cuts(&lines);
        changes.extend(
            [1, 0]
                .into_iter()
                .filter(|&start| {
                    lines
                        .get(start..)
                        .is_some_and(|rest| rank(&mut rest.to_vec()))
                })
                .map(Change::Ranks),
        );
        let is_small = lines.iter().map(Vec::len).sum::<usize>() <= FEW_WORDS;
        for (line, words) in lines
            .iter()
            .enumerate()
            .take(if is_small { usize::MAX } else { 1 })
        {
            for (word, text) in words.iter().enumerate().take(FEW_WORDS) {
                changes.extend(
                    plainer(text)
                        .into_iter()
                        .map(|plainer| Change::Word((line, word), plainer)),
                );
            }
        }
        let all = changes.into_iter().map(|change| Self {
            base: base.clone(),
            change: Some(change),
        });
        // Many changes come to the same, which is cheaper to find here than by running programs.
        let mut seen = HashSet::new();
        all.filter(|text| !is_small || base.len() > 16 * FEW_WORDS || seen.insert(text.to_string()))
            .collect()
    }

    fn summary(&self) -> String {
        units::size(self.to_string().len() as u64)
    }
}

fn cuts(lines: &Lines) -> Vec<Change> {
    let mut cuts = Vec::new();
    for dimension in shapes::dimensions(lines).into_iter().map(Arc::new) {
        let repairs = match dimension.count {
            Some((line, _)) => vec![
                Repair::None,
                Repair::Shift(line + 1),
                Repair::Shift(line),
                Repair::Ranks,
            ],
            None => vec![Repair::None],
        };
        // All but the first and all but the last come before the halves.
        let mut ranges = vec![(0, 1..dimension.len), (0, 0..dimension.len - 1)];
        for (depth, size) in halving(dimension.len.div_ceil(2)).enumerate() {
            let starts = (0..=dimension.len - size).rev().step_by(size);
            let most = if dimension.len <= 4 * CUTS {
                usize::MAX
            } else {
                CUTS
            };
            let stride = (dimension.len / size / most).max(1);
            ranges.extend(
                starts
                    .step_by(stride)
                    .map(|start| (depth + 1, start..start + size)),
            );
        }
        for (depth, range) in ranges.into_iter().filter(|(_, range)| !range.is_empty()) {
            cuts.extend(
                repairs
                    .iter()
                    .map(|&repair| (depth, Change::Cut(dimension.clone(), range.clone(), repair))),
            );
        }
    }
    cuts.sort_by_key(|(depth, _)| *depth);
    cuts.into_iter().map(|(_, change)| change).collect()
}

fn plainer(word: &str) -> Vec<String> {
    if let Some(value) = number(word) {
        let mut values = vec![
            0,
            1,
            value / 1000,
            value / 2,
            value - value / 8,
            value - value.signum(),
        ];
        values.retain(|other| other.unsigned_abs() < value.unsigned_abs());
        values.dedup();
        return values.iter().map(i64::to_string).collect();
    }
    let least = word.chars().min().unwrap_or_default();
    let others = word
        .char_indices()
        .filter(|&(_, letter)| letter != least)
        .take(40);
    others
        .map(|(at, letter)| format!("{}{least}{}", &word[..at], &word[at + letter.len_utf8()..]))
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engines::search;

    /// Shrinks while the input is `valid` and holds a 77, or an `x`.
    fn shrunk(text: &str, valid: impl Fn(&[Vec<&str>]) -> Option<bool>) -> String {
        let keeps = |text: &Text| {
            let text = text.to_string();
            let lines: Vec<_> = text.lines().map(|line| line.split(' ').collect()).collect();
            valid(&lines) == Some(true) && (text.contains("77") || text.contains('x'))
        };
        search::shrink(Text::new(text.into()), |all| all.iter().position(keeps)).to_string()
    }

    fn count(lines: &[Vec<&str>], line: usize, word: usize) -> Option<usize> {
        lines
            .get(line)?
            .get(word)?
            .parse()
            .ok()
            .filter(|&count| count > 0)
    }

    #[test]
    fn two_lists_share_a_length() {
        let valid = |lines: &[Vec<&str>]| {
            let n = count(lines, 0, 0)?;
            Some(
                lines.len() == 3
                    && lines[0].len() == 1
                    && lines[1..].iter().all(|line| line.len() == n),
            )
        };
        assert_eq!(shrunk("5\n1 2 77 4 5\n9 8 7 6 5\n", valid), "1\n77\n0\n");
    }

    #[test]
    fn a_grid_loses_rows_and_columns() {
        let valid = |lines: &[Vec<&str>]| {
            let (rows, columns) = (count(lines, 0, 0)?, count(lines, 0, 1)?);
            Some(
                lines.len() == rows + 1
                    && lines[1..].iter().all(|line| line.concat().len() == columns),
            )
        };
        assert_eq!(shrunk("3 4\n....\n..x.\n#...\n", valid), "1 1\nx\n");
    }

    #[test]
    fn a_square_stays_square() {
        let valid = |lines: &[Vec<&str>]| {
            let n = count(lines, 0, 0)?;
            Some(lines.len() == n + 1 && lines[1..].iter().all(|line| line.len() == n))
        };
        assert_eq!(shrunk("3\n1 2 3\n4 77 6\n7 8 9\n", valid), "1\n77\n");
    }

    #[test]
    fn sub_cases_of_different_lengths_go_whole() {
        let valid = |lines: &[Vec<&str>]| {
            let end = (0..count(lines, 0, 0)?)
                .try_fold(1, |at, _| Some(at + 1 + count(lines, at, 0)?))?;
            Some(end == lines.len())
        };
        assert_eq!(
            shrunk("3\n2\n5 5\n6 6\n3\n1 1\n77 2\n3 3\n1\n4 4\n", valid),
            "1\n1\n77\n"
        );
    }

    #[test]
    fn queries_stay_within_a_shorter_list() {
        let valid = |lines: &[Vec<&str>]| {
            let (n, queries) = (count(lines, 0, 0)?, count(lines, 0, 1)?);
            let within = (2..2 + queries).all(|line| {
                count(lines, line, 0).is_some_and(|place| lines[1].get(place - 1) == Some(&"77"))
            });
            Some(lines.get(1)?.len() == n && lines.len() == queries + 2 && within)
        };
        assert_eq!(shrunk("6 2\n9 9 9 9 77 9\n5\n5\n", valid), "1 1\n77\n1\n");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn every_candidate_is_smaller(text in "(([0-4]|-3|[aé]{1,3}|)( ([0-4]|[aé]{1,3}|)){0,3}\n){0,7}") {
            let size = |text: &str| {
                let words = || text.split([' ', '\n']);
                let letters = words().filter(|word| number(word).is_none()).flat_map(str::chars);
                let values: i64 = words().filter_map(number).map(i64::abs).sum();
                (words().count(), letters.clone().count(), values, letters.map(u64::from).sum::<u64>())
            };
            for other in Text::new(text.clone()).smaller() {
                prop_assert!(size(&other.to_string()) < size(&text), "{:?}", other.to_string());
            }
        }
    }
}
