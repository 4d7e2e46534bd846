//! Guesses the dimensions of an input: what its counts count, and what else repeats.

use std::borrow::Cow;
use std::ops::Range;

pub type Lines<'a> = Vec<Vec<Cow<'a, str>>>;
/// A line, and a word in it.
pub type Place = (usize, usize);

/// So many counts are followed up, and so many stretches of lines after each.
const COUNTS: usize = 24;
const STRETCHES: usize = 4;

/// Something that an input has `len` of.
#[derive(Clone, Default)]
pub struct Dimension {
    pub len: usize,
    /// The number that says how many.
    pub count: Option<Place>,
    /// Stretches of lines, each as where its items start, and where the last ends.
    rows: Vec<Vec<usize>>,
    /// Lines with a word for each item, after so many others.
    words: Vec<(usize, usize)>,
    /// Words with a letter for each.
    letters: Vec<Place>,
}

/// Only as it is usually written, since `007` may be a row of a grid.
pub fn number(word: &str) -> Option<i64> {
    word.parse()
        .ok()
        .filter(|value: &i64| value.to_string() == word)
}

impl Dimension {
    fn new(len: usize, count: Option<Place>) -> Self {
        Self {
            len,
            count,
            ..Self::default()
        }
    }

    /// Takes the items in `range` out. Gives the lines that hold those that are left.
    pub fn remove(&self, lines: &mut Lines, range: &Range<usize>) -> Range<usize> {
        if let Some((line, word)) = self.count {
            let count = number(&lines[line][word]).unwrap_or(0) - range.len() as i64;
            lines[line][word] = count.to_string().into();
        }
        for &(line, before) in &self.words {
            lines[line].drain(before + range.start..before + range.end);
        }
        for &(line, word) in &self.letters {
            let kept = lines[line][word]
                .chars()
                .enumerate()
                .filter(|(nth, _)| !range.contains(nth));
            lines[line][word] = kept.map(|(_, letter)| letter).collect::<String>().into();
        }
        let mut gone = 0;
        for starts in self.rows.iter().rev() {
            gone += lines.drain(starts[range.start]..starts[range.end]).count();
        }
        match (&self.rows[..], &self.words[..]) {
            ([first, ..], _) => first[0]..first[self.len].saturating_sub(gone).max(first[0]),
            (_, [(first, 0), ..]) => *first..first + 1,
            _ => 0..0,
        }
    }
}

/// The likeliest come first.
pub fn dimensions(lines: &Lines) -> Vec<Dimension> {
    let mut all = sub_cases(lines);
    let width = |line: usize| lines.get(line).map_or(0, Vec::len);
    let starts: Vec<_> = (0..lines.len())
        .filter(|&line| line < 2 || width(line) != width(line - 1))
        .collect();
    let headers = starts.iter().filter(|&&line| width(line) <= 6);
    let places = headers.flat_map(|&line| (0..width(line)).map(move |word| (line, word)));
    let counts = places.filter_map(|(line, word)| {
        Some((
            (line, word),
            usize::try_from(number(&lines[line][word])?).ok()?,
        ))
    });
    let counted = counts.map(|(place, count)| counted(lines, &starts, place, count));
    all.extend(
        counted
            .filter(|found| !found.is_empty())
            .take(COUNTS)
            .flatten(),
    );

    let mut longest: Vec<_> = (0..lines.len()).collect();
    longest.sort_by_key(|&line| {
        std::cmp::Reverse(lines[line].iter().map(|word| word.len() + 1).sum::<usize>())
    });
    for &line in longest.iter().take(COUNTS / 2) {
        let len = width(line);
        if number(&lines[line][0]) == Some(len as i64 - 1) {
            all.push(Dimension {
                words: vec![(line, 1)],
                ..Dimension::new(len - 1, Some((line, 0)))
            });
        } else if len > 1 {
            all.push(Dimension {
                words: vec![(line, 0)],
                ..Dimension::new(len, None)
            });
        }
        for (word, text) in lines[line]
            .iter()
            .enumerate()
            .filter(|(_, text)| number(text).is_none())
            .take(3)
        {
            all.push(Dimension {
                letters: vec![(line, word)],
                ..Dimension::new(text.chars().count(), None)
            });
        }
    }
    all.push(Dimension {
        rows: vec![(0..=lines.len()).collect()],
        ..Dimension::new(lines.len(), None)
    });
    all.retain(|dimension| dimension.len > 0 && (dimension.len > 1 || dimension.count.is_some()));
    all
}

/// What the `count` at `place` may be of: lines, the words or letters in lines, or both.
fn counted(lines: &Lines, starts: &[usize], place: Place, count: usize) -> Vec<Dimension> {
    let (after, mut found) = (place.0 + 1, Vec::new());
    let mut across = Dimension::new(count, Some(place));
    for (line, words) in lines.iter().enumerate().skip(after).filter(|_| count > 1) {
        if words.len() == count {
            across.words.push((line, 0));
        } else if words.len() == 1
            && words[0].chars().count() == count
            && !number(&words[0]).is_some_and(i64::is_negative)
        {
            across.letters.push((line, 0));
        }
    }
    let has_columns = !across.words.is_empty() || !across.letters.is_empty();
    let later = starts
        .iter()
        .copied()
        .filter(|&start| start > after)
        .take(STRETCHES);
    // A tree has one edge fewer than its count.
    for len in [count, count.saturating_sub(1)]
        .into_iter()
        .filter(|&len| len > 0 && len <= lines.len())
    {
        let mut firsts: Vec<_> = [after]
            .into_iter()
            .chain(later.clone())
            .chain([lines.len() - len])
            .collect();
        firsts.sort();
        firsts.dedup();
        let is_even = |first: usize| {
            lines[first..first + len]
                .iter()
                .all(|line| line.len() == lines[first].len())
        };
        for first in firsts
            .into_iter()
            .filter(|&first| first >= after && first + len <= lines.len())
        {
            let is_rest = first + len == lines.len();
            if !(is_even(first) || first == after || is_rest) {
                continue;
            }
            let stretch = |first: usize| Vec::from_iter(first..=first + len);
            let down = Dimension {
                rows: vec![stretch(first)],
                ..Dimension::new(len, Some(place))
            };
            if has_columns {
                found.push(Dimension {
                    len,
                    rows: down.rows.clone(),
                    ..across.clone()
                });
            }
            if len == count && first + 2 * len == lines.len() {
                let rows = vec![stretch(first), stretch(first + len)];
                found.extend([&across, &down].map(|base| Dimension {
                    rows: rows.clone(),
                    ..base.clone()
                }));
            }
            found.push(down);
        }
    }
    if has_columns {
        if across.words.len() > 1 {
            found.push(Dimension {
                words: across.words[..1].into(),
                ..Dimension::new(count, Some(place))
            });
        }
        found.insert(0, across);
    }
    found
}

/// Records that follow a count on the first line, or that end at a last line of zeros or with the text.
fn sub_cases(lines: &Lines) -> Vec<Dimension> {
    let value =
        |line: usize, word: usize| usize::try_from(number(lines.get(line)?.get(word)?)?).ok();
    let count = value(0, 0).filter(|&count| count > 1 && lines[0].len() == 1);
    let layouts = [
        (1, lines.len(), count),
        (0, lines.len(), None),
        (0, lines.len().saturating_sub(1), None),
    ];
    let mut found: Vec<Dimension> = Vec::new();
    for (first, end, count) in layouts
        .into_iter()
        .filter(|&(first, _, count)| first == 0 || count.is_some())
    {
        // A record has so many lines, and as many more as these words of its first line say.
        let counted = [&[][..], &[0], &[1], &[2], &[0, 1], &[0, 0]].into_iter();
        for (words, fixed) in counted.flat_map(|words| (0..=5).map(move |fixed| (words, fixed))) {
            let next = |&start: &usize| {
                let len = words.iter().try_fold(fixed, |len: usize, &word| {
                    len.checked_add(value(start, word)?)
                })?;
                start
                    .checked_add(len)
                    .filter(|&next| len > 0 && next <= end)
            };
            let starts: Vec<_> = std::iter::successors(Some(first), next).collect();
            let len = starts.len() - 1;
            let is_new = found.iter().all(|known| known.rows[0] != starts);
            if len > 1
                && len < end - first
                && starts[len] == end
                && count.is_none_or(|count| count == len)
                && is_new
            {
                found.push(Dimension {
                    rows: vec![starts],
                    ..Dimension::new(len, count.map(|_| (0, 0)))
                });
            }
        }
    }
    found
}
