//! Undoes what editors and shells do to a text file.

use std::io::{self, Write};
use std::path::Path;

use encoding_rs::{DecoderResult, EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

use super::{Blob, Spool};

/// What [`clean`] took out of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cleaning {
    Utf16,
    Bom,
    LineEnds,
}

impl Cleaning {
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf16 => "UTF-16",
            Self::Bom => "a byte order mark",
            Self::LineEnds => "CRLF or CR line ends",
        }
    }
}

pub fn nfc(text: &str) -> String {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

/// A file's name or path as text. Korean Windows writes names in CP949, and says nothing of it.
/// Any other bytes are spelt out, so that two names never become one.
pub fn decode_name(name: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(name) {
        return nfc(text);
    }
    let part = |bytes: &[u8]| {
        let korean = || EUC_KR.decode_without_bom_handling_and_without_replacement(bytes);
        str::from_utf8(bytes)
            .map(Into::into)
            .ok()
            .or_else(korean)
            .map_or_else(|| super::show(bytes), |text| nfc(&text))
    };
    name.split(|&byte| byte == b'/').map(part).collect::<Vec<_>>().join("/")
}

/// The part of `path` below `folder`, as text.
pub fn name_below(folder: &Path, path: &Path) -> String {
    decode_name(path.strip_prefix(folder).unwrap_or(path).as_os_str().as_encoded_bytes())
}

/// The encoding that a file's first bytes give away, and the length of its mark.
fn sniff(head: &[u8]) -> io::Result<Option<(&'static Encoding, usize)>> {
    if head.starts_with(b"\xFF\xFE\0\0") || head.starts_with(b"\0\0\xFE\xFF") {
        return Err(io::Error::other("it is in UTF-32; save it as UTF-8"));
    }
    // With no mark, UTF-16 shows as plain ASCII in most pairs, always on the same side.
    let ascii_at = |side: usize| {
        let plain = |pair: &&[u8]| pair[1 - side] == 0 && matches!(pair[side], b'\t'..=b'\r' | b' '..=b'~');
        head.len().is_multiple_of(2) && head.chunks_exact(2).filter(plain).count() * 4 > head.len()
    };
    let unmarked = [UTF_16LE, UTF_16BE].into_iter().enumerate().find(|&(side, _)| ascii_at(side));
    Ok(Encoding::for_bom(head).or(unmarked.map(|(_, encoding)| (encoding, 0))))
}

/// The file as a Unix editor would have saved it. Any other bytes stay as they are.
pub fn clean(mut blob: Blob) -> io::Result<(Blob, Vec<Cleaning>)> {
    let mut done = Vec::new();
    match sniff(&blob.read(0..256)?)? {
        Some((encoding, mark)) if encoding == UTF_8 => {
            blob = blob.skip(mark as u64);
            done.push(Cleaning::Bom);
        }
        Some((encoding, mark)) => {
            blob = transcode(&blob.skip(mark as u64), encoding)?;
            done.push(Cleaning::Utf16);
        }
        None => {}
    }
    if blob.count(b'\r')? > 0 {
        blob = unix_line_ends(&blob)?;
        done.push(Cleaning::LineEnds);
    }
    Ok((blob, done))
}

fn transcode(blob: &Blob, encoding: &'static Encoding) -> io::Result<Blob> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut spool = Spool::default();
    let mut feed = |chunk: &[u8], last| {
        let mut text = String::with_capacity(chunk.len() * 2 + 16);
        match decoder.decode_to_string_without_replacement(chunk, &mut text, last).0 {
            DecoderResult::InputEmpty => spool.write_all(text.as_bytes()),
            _ => Err(io::Error::other("it starts as UTF-16 but does not go on so; save it as UTF-8")),
        }
    };
    blob.chunks(|chunk| feed(chunk, false))?;
    feed(&[], true)?;
    spool.finish()
}

fn unix_line_ends(blob: &Blob) -> io::Result<Blob> {
    // A lone CR is data, except in a file that has no other line ends.
    let lone: &[u8] = if blob.count(b'\n')? == 0 { b"\n" } else { b"\r" };
    let mut spool = Spool::default();
    let mut held = 0;
    blob.chunks(|chunk| {
        let mut cleaned = Vec::with_capacity(chunk.len());
        for &byte in chunk {
            match byte {
                b'\r' => held += 1,
                b'\n' => {
                    cleaned.push(byte);
                    held = 0;
                }
                _ => {
                    cleaned.extend(lone.repeat(std::mem::take(&mut held)));
                    cleaned.push(byte);
                }
            }
        }
        spool.write_all(&cleaned)
    })?;
    spool.write_all(&lone.repeat(held))?;
    spool.finish()
}

/// A small file as text. What is neither UTF-8 nor UTF-16 is read as CP949, Korean Windows' default.
pub fn decode(bytes: Vec<u8>) -> io::Result<String> {
    let (blob, _) = clean(bytes.into())?;
    Ok(String::from_utf8(blob.read(0..blob.len())?)
        .unwrap_or_else(|error| EUC_KR.decode_without_bom_handling(error.as_bytes()).0.into_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saving_cleans_to_the_same_bytes() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..60 {
            let words = ["12 ", "-7\n", "가 1 2", "x", "\n"];
            let text: String = (0..rng.usize(1..9000)).map(|_| words[rng.usize(..5)]).chain(["\n"]).collect();
            let windows = text.replace('\n', "\r\n");
            let marked = format!("\u{FEFF}{windows}");
            let savings = [
                windows.clone().into_bytes(),
                text.replace('\n', "\r").into_bytes(),
                marked.clone().into_bytes(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            ];
            for saving in savings {
                assert!(decode(saving).unwrap() == text);
            }
        }
    }

    #[test]
    fn other_bytes_are_kept() {
        let (blob, done) = clean(b"\xFF\n\0a".to_vec().into()).unwrap();
        assert_eq!((blob.read(0..9).unwrap(), done), (b"\xFF\n\0a".to_vec(), vec![]));
    }
}
