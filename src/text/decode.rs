//! Turns what people typed (sources, rosters, settings, file names) into text.

use std::io;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;

/// The text, and the encoding that it was in.
pub fn decode(bytes: &[u8]) -> (String, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector
        .guess(region(bytes), Utf8Detection::Allow)
        .decode(bytes);
    (text.into_owned(), encoding)
}

/// One Korean word is too little for the detector without a hint, and with one it takes `Ås` for
/// Korean. So the hint is given only where two bytes spell one of the 2,350 common syllables.
fn region(bytes: &[u8]) -> Option<&'static [u8]> {
    bytes
        .windows(2)
        .any(|pair| matches!(pair, [0xB0..=0xC8, 0xA1..=0xFE]))
        .then_some(b"kr")
}

/// A small file's text, with `\n` ending its lines.
pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(with_newlines(&decode(&std::fs::read(path)?).0))
}

pub fn with_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn nfc(text: &str) -> String {
    if text.is_ascii() {
        text.into()
    } else {
        text.nfc().collect()
    }
}

/// A file's name or path as text. Each folder in a path may have been named on another system.
pub fn decode_name(name: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(name) {
        return nfc(text);
    }
    let parts: Vec<_> = name
        .split(|&byte| byte == b'/')
        .map(|part| decode(part).0)
        .collect();
    nfc(&parts.join("/"))
}

/// The part of `path` below `folder`, as text.
pub fn name_below(folder: &Path, path: &Path) -> String {
    match path.strip_prefix(folder).unwrap_or(path) {
        below if cfg!(windows) => nfc(&super::slashed(below)),
        below => decode_name(below.as_os_str().as_encoded_bytes()),
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{EUC_KR, UTF_8, WINDOWS_1252};

    #[test]
    fn a_few_letters_are_enough() {
        let korean = [
            "김",
            "박",
            "김똠수",
            "// 합\nclass A {}",
            "print(\"정답\")",
            "# 제한\n",
        ];
        let western = [
            "Åsa",
            "name,id\nÅsa,1\n",
            "Émile",
            "Müller",
            "Conceição",
            "A\u{A0}Kim",
        ];
        for (texts, encoding) in [(korean, EUC_KR), (western, WINDOWS_1252), (korean, UTF_8)] {
            for text in texts {
                assert_eq!(
                    super::decode(&encoding.encode(text).0),
                    (text.into(), encoding)
                );
            }
        }
    }
}
