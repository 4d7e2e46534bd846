//! Undoes what editors and shells do to a case file. Only a byte order mark says that one is
//! UTF-16, since a case may be binary.

use std::io::{self, Write};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytes;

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

/// The file as a Unix editor would have saved it. Any other bytes stay as they are.
pub fn clean(mut blob: Blob) -> io::Result<(Blob, Vec<Cleaning>)> {
    let mut done = Vec::new();
    match Encoding::for_bom(&blob.read(0..3)?) {
        Some((encoding, mark)) if encoding == UTF_8 => {
            blob = blob.skip(mark as u64);
            done.push(Cleaning::Bom);
        }
        Some(_) => {
            let mut spool = Spool::default();
            io::copy(&mut DecodeReaderBytes::new(blob.reader()), &mut spool)?;
            blob = spool.finish()?;
            done.push(Cleaning::Utf16);
        }
        None => {}
    }
    if blob.count(b'\r')? > 0 && !blob.is_binary()? {
        blob = unix_line_ends(&blob)?;
        done.push(Cleaning::LineEnds);
    }
    Ok((blob, done))
}

pub fn unix_line_ends(blob: &Blob) -> io::Result<Blob> {
    // A lone CR is data, except in a file that has no other line ends.
    let lone: &[u8] = if blob.count(b'\n')? == 0 {
        b"\n"
    } else {
        b"\r"
    };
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cleaned(bytes: Vec<u8>) -> Vec<u8> {
        clean(bytes.into()).unwrap().0.read(0..u64::MAX).unwrap()
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(60))]

        #[test]
        fn every_saving_cleans_to_the_same_bytes(piece in "(12 |-7\n|가 1 2|x|\n){1,9}", times in 1..1000usize) {
            let text = piece.repeat(times) + "\n";
            let windows = text.replace('\n', "\r\n");
            let marked = format!("\u{FEFF}{windows}");
            let savings = [
                windows.into_bytes(),
                text.replace('\n', "\r").into_bytes(),
                marked.clone().into_bytes(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ];
            for saving in savings {
                prop_assert!(cleaned(saving) == text.as_bytes());
            }
        }

        #[test]
        fn a_file_with_zero_bytes_and_no_mark_is_left_alone(text in "([a-z\r\n]\0){1,200}\r\n") {
            prop_assert_eq!(cleaned(text.clone().into()), text.as_bytes());
        }
    }

    #[test]
    fn other_bytes_are_kept() {
        let (blob, done) = clean(b"\xFF\n\0a".to_vec().into()).unwrap();
        assert_eq!(
            (blob.read(0..9).unwrap(), done),
            (b"\xFF\n\0a".to_vec(), vec![])
        );
    }
}
