//! Bytes and text: holding them, decoding them and making them safe to show.

mod blob;
mod clean;
mod decode;
pub mod diff;
mod excerpt;
mod file_names;
mod mentions;
mod order;
mod paths;
pub mod pattern;
pub mod tokens;
pub mod units;
mod visible;

pub use blob::{Blob, Reader, Spool};
pub use clean::{Cleaning, clean, unix_line_ends};
pub use decode::{decode, is_legacy, nfc, read_text, set_encoding, stated_encoding, with_newlines};
pub use excerpt::Excerpt;
pub use file_names::{FolderNames, NameDecoder, decode_name, name_below};
pub use mentions::has_word;
pub use order::{name_words, natural, words};
pub use paths::{RealPath, file_name, has_extension, slashed, split_words};
pub use visible::{
    as_word, brief, count, is_space, pad, quote, show, show_file_name, show_name, show_path,
    spell_out, width, with_plain_spaces,
};
