//! Turns what people typed (sources, rosters, settings) into text.
//!
//! Text that is neither UTF-8 nor marked by a byte order mark is in a legacy encoding. That is the
//! one that the `encoding` setting states, or else the detector's guess.

use std::io;
use std::path::Path;
use std::sync::{LazyLock, PoisonError, RwLock};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use unicode_normalization::UnicodeNormalization;

/// Like the locale, it holds for the whole process.
static STATED: RwLock<Option<&'static Encoding>> = RwLock::new(None);

/// Puts the `encoding` setting into force.
pub fn set_encoding(encoding: Option<&'static Encoding>) {
    *STATED.write().unwrap_or_else(PoisonError::into_inner) = encoding;
}

/// The `encoding` setting.
pub fn stated_encoding() -> Option<&'static Encoding> {
    *STATED.read().unwrap_or_else(PoisonError::into_inner)
}

/// Whether `bytes` do not say for themselves which encoding they are in.
pub fn is_legacy(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_err() && Encoding::for_bom(bytes).is_none()
}

/// The text of a whole file, and the encoding that it was in.
pub fn decode(bytes: &[u8]) -> (String, &'static Encoding) {
    let encoding = if is_legacy(bytes) {
        legacy_encoding(bytes)
    } else {
        UTF_8
    };
    // This follows a byte order mark, if there is one.
    let (text, encoding, _) = encoding.decode(bytes);
    (text.into_owned(), encoding)
}

pub(super) fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    static REGION: LazyLock<Option<String>> = LazyLock::new(|| region_of(&locale()?));
    stated_encoding().unwrap_or_else(|| guess(bytes, REGION.as_deref()))
}

fn guess(bytes: &[u8], region: Option<&str>) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(region.map(str::as_bytes), Utf8Detection::Deny)
}

#[cfg(windows)]
fn locale() -> Option<String> {
    sys_locale::get_locale()
}

/// The locale that POSIX uses for text, which may not be the one for messages.
#[cfg(not(windows))]
fn locale() -> Option<String> {
    ["LC_ALL", "LC_CTYPE", "LANG"]
        .into_iter()
        .flat_map(std::env::var)
        .find(|locale| !locale.is_empty())
}

/// `kr` for `ko_KR.UTF-8` or `ko-KR`. The detector panics on anything but lower-case ASCII.
fn region_of(locale: &str) -> Option<String> {
    let name = locale.split(['.', '@']).next()?;
    name.split(['_', '-'])
        .skip(1)
        .find(|part| part.len() == 2 && part.bytes().all(|byte| byte.is_ascii_alphabetic()))
        .map(str::to_ascii_lowercase)
}

/// A small file's text, with `\n` ending its lines.
pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(with_newlines(&decode(&std::fs::read(path)?).0))
}

pub fn with_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The text in Unicode's composed form. macOS writes file names decomposed.
pub fn nfc(text: &str) -> String {
    if text.is_ascii() {
        text.into()
    } else {
        text.nfc().collect()
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn a_locale_gives_its_region() {
        for (locale, region) in [
            ("ko_KR.UTF-8", Some("kr")),
            ("de_DE@euro", Some("de")),
            ("zh-Hant-TW", Some("tw")),
            ("es-419", None),
            ("C.UTF-8", None),
            ("ko", None),
            ("x_é", None),
            ("", None),
        ] {
            assert_eq!(region_of(locale).as_deref(), region, "{locale}");
        }
    }

    #[test]
    fn a_roster_is_enough_abroad_and_one_name_is_enough_at_home() {
        #[rustfmt::skip]
        let rosters = [
            ("kr", EUC_KR, "김민수 이서연 박지훈 최유진 정하늘 강도윤 조은비 윤서준 장미래 임수아"),
            ("cn", GBK, "张伟 王芳 李娜 刘洋 陈静 杨明 赵磊 黄丽 周杰 吴敏"),
            ("tw", BIG5, "陳怡君 林志明 黃淑芬 張家豪 李美玲 王俊傑 吳雅婷 劉建宏"),
            ("jp", SHIFT_JIS, "佐藤さくら 鈴木一郎 高橋ひろし 田中ゆき 伊藤健太 渡辺あおい"),
            ("ru", WINDOWS_1251, "Иванов Смирнова Кузнецов Попова Васильев Петрова"),
            ("se", WINDOWS_1252, "Åsa Émile Müller Conceição Björn"),
        ];
        for (home, encoding, names) in rosters {
            let roster = names.replace(' ', ",1\n");
            for region in [None, Some("us"), Some(home)] {
                let guessed = guess(&encoding.encode(&roster).0, region);
                assert_eq!(guessed, encoding, "{names} in {region:?}");
            }
            let name = names.split(' ').next().unwrap();
            assert_eq!(guess(&encoding.encode(name).0, Some(home)), encoding);
        }
    }
}
