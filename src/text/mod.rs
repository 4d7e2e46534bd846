//! Bytes and text: holding them, decoding them and making them safe to show.

mod blob;
mod decode;
mod excerpt;
mod order;
pub mod units;
mod visible;

pub use blob::{Blob, Reader, Spool};
pub use decode::{Cleaning, clean, decode, decode_name, name_below, nfc};
pub use excerpt::Excerpt;
pub use order::natural;
pub use visible::{brief, count, is_space, pad, quote, show, show_path, spell_out, width};
