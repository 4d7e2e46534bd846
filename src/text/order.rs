//! The order in which people count: `2` before `10`.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

pub fn natural(left: &str, right: &str) -> Ordering {
    keys(left).cmp(keys(right)).then_with(|| left.cmp(right))
}

/// Each run of digits as its length and digits, and each other byte alone, with `/` lowest.
fn keys(text: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    text.as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit())
        .map(|run| match run[0] {
            b'0'..=b'9' => {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', digits.len(), digits)
            }
            b'/' => (0, 0, &[][..]),
            other => (other.to_ascii_lowercase(), 0, &[][..]),
        })
}

/// Runs of letters and runs of digits, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.to_lowercase().chars().collect();
    let runs = letters.chunk_by(|a, b| {
        a.is_alphabetic() && b.is_alphabetic() || a.is_numeric() && b.is_numeric()
    });
    runs.filter(|run| run[0].is_alphanumeric())
        .map(String::from_iter)
        .collect()
}

/// The words of a person's name, without the accents that sites and people leave out.
pub fn name_words(name: &str) -> Vec<String> {
    let mut plain = String::new();
    for letter in name.to_lowercase().nfkd() {
        // These letters have no decomposition.
        match letter {
            '\u{300}'..='\u{36F}' | '\'' | '’' | 'ʼ' => {}
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ı' => plain.push('i'),
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            other => plain.push(other),
        }
    }
    words(&plain.nfc().collect::<String>())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    #[test]
    fn numbers_sort_by_value_and_a_folder_stays_together() {
        let sorted = [
            "01",
            "1",
            "2",
            "10",
            "a/2",
            "a/10",
            "a-b/1",
            "B",
            "c99999999999999999999999",
        ];
        proptest!(crate::testing::seeded(100), |(mut names in Just(sorted).prop_shuffle())| {
            names.sort_by(|a, b| super::natural(a, b));
            assert_eq!(names, sorted);
        });
    }
}
