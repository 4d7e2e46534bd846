//! What a solver's code says of where its input comes from, and of how it reports.

use std::path::{Component, Path};

use super::sources::Sources;
use crate::text::decode;
use crate::text::tokens::{self, Kind, Token};

/// What opens a file, in any of the languages.
#[rustfmt::skip]
const OPENERS: &[&str] = &[
    "open", "fopen", "freopen", "freopen_s", "fopen_s", "ifstream", "ofstream", "Open", "Create", "create",
    "File", "FileInputStream", "FileReader", "FileOutputStream", "FileWriter", "PrintStream", "PrintWriter",
    "readFileSync", "createReadStream", "read_to_string",
];
const WRITERS: &[&str] = &[
    "ofstream",
    "Create",
    "create",
    "FileOutputStream",
    "FileWriter",
    "PrintStream",
    "PrintWriter",
];

#[derive(Clone, Default)]
pub struct Habits {
    /// The names that it opens its input by.
    pub inputs: Vec<String>,
    /// It opens them on a condition, and so may do without.
    pub can_do_without: bool,
    pub output: Option<String>,
    /// It has the driver of Samsung's professional test.
    pub prints_marks: bool,
}

impl Habits {
    pub fn of(sources: &Sources) -> Self {
        let mut habits = Self::default();
        for file in sources.files.iter().take(50) {
            let code = decode(&file.bytes).0;
            habits.read(&tokens::of(
                &code,
                crate::language::of(&sources.language).comments(),
            ));
        }
        habits
    }

    pub fn read(&mut self, tokens: &[Token]) {
        let has = |tokens: &[Token], words: &[&str]| {
            tokens.iter().any(|token| words.contains(&token.text))
        };
        let is_score = |token: &Token| token.kind == Kind::Text && token.text[1..].starts_with('#');
        self.prints_marks |= has(tokens, &["MARK"]) && tokens.iter().any(is_score);
        for (nth, name) in tokens
            .iter()
            .enumerate()
            .filter_map(|(nth, token)| Some((nth, token.string()?)))
        {
            let before = |most: usize| &tokens[nth.saturating_sub(most)..nth];
            let after = &tokens[nth + 1..tokens.len().min(nth + 5)];
            let is_whole = after
                .first()
                .is_some_and(|next| [",", ")"].contains(&next.text))
                && !has(before(1), &["+"]);
            if !has(before(5), OPENERS)
                || !is_whole
                || name.starts_with("/dev/")
                || !name.contains('.')
            {
                continue;
            }
            let mode = after.get(1).and_then(Token::string).unwrap_or_default();
            let file = name
                .rsplit(['/', '\\'])
                .next()
                .unwrap_or_default()
                .to_lowercase();
            let is_stream = |names: &[&str]| has(before(9), names) || has(after, names);
            if mode.starts_with(['w', 'a']) || has(before(6), WRITERS) {
                if has(after, &["stdout"]) || has(before(5), &["stdout"]) || file.contains("out") {
                    self.output = Some(name);
                }
            } else if (is_stream(&["stdin", "setIn"]) || is_input(&file))
                && !self.inputs.contains(&name)
            {
                self.can_do_without |= has(before(24), &["if", "try", "?", "exists"]);
                self.inputs.push(name);
            }
        }
    }

    /// Those of its inputs that lie in the folder that it runs in.
    pub fn reachable_inputs(&self) -> impl Iterator<Item = &String> {
        self.inputs.iter().filter(|name| is_within(name))
    }

    pub fn reachable_output(&self) -> Option<&String> {
        self.output.as_ref().filter(|name| is_within(name))
    }
}

fn is_input(file: &str) -> bool {
    file.contains("input") || crate::suite::is_input_name(file)
}

fn is_within(name: &str) -> bool {
    let mut parts = Path::new(name).components();
    name.len() < 200 && parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
