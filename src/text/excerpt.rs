//! A few printable lines of a text of any size.

use std::io;

use serde::{Deserialize, Serialize};

use super::{Blob, brief, count, units};

const COLUMNS: usize = 160;
const BYTES: u64 = 4096;
const END: &str = "the end of";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub lines: Vec<String>,
    /// What was left out, in words.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub omitted: String,
}

impl Excerpt {
    pub fn head(blob: &Blob, most: usize) -> io::Result<Self> {
        let bytes = blob.read(0..BYTES)?;
        let lines: Vec<_> = split(&bytes).take(most).map(line).collect();
        let omitted = match blob.lines()? - lines.len() as u64 {
            0 if blob.len() <= BYTES => String::new(),
            0 => format!("{} in all", units::size(blob.len())),
            rest => count(rest, "more line"),
        };
        Ok(Self { lines, omitted })
    }

    /// Every line, though not all of a very long one.
    pub fn whole(text: &str) -> Self {
        Self {
            lines: split(text.as_bytes()).map(line).collect(),
            omitted: String::new(),
        }
    }

    /// The last lines of a text of `total` bytes that ends in `bytes`.
    pub fn tail(bytes: &[u8], total: u64, most: usize) -> Self {
        let all: Vec<_> = split(bytes).collect();
        let start = all.len().saturating_sub(most);
        let cut = start > 0 || total > bytes.len() as u64;
        Self {
            lines: all[start..].iter().copied().map(line).collect(),
            omitted: if cut {
                format!("{END} {}", units::size(total))
            } else {
                String::new()
            },
        }
    }

    pub fn is_tail(&self) -> bool {
        self.omitted.starts_with(END)
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }
}

fn split(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

fn line(bytes: &[u8]) -> String {
    let bytes = bytes.strip_suffix(b"\n").unwrap_or(bytes);
    brief(bytes.strip_suffix(b"\r").unwrap_or(bytes), COLUMNS).replace('⇥', "    ")
}
