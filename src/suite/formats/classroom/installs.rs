//! The commands of a course site's list that install packages. Tests run offline, so these become the suite's `setup`.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text::{brief, read_text, with_newlines};
use crate::unpack;

/// These would put the packages where no student's build looks.
const DROPPED_WORDS: &[&str] = &["--user", "-g", "--global"];

/// A command that fetches something else from a server, and so could only fail, for everyone.
pub fn download_in(script: &str) -> Option<&str> {
    static DOWNLOAD: LazyLock<Regex> = LazyLock::new(|| {
        let command = r"(?:wget|curl|git clone)\s[^;&|\n]*https?://([^\s/:]+)[^\s;&|]*";
        Regex::new(&format!(r"(?:^|[;&|\n])\s*({command})")).expect("a valid pattern")
    });
    let is_outside = |found: &Captures| !["localhost", "127.0.0.1"].contains(&&found[2]);
    let found = DOWNLOAD.captures_iter(script).find(is_outside)?;
    Some(found.get(1)?.as_str())
}

#[derive(Default)]
pub struct Installs {
    template: Option<PathBuf>,
    fetched: Vec<String>,
    left_out: Vec<String>,
}

impl Installs {
    pub fn of(template: Option<PathBuf>) -> Self {
        Self {
            template,
            ..Self::default()
        }
    }

    /// As [`Self::take_from`]. A line that only calls a script of the template's that installs becomes that script.
    pub fn take_from_setup(&mut self, setup: &str) -> String {
        let mut lines = Vec::new();
        for line in self.take_from(setup).lines() {
            let script = self.script_called_by(line).unwrap_or_default();
            let offline = self.take_from(&script);
            let first = script.lines().next().unwrap_or_default();
            let option = if first.ends_with(" -e") { "-ec" } else { "-c" };
            lines.push(match shlex::try_quote(&offline) {
                Ok(quoted) if offline != script => format!("bash {option} {quoted}"),
                _ => line.into(),
            });
        }
        lines.join("\n")
    }

    fn script_called_by(&self, line: &str) -> Option<String> {
        let words: Vec<_> = line.split_whitespace().collect();
        let ([name] | ["sh" | "bash", name]) = words[..] else {
            return None;
        };
        let path = self.template.as_ref()?.join(unpack::inside(name).ok()?);
        let is_small = path.metadata().ok()?.len() < 1 << 16;
        is_small
            .then(|| read_text(&path).ok())?
            .map(|it| with_newlines(&it))
    }

    /// `script`, with a command that does nothing in place of each that installs.
    pub fn take_from(&mut self, script: &str) -> String {
        static INSTALL: LazyLock<Regex> = LazyLock::new(|| {
            let tools = r"(?:python[\d.]* -m )?pip[\d.]* install|apt(?:-get)? |npm (?:install|ci|i)\b|yarn install|go mod download|cargo fetch";
            // An `&` ends the command, unless it is part of a redirection such as `2>&1`.
            let rest = r"(?:[<>]&|&>|\\\n|[^;&|\n])*";
            let pattern = format!(r"(^\s*|[;&|\n]\s*)(?:sudo (?:-\w+ )*)?((?:{tools}){rest})");
            Regex::new(&pattern).expect("a valid pattern")
        });
        let replace = |found: &Captures| {
            self.add(&found[2]);
            format!("{}true ", &found[1])
        };
        INSTALL.replace_all(script, replace).into()
    }

    fn add(&mut self, command: &str) {
        static REDIRECTION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\s[\d&]?>>?\s*(?:&\d|/dev/null)|\\\n").expect("a valid pattern")
        });
        // What it prints explains a failure.
        let command = REDIRECTION.replace_all(command, " ");
        let mut words: Vec<_> = command.split_whitespace().collect();
        words.retain(|word| !DROPPED_WORDS.contains(word));
        let is_of_the_work =
            |word: &&str| *word == "." || word.trim_matches(['"', '\'']).starts_with(".[");
        let list = match command.starts_with("apt") || words.iter().any(is_of_the_work) {
            true => &mut self.left_out,
            false => &mut self.fetched,
        };
        let command = words.join(" ");
        if !list.contains(&command) {
            list.push(command);
        }
    }

    pub fn setup(&self) -> Option<String> {
        (!self.fetched.is_empty()).then(|| self.fetched.join(" && "))
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.left_out.iter().map(|command| {
            let command = brief(command, 80);
            format!(
                "`{command}` is left out, since tests run offline; install what it needs here first"
            )
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_call_to_another_machine_is_a_download() {
        let table = [
            ("rm t.py; wget -q https://example.test/t.py", true),
            ("git clone https://example.test/t.git && make", true),
            ("./serve & curl http://localhost:8000/ready", false),
            ("echo use curl https://example.test", false),
        ];
        for (script, is_download) in table {
            assert_eq!(
                super::download_in(script).is_some(),
                is_download,
                "{script}"
            );
        }
    }

    #[test]
    fn an_install_is_taken_whole_and_nothing_else_is() {
        // The command, what is left of it, and the setup.
        let table = [
            ("pip install x >/dev/null 2>&1", "true ", "pip install x"),
            (
                "sudo -H pip3 install --user 'x>=2'; make",
                "true ; make",
                "pip3 install 'x>=2'",
            ),
            (
                "npm ci &> /dev/null && npm test",
                "true && npm test",
                "npm ci",
            ),
            ("pip install x || true", "true || true", "pip install x"),
            ("sudo apt-get install gcc", "true ", ""),
            ("pip install -e .", "true ", ""),
            ("echo pip install x", "echo pip install x", ""),
            ("npm init -y", "npm init -y", ""),
        ];
        for (command, left, setup) in table {
            let mut installs = super::Installs::default();
            assert_eq!(installs.take_from(command), left);
            assert_eq!(installs.setup().unwrap_or_default(), setup);
        }
    }
}
