//! Smaller versions of an input of unknown structure. Most are invalid, so a validator must sift them.

use std::fmt;

use crate::engines::Shrink;
use crate::engines::search::halving;
use crate::text::units;

/// The candidates together stay within about this many bytes.
const ROOM: usize = 32 << 20;

type Lines<'a> = Vec<Vec<std::borrow::Cow<'a, str>>>;

pub struct Text(pub String);

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Shrink for Text {
    fn smaller(&self) -> Vec<Self> {
        smaller(&self.0).into_iter().map(Self).collect()
    }

    fn summary(&self) -> String {
        units::size(self.0.len() as u64)
    }
}

/// Each is shorter than `text`, or as long and with a smaller number in it. The boldest come first.
fn smaller(text: &str) -> Vec<String> {
    let lines: Lines = text
        .lines()
        .map(|line| line.split(' ').map(Into::into).collect())
        .collect();
    let most = (ROOM / text.len().max(1)).clamp(1, 3000);
    let mut all = Vec::new();
    let mut offer = |change: &dyn Fn(&mut Lines) -> Option<()>| {
        let mut other = if all.len() < most {
            lines.clone()
        } else {
            return;
        };
        if change(&mut other).is_some() {
            all.push(other.iter().map(|line| line.join(" ") + "\n").collect());
        }
    };

    let longest = lines.iter().map(Vec::len).fold(lines.len(), usize::max);
    for len in halving(longest / 2) {
        // What is cut out was probably counted by a number near the top, or just before it.
        let counts = |near: usize| {
            let places = [0, near.saturating_sub(1), near]
                .into_iter()
                .flat_map(|line| (0..3).map(move |word| (line, word)));
            let holds_number = |&(line, word): &(usize, usize)| {
                lines.get(line).is_some_and(|words| {
                    words.len() <= 4 && word < words.len() || line == near && word == 0
                })
            };
            let mut places: Vec<_> = places
                .filter(holds_number)
                .map(Some)
                .chain([None])
                .collect();
            places.sort_by(|a, b| b.is_some().cmp(&a.is_some()).then(a.cmp(b)));
            places.dedup();
            places
        };
        for start in (0..(lines.len() + 1).saturating_sub(len))
            .rev()
            .step_by(len)
        {
            for count in counts(0)
                .into_iter()
                .filter(|count| count.is_none() || start > 0)
            {
                offer(&|other| {
                    other.drain(start..start + len);
                    lower(other, count, len)
                });
            }
        }
        for (nth, words) in lines
            .iter()
            .enumerate()
            .filter(|(_, words)| words.len() > len)
        {
            for start in (0..=words.len() - len).rev().step_by(len) {
                for count in counts(nth) {
                    offer(&|other| {
                        other[nth].drain(start..start + len);
                        lower(other, count, len)
                    });
                }
            }
        }
    }
    for (nth, words) in lines.iter().enumerate() {
        for (word, value) in words
            .iter()
            .enumerate()
            .filter_map(|(word, text)| Some((word, text.parse::<i64>().ok()?)))
        {
            let mut plainer = vec![0, 1, value / 2, value - value / 8, value - value.signum()];
            plainer.retain(|plainer| plainer.unsigned_abs() < value.unsigned_abs());
            plainer.dedup();
            for plainer in plainer {
                offer(&|other| {
                    other[nth][word] = plainer.to_string().into();
                    Some(())
                });
            }
        }
    }
    all
}

fn lower(lines: &mut Lines, count: Option<(usize, usize)>, by: usize) -> Option<()> {
    if let Some((line, word)) = count {
        let word = lines.get_mut(line)?.get_mut(word)?;
        *word = word
            .parse::<usize>()
            .ok()?
            .checked_sub(by)?
            .to_string()
            .into();
    }
    Some(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_candidate_is_smaller_so_shrinking_ends() {
        let size = |text: &str| {
            (
                text.len(),
                text.split_whitespace()
                    .map(|word| word.parse::<i64>().map_or(0, i64::unsigned_abs))
                    .sum::<u64>(),
            )
        };
        proptest::proptest!(crate::testing::seeded(300), |(text in "((x|-3|12|0|4)[  \n]){1,19}1\n")| {
            for smaller in super::smaller(&text) {
                assert!(size(&smaller) < size(&text), "{text:?} to {smaller:?}");
            }
        });
    }
}
