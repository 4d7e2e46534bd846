//! What happens only on a terminal, driven through a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};

use rustix::process::Signal;
use rustix::{pty, termios};

use crate::support::*;

struct Terminal {
    keyboard: File,
    /// What has been printed since the last text that was waited for.
    unread: Vec<u8>,
    running: Running,
}

impl Terminal {
    fn open(lab: &Lab, args: &str) -> Self {
        let near = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&near)
            .and(pty::unlockpt(&near))
            .and(rustix::io::ioctl_fionbio(&near, true))
            .unwrap();
        termios::tcsetwinsize(
            &near,
            termios::Winsize {
                ws_row: 40,
                ws_col: 100,
                ws_xpixel: 0,
                ws_ypixel: 0,
            },
        )
        .unwrap();
        let name = pty::ptsname(&near, Vec::new()).unwrap();
        let far = || {
            File::options()
                .read(true)
                .write(true)
                .open(name.to_str().unwrap())
                .unwrap()
        };
        let running = Running::start(
            lab.command(args)
                .env("TERM", "xterm")
                .stdin(far())
                .stdout(far())
                .stderr(far()),
        );
        Self {
            keyboard: near.into(),
            unread: Vec::new(),
            running,
        }
    }

    /// Gives what came before `text`.
    #[track_caller]
    fn wait_for(&mut self, text: &str) -> String {
        let mut found = None;
        eventually(&format!("the terminal shows {text:?}"), || {
            _ = self.keyboard.read_to_end(&mut self.unread);
            found = memchr::memmem::find(&self.unread, text.as_bytes());
            found.is_some()
        });
        String::from_utf8(self.unread.drain(..found.unwrap() + text.len()).collect()).unwrap()
    }
}

#[test]
fn the_progress_bar_and_colour_show_on_a_terminal_only() {
    let lab = Lab::new();
    lab.case("2", "sleep 1000", "")
        .probe("", "", "-j1")
        .never("judging");
    let mut terminal = Terminal::open(&lab, "-s probe -j1");
    let before = terminal.wait_for("judging [");
    assert!(
        before
            .rsplit("building [")
            .next()
            .unwrap()
            .contains("\x1b[2K"),
        "the last bar was not erased"
    );
    terminal.wait_for("1/2");
    assert!(terminal.wait_for("2 of 2 passed").contains("\x1b[32m"));
    terminal.running.finish().exits(0);
}

#[test]
fn watch_reruns_on_a_save_by_renaming_with_failures_first() {
    let lab = Lab::new();
    lab.case("first", "1", "1")
        .case("second", "2", "2")
        .write("harness.toml", SH)
        .write("main.sh", "echo 1");
    let mut terminal = Terminal::open(&lab, "main.sh --watch --color never");
    assert!(
        terminal
            .wait_for("watching for changes")
            .contains("1 of 2 failed")
    );
    let mut save = |source: &str| {
        std::fs::rename(
            lab.write("main.sh.swp", source).path("main.sh.swp"),
            lab.path("main.sh"),
        )
        .unwrap();
        terminal.wait_for("watching for changes")
    };
    let screen = save("echo 1; true");
    assert!(screen.find("WA   second").unwrap() < screen.find("AC   first").unwrap());
    assert!(save("if").contains("compiler:"));
    assert!(save("cat").contains("2 of 2 passed"));
    lab.write("harness.toml", "nonsense");
    terminal.wait_for("harness.toml:1");
    lab.write("main.sh", "cat")
        .case("third", "3", "3")
        .write("harness.toml", SH);
    terminal.wait_for("3 of 3 passed");
    terminal.running.signal(Signal::INT).exits(130);
}

#[test]
fn add_asks_for_each_part() {
    let lab = Lab::new();
    let mut terminal = Terminal::open(&lab, "add");
    for (prompt, pasted) in [
        ("paste the input", "1 2\n\x04"),
        ("paste the answer", "3\n\x04"),
    ] {
        terminal.wait_for(prompt);
        terminal.keyboard.write_all(pasted.as_bytes()).unwrap();
    }
    terminal.running.finish().exits(0);
    assert_eq!(
        [lab.read("cases/1.in"), lab.read("cases/1.out")],
        ["1 2\n", "3\n"]
    );
}

#[test]
fn add_takes_long_lines_no_last_newline_and_a_web_pages_spaces() {
    let (lab, line) = (Lab::new(), "7 ".repeat(5000));
    let mut terminal = Terminal::open(&lab, "add");
    terminal.wait_for("paste the input");
    for piece in line.as_bytes().chunks(1000) {
        terminal.keyboard.write_all(piece).unwrap();
        terminal.wait_for(str::from_utf8(piece).unwrap());
    }
    terminal.keyboard.write_all(b"\x04").unwrap();
    terminal.wait_for("paste the answer");
    terminal
        .keyboard
        .write_all("1\u{A0}2\x04".as_bytes())
        .unwrap();
    terminal.wait_for("no-break spaces");
    terminal.running.finish().exits(0);
    assert_eq!(
        [lab.read("cases/1.in"), lab.read("cases/1.out")],
        [line + "\n", "1 2\n".into()]
    );
}

#[test]
fn watch_follows_cases_that_only_a_pattern_finds() {
    let lab = Lab::new();
    lab.write("cases/q1.txt", "1").write("cases/a1.txt", "2");
    let mut terminal = Terminal::open(
        &lab,
        "-s cat --watch --input-pattern q*.txt --answer-pattern a*.txt",
    );
    assert!(
        terminal
            .wait_for("watching for changes")
            .contains("1 of 1 failed")
    );
    lab.write("cases/a1.txt", "1\n");
    terminal.wait_for("1 of 1 passed");
}

#[test]
fn try_talks_at_a_terminal_and_passes_on_no_escape_code() {
    let lab = Lab::new();
    lab.script("ask", r"[ -t 1 ] && printf 'name? '; read name; printf '\033[2Jhello %s\n' $name; cat; cat; echo bye");
    let mut terminal = Terminal::open(&lab, "try ./ask --color never");
    terminal.wait_for("name? ");
    terminal.keyboard.write_all(b"kim\n").unwrap();
    assert_eq!(terminal.wait_for("hello kim"), "kim\r\nhello kim");
    terminal.keyboard.write_all(b"\x04").unwrap();
    assert!(terminal.wait_for("ended well").contains("bye"));
    terminal.running.finish().exits(0);
}
