//! Source files in a legacy encoding, such as CP949.
//!
//! With the `encoding` setting, a compiler gets them in UTF-8. Without it, only Java's are
//! converted, by a guess. An interpreter reads the file on disk, by its own language's rules.

use std::path::Path;

use crate::text::tokens::{self, Comments};
use crate::text::{decode, decode_name, is_legacy, show, stated_encoding};
use encoding_rs::Encoding;

/// How a source file that is not UTF-8 was read.
#[derive(Clone)]
pub struct LegacyText {
    pub file_name: String,
    pub encoding: &'static Encoding,
    /// The `encoding` setting named the encoding, and the file was converted from it.
    pub is_stated: bool,
    /// Some bytes mean nothing in that encoding.
    pub is_malformed: bool,
    /// Its non-ASCII text is not all in comments, so the program may print it.
    pub is_in_code: bool,
}

impl LegacyText {
    /// Describes `bytes` unless they are UTF-8, and converts them if their encoding is stated.
    pub fn convert(path: &Path, bytes: &mut Vec<u8>, comments: Comments) -> Option<Self> {
        if !is_legacy(bytes) {
            return None;
        }
        let (text, encoding) = decode(bytes);
        let code = tokens::of(&text, comments);
        let legacy = Self {
            file_name: show(decode_name(path.file_name()?.as_encoded_bytes())),
            encoding,
            is_stated: stated_encoding().is_some(),
            is_malformed: text.contains(char::REPLACEMENT_CHARACTER),
            is_in_code: code.iter().any(|token| !token.text.is_ascii()),
        };
        if legacy.is_stated {
            *bytes = text.into_bytes();
        }
        Some(legacy)
    }
}
