//! Whether one text names something.

/// Whether `word` stands in `text` with no letter, digit or `_` on either side.
pub fn has_word(text: &str, word: &str) -> bool {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let stands_alone = |(at, _): (usize, &str)| {
        !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter)
    };
    !word.is_empty() && text.match_indices(word).any(stands_alone)
}
