//! The column of a roster that takes the scores.

use anyhow::{Context, Result, bail};

use super::table::{Table, key, number};
use crate::model::Points;
use crate::text::{show, words};

#[derive(Default)]
pub struct GradeColumn {
    /// `None` if the column must be added.
    pub place: Option<usize>,
    pub maximum: Option<Maximum>,
}

/// The most that a column's cells may hold, as the roster says it.
pub struct Maximum {
    pub points: Points,
    pub decimal_comma: bool,
}

impl GradeColumn {
    /// `maximum` is as the roster spells it. Empty or 0, it means that the scores are not scaled.
    pub fn at(place: usize, maximum: &str) -> Result<Self> {
        let mut column = Self {
            place: Some(place),
            maximum: None,
        };
        if maximum.is_empty() {
            return Ok(column);
        }
        // With both marks, as in `1,000.00`, the first one parts the thousands.
        let digits = match (maximum.find(','), maximum.find('.')) {
            (Some(comma), Some(point)) if comma < point => maximum.replace(',', ""),
            (Some(_), Some(_)) => maximum.replace('.', ""),
            _ => maximum.into(),
        };
        let points = number(&digits).and_then(|number| Points::try_from(number).ok());
        let points = points.with_context(|| {
            let maximum = show(maximum);
            format!("the maximum `{maximum}` is not a number; fill a column that takes points")
        })?;
        if points > Points::default() {
            column.maximum = Some(Maximum {
                points,
                decimal_comma: digits.contains(','),
            });
        }
        Ok(column)
    }
}

/// The column that `wanted` names: by its whole heading, by its title, or by the first words of
/// its title. `title_of` gives the title in a heading that the site made for an assignment.
pub fn find(
    table: &Table,
    wanted: &str,
    title_of: impl Fn(&str) -> Option<&str>,
) -> Result<Option<usize>> {
    let wanted_key = key(wanted);
    let wanted_words = words(&crate::text::nfc(wanted));
    let has_title =
        |heading: &str, fits: &dyn Fn(&str) -> bool| title_of(heading).is_some_and(fits);
    let starts_so =
        |title: &str| !wanted_words.is_empty() && words(title).starts_with(&wanted_words);
    let tests: [&dyn Fn(&str) -> bool; 5] = [
        &|heading| heading == wanted,
        &|heading| has_title(heading, &|title| title == wanted),
        // `Lab 1.1` is not `Lab 11`.
        &|heading| key(heading) == wanted_key && numbers(heading) == numbers(wanted),
        &|heading| has_title(heading, &|title| words(title) == wanted_words),
        &|heading| has_title(heading, &starts_so),
    ];
    let headings = headings(table);
    for fits in tests {
        let mut found = (0..headings.len()).filter(|&column| fits(&headings[column]));
        match (found.next(), found.next()) {
            (None, _) => {}
            (Some(column), None) => return Ok(Some(column)),
            (Some(one), Some(other)) => {
                let [wanted, one, other] = [wanted, &headings[one], &headings[other]].map(show);
                bail!("--fill {wanted} could mean `{one}` or `{other}`; give the whole heading")
            }
        }
    }
    Ok(None)
}

/// As [`find`], for a site that ignores every column which it did not make.
pub fn find_existing(
    table: &Table,
    wanted: &str,
    site: &str,
    title_of: impl Fn(&str) -> Option<&str>,
) -> Result<usize> {
    let found = find(table, wanted, &title_of)?;
    if let Some(column) = found.filter(|&column| title_of(&table.header.cell(column)).is_some()) {
        return Ok(column);
    }
    let headings = headings(table);
    let titles = headings.iter().filter_map(|heading| title_of(heading));
    let titles: Vec<_> = titles.map(|title| format!("`{}`", show(title))).collect();
    let choices = if titles.is_empty() {
        String::new()
    } else {
        format!("name one of {}, or ", titles.join(", "))
    };
    bail!(
        "there is no grade column `{}`, and {site} would ignore a new one; {choices}make the column in {site} and export the grades again",
        show(wanted)
    )
}

fn headings(table: &Table) -> Vec<String> {
    let columns = 0..table.header.cells.len();
    columns.map(|column| table.header.cell(column)).collect()
}

fn numbers(text: &str) -> Vec<String> {
    let mut words = words(text);
    words.retain(|word| word.starts_with(char::is_numeric));
    words
}
