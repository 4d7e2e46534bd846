//! Reads a paste at a terminal, whose own line editing would cut each line at 4,095 bytes.

use std::io::{self, BufRead, Write};

use rustix::termios::{
    LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcsetattr,
};

const CTRL_C: u8 = 3;
const CTRL_D: u8 = 4;

/// Takes the terminal on stdin over until it is dropped.
pub struct Keyboard(Termios);

impl Keyboard {
    pub const END: &str = "Ctrl-D";

    pub fn open() -> io::Result<Self> {
        let before = tcgetattr(io::stdin())?;
        let mut modes = before.clone();
        // Ctrl-C comes as a byte too, so that the terminal is always put back.
        modes.local_modes -= LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG;
        modes.special_codes[SpecialCodeIndex::VMIN] = 1;
        modes.special_codes[SpecialCodeIndex::VTIME] = 0;
        tcsetattr(io::stdin(), OptionalActions::Now, &modes)?;
        Ok(Self(before))
    }

    /// Reads to the end of a line, or to Ctrl-D. Ctrl-C is an interrupt.
    pub fn read_line(&self, line: &mut Vec<u8>) -> io::Result<()> {
        let mut keys = io::stdin().lock();
        while let Some(&key) = keys.fill_buf()?.first() {
            keys.consume(1);
            match key {
                CTRL_C => {
                    super::interrupt::request();
                    return Err(io::ErrorKind::Interrupted.into());
                }
                CTRL_D if line.is_empty() => break,
                CTRL_D => return io::stderr().write_all(b"\n"),
                // Backspace takes a whole letter away.
                0x08 | 0x7F => {
                    if let Some(start) = line.iter().rposition(|byte| byte & 0xC0 != 0x80) {
                        line.truncate(start);
                        io::stderr().write_all(b"\x08 \x08")?;
                    }
                }
                _ => {
                    line.push(key);
                    io::stderr().write_all(if key == 0x1B {
                        b"^["
                    } else {
                        &line[line.len() - 1..]
                    })?;
                    if key == b'\n' {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        _ = tcsetattr(io::stdin(), OptionalActions::Now, &self.0);
    }
}
