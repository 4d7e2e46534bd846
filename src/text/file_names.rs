//! Turns file names into text. One name is too short to show its encoding, so all the names in an
//! archive or a folder are given to the detector together.

use std::cell::OnceCell;
use std::path::Path;

use encoding_rs::Encoding;
use walkdir::WalkDir;

use super::decode::{legacy_encoding, nfc};

/// Decodes the names that it was made for.
pub struct NameDecoder(&'static Encoding);

impl NameDecoder {
    /// Each name may be a path, with `/` between its parts.
    pub fn for_names(names: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut legacy = Vec::new();
        for name in names {
            for part in parts(name.as_ref()) {
                if str::from_utf8(part).is_err() {
                    legacy.extend(part);
                    legacy.push(b'\n');
                }
            }
        }
        Self(legacy_encoding(&legacy))
    }

    pub fn decode(&self, name: &[u8]) -> String {
        let parts: Vec<_> = parts(name).map(|part| self.decode_part(part)).collect();
        nfc(&parts.join("/"))
    }

    fn decode_part(&self, part: &[u8]) -> String {
        if let Ok(text) = str::from_utf8(part) {
            return text.into();
        }
        match self
            .0
            .decode_without_bom_handling_and_without_replacement(part)
        {
            Some(text) => text.into(),
            // Replacement characters could give two students one name.
            None => part.escape_ascii().to_string().replace("\\x", "%"),
        }
    }
}

/// Each folder in a path may have been named on another system.
fn parts(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    name.split(|&byte| byte == b'/')
}

/// Decodes the names in and below a folder. It lists the folder only if a name is not UTF-8.
pub struct FolderNames<'a> {
    folder: &'a Path,
    decoder: OnceCell<NameDecoder>,
}

impl<'a> FolderNames<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self {
            folder,
            decoder: OnceCell::new(),
        }
    }

    /// The part of `path` below `base`, as text.
    pub fn below(&self, base: &Path, path: &Path) -> String {
        let below = path.strip_prefix(base).unwrap_or(path);
        if below.to_str().is_some() || cfg!(windows) {
            return name_below(base, path);
        }
        let decoder = self.decoder.get_or_init(|| {
            let entries = WalkDir::new(self.folder).sort_by_file_name().into_iter();
            let names = entries
                .flatten()
                .map(|entry| entry.file_name().as_encoded_bytes().to_vec());
            NameDecoder::for_names(names)
        });
        decoder.decode(below.as_os_str().as_encoded_bytes())
    }
}

/// A name that stands alone, as text.
pub fn decode_name(name: &[u8]) -> String {
    match str::from_utf8(name) {
        Ok(text) => nfc(text),
        Err(_) => NameDecoder::for_names([name]).decode(name),
    }
}

/// The part of `path` below `folder`, as text. To list a folder, use [`FolderNames`].
pub fn name_below(folder: &Path, path: &Path) -> String {
    let below = path.strip_prefix(folder).unwrap_or(path);
    if cfg!(windows) {
        nfc(&super::slashed(below))
    } else {
        decode_name(below.as_os_str().as_encoded_bytes())
    }
}
