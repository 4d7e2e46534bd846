//! Makes other people's bytes safe to show, without hiding anything.

use std::fmt::Write;
use std::path::Path;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// White space as C's `isspace` and `scanf` know it.
#[inline]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// One line of printable text. Whatever a terminal would obey or leave unseen is escaped.
pub fn show(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter {
                ' '..='~' => text.push(letter),
                '\t' => text.push('⇥'),
                '\r' => text.push('␍'),
                '\n' => text.push('⏎'),
                '\0'..='\x7f' => _ = write!(text, "\\x{:02X}", letter as u32),
                _ if unseen(letter) => _ = write!(text, "\\u{{{:04X}}}", letter as u32),
                _ => text.push(letter),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// As [`show`], but for the joiners, marks and no-break spaces that belong in people's names.
pub fn show_name(name: &str) -> String {
    let belongs = |letter| matches!(letter, '\u{A0}' | '\u{202F}' | '\u{3000}' | '\u{200C}' | '\u{200D}' | '\u{300}'..='\u{36F}' | '\u{900}'..='\u{EFF}');
    let shown = name
        .split_inclusive(belongs)
        .map(|piece| match piece.strip_suffix(belongs) {
            Some(plain) => show(plain) + &piece[plain.len()..],
            None => show(piece),
        });
    shown.collect()
}

fn unseen(letter: char) -> bool {
    let hangul_part = matches!(letter, '\u{1161}'..='\u{11FF}');
    let hollow = letter.width().unwrap_or(0) == 0 && !hangul_part && !letter.is_alphabetic();
    hollow
        || letter.is_whitespace()
        || matches!(
            letter,
            '\u{115F}' | '\u{1160}' | '\u{3164}' | '\u{FFA0}' | '\u{FFFE}' | '\u{FFFF}'
        )
}

/// As [`show`], with spaces drawn too.
pub fn spell_out(bytes: &[u8]) -> String {
    show(bytes).replace(' ', "·")
}

/// As [`show`], cut to `most` characters.
pub fn brief(bytes: impl AsRef<[u8]>, most: usize) -> String {
    let bytes = bytes.as_ref();
    let mut text = show(&bytes[..bytes.len().min(most * 4 + 4)]);
    if let Some((at, _)) = text.char_indices().nth(most) {
        text.truncate(at);
        text.push('…');
    }
    text
}

/// BaekjoonHub writes a narrow space for each space in a file's name.
pub fn with_plain_spaces(name: &str) -> String {
    name.replace('\u{2005}', " ")
}

pub fn show_file_name(name: impl AsRef<[u8]>) -> String {
    show(name).replace(r"\u{2005}", " ")
}

/// A path as the user would type it: relative to the current folder where it lies below it.
pub fn show_path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(&here).unwrap_or(path).as_os_str() {
        short if short.is_empty() => ".".into(),
        short if cfg!(windows) => show_file_name(super::slashed(short)),
        short => show_file_name(short.as_encoded_bytes()),
    }
}

/// One word of a shell command.
pub fn quote(word: &str) -> String {
    let plain = |letter: char| letter.is_alphanumeric() || "_-./=:,+@".contains(letter);
    if !word.is_empty() && word.chars().all(plain) {
        return word.into();
    }
    // cmd knows no other quotation marks, and these signs are all that any shell reads within them.
    if cfg!(windows)
        && !word.contains(|letter: char| letter.is_control() || "\"$`%!\\".contains(letter))
    {
        return format!("\"{word}\"");
    }
    if !word.contains(|letter: char| letter.is_control()) {
        return format!("'{}'", word.replace('\'', r"'\''"));
    }
    format!("$'{}'", word.as_bytes().escape_ascii())
}

/// A path as one more word of a command to copy, after a space.
pub fn as_word(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let path = super::paths::slashed(path.strip_prefix(here).unwrap_or(path));
    let needs_dot = path.is_empty() || path.starts_with('-');
    let dot = if needs_dot { "./" } else { "" };
    format!(" {}", quote(&format!("{dot}{path}")))
}

/// Terminal columns, of which a Korean letter takes two.
pub fn width(text: &str) -> usize {
    text.width()
}

pub fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

/// `1 case`, `2 cases`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shown_bytes_hold_no_control_characters() {
        proptest::proptest!(crate::testing::seeded(2000), |(bytes: [u8; 12])| {
            assert!(!show(bytes).contains(char::is_control), "{bytes:?}");
        });
    }

    #[test]
    fn invisible_letters_are_spelt_and_korean_is_not() {
        assert_eq!(
            show("가\u{200B}\u{A0}\u{202E}\u{FEFF}"),
            r"가\u{200B}\u{00A0}\u{202E}\u{FEFF}"
        );
    }

    #[test]
    fn a_quoted_word_splits_back_to_itself() {
        for word in ["a", "a b", "it's", "$HOME", "", "풀이.py", "*", "a\"b\\"] {
            assert_eq!(shlex::split(&quote(word)).unwrap(), [word]);
        }
    }
}
