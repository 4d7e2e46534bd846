//! Reads a file's path as an input or an answer, in any of the known layouts.

use crate::config::{Pattern, Patterns};

const INPUT_FOLDERS: &[&str] = &["in", "input", "inputs"];
const ANSWER_FOLDERS: &[&str] = &[
    "out", "output", "outputs", "ans", "answer", "answers", "expected",
];
const INPUT_ENDINGS: &[&str] = &[".in", ".inp", ".input"];
const ANSWER_ENDINGS: &[&str] = &[".out", ".ans", ".sol", ".ok", ".output", ".expected"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Input,
    Answer,
}

/// How surely the name marks a case file, should it find no partner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sureness {
    /// `01`, `lib.a`: nothing without its partner.
    Guess,
    /// `input.txt`: as often a leftover from debugging.
    Likely,
    Sure,
}

#[derive(Debug, PartialEq)]
pub struct ParsedName {
    pub role: Role,
    /// The same for an input and its answer.
    pub key: String,
    /// The case's path in its suite, if this is an input.
    pub id: String,
    pub sureness: Sureness,
}

pub fn folder_role(name: &str) -> Option<Role> {
    let among = |names: &[&str]| names.iter().any(|known| name.eq_ignore_ascii_case(known));
    among(INPUT_FOLDERS)
        .then_some(Role::Input)
        .or(among(ANSWER_FOLDERS).then_some(Role::Answer))
}

/// `path` is relative to the suite, with `/`.
pub fn read(path: &str) -> Option<ParsedName> {
    let (mut folder, mut by_folder) = (String::new(), None);
    let mut parts = path.split('/');
    let name = parts.next_back()?;
    for part in parts {
        match folder_role(part) {
            Some(role) => by_folder = Some(role),
            None => folder.extend([part, "/"]),
        }
    }
    let stem = without(name, ".txt").unwrap_or(name);
    let plain = stem.len() < name.len() || !name.contains('.');
    let parsed = |role, key: &str, id: &str, sureness| {
        let sureness = if by_folder.is_some() {
            Sureness::Sure
        } else {
            sureness
        };
        Some(ParsedName {
            role,
            key: format!("{folder}{key}"),
            id: format!("{folder}{id}"),
            sureness,
        })
    };
    for (role, endings) in [(Role::Input, INPUT_ENDINGS), (Role::Answer, ANSWER_ENDINGS)] {
        if let Some(stem) = endings.iter().find_map(|ending| without(stem, ending)) {
            return parsed(role, stem, stem, Sureness::Sure);
        }
    }
    if let Some((role, id)) = by_infix(stem) {
        return parsed(role, &id, &id, Sureness::Sure);
    }
    // The folder knows better than a word in the name: `output/input1.txt` is an answer.
    if plain && let Some((role, key)) = by_word(stem) {
        return parsed(by_folder.unwrap_or(role), &key, stem, Sureness::Likely);
    }
    let data = without(name, ".dat")
        .or(plain.then_some(stem))
        .filter(|stem| !stem.eq_ignore_ascii_case("readme"));
    match (by_folder, data) {
        (Some(role), Some(stem)) => parsed(role, stem, stem, Sureness::Sure),
        (None, _) if !name.contains('.') => parsed(Role::Input, name, name, Sureness::Guess),
        (None, _) => {
            without(name, ".a").and_then(|stem| parsed(Role::Answer, stem, stem, Sureness::Guess))
        }
        _ => None,
    }
}

/// `x.files/` and `x.expect/`.
pub fn is_case_folder(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|ending| {
        ending.eq_ignore_ascii_case("files") || ending.eq_ignore_ascii_case("expect")
    })
}

pub fn fits_patterns(path: &str, patterns: &Patterns) -> bool {
    read_by_pattern(path, patterns).is_some()
}

pub fn looks_like_case(path: &str) -> bool {
    read(path).is_some_and(|parsed| parsed.sureness > Sureness::Guess)
}

pub fn is_input_name(name: &str) -> bool {
    let is_input =
        |parsed: ParsedName| parsed.role == Role::Input && parsed.sureness > Sureness::Guess;
    name == "inp.txt" || read(name).is_some_and(is_input)
}

/// The path of the answer that would pair with the input at `path`.
pub fn answer_for(path: &str) -> Option<String> {
    let turned = |word: &str| match word.to_ascii_lowercase().as_str() {
        "in" | "inp" => Some("out"),
        "input" => Some("output"),
        "inputs" => Some("outputs"),
        _ => None,
    };
    let (folders, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let folders: String = folders
        .split_terminator('/')
        .flat_map(|folder| [turned(folder).unwrap_or(folder), "/"])
        .collect();
    let is_start = |&at: &usize| !name[..at].ends_with(|letter: char| letter.is_ascii_alphabetic());
    let swaps = name
        .char_indices()
        .map(|(at, _)| at)
        .filter(is_start)
        .rev()
        .filter_map(|at| {
            let end = name[at..]
                .find(|letter: char| !letter.is_ascii_alphabetic())
                .map_or(name.len(), |len| at + len);
            Some(format!(
                "{}{}{}",
                &name[..at],
                turned(&name[at..end])?,
                &name[end..]
            ))
        });
    let key = read(path)?.key;
    let candidates = swaps
        .chain([name.into(), format!("{name}.a")])
        .map(|name| format!("{folders}{name}"));
    candidates.into_iter().find(|answer| {
        read(answer).is_some_and(|answer| answer.role == Role::Answer && answer.key == key)
    })
}

fn without<'a>(name: &'a str, ending: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
    (end.eq_ignore_ascii_case(ending) && !stem.is_empty()).then_some(stem)
}

/// `task.in.1a`. The last part starts with a digit, unlike that of `1.in.bak`.
fn by_infix(name: &str) -> Option<(Role, String)> {
    let (front, number) = name
        .rsplit_once('.')
        .filter(|(_, last)| last.starts_with(|c: char| c.is_ascii_digit()))?;
    let (role, task) = without(front, ".in")
        .map(|task| (Role::Input, task))
        .or(without(front, ".out").map(|task| (Role::Answer, task)))?;
    Some((role, format!("{task}.{number}")))
}

/// `input00`, `sample_output`, `x_in`. The key has a `/` in the word's place, which no name can hold.
fn by_word(stem: &str) -> Option<(Role, String)> {
    let words: Vec<_> = stem
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic())
        .collect();
    let mut end = stem.len();
    let mut last_word = true;
    for word in words.iter().rev() {
        let start = end - word.len();
        // A short word counts only as the last one: `notes_in_korean` is no input.
        if let Some(role) = folder_role(&stem[start..end])
            && (last_word || word.len() > 3)
        {
            return Some((role, format!("{}/{}", &stem[..start], &stem[end..])));
        }
        last_word &= !word[0].is_ascii_alphabetic();
        end = start;
    }
    None
}

/// A pattern may match in any folder of the suite, so that groups work with it.
pub fn read_by_pattern(path: &str, (input, answer): &Patterns) -> Option<ParsedName> {
    let attempt = |role, Pattern((before, after)): &Pattern| {
        let mut starts = [0]
            .into_iter()
            .chain(path.match_indices('/').map(|(at, _)| at + 1));
        let id = starts.find_map(|start| {
            let name = path[start..]
                .strip_prefix(before.as_str())?
                .strip_suffix(after.as_str())?;
            (!name.is_empty()).then(|| format!("{}{name}", &path[..start]))
        })?;
        Some((
            before.len() + after.len(),
            ParsedName {
                role,
                key: id.clone(),
                id,
                sureness: Sureness::Sure,
            },
        ))
    };
    // Where both match, as `{name}.txt` and `{name}-a.txt` do, the longer pattern is meant.
    let both = [
        attempt(Role::Input, input),
        answer
            .as_ref()
            .and_then(|answer| attempt(Role::Answer, answer)),
    ];
    both.into_iter()
        .flatten()
        .max_by_key(|(len, _)| *len)
        .map(|(_, parsed)| parsed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_each_layout_a_name_pairs_with_its_own_answer_only() {
        let layouts = [
            ("#.in", "#.ANS"),
            ("#.IN.txt", "#.out.txt"),
            ("#_in.txt", "#_out.txt"),
            ("g/in/#.txt", "g/out/#.txt"),
            ("input/input#.txt", "output/output#.txt"),
            ("#_input.txt", "#_output.txt"),
            ("#", "#.a"),
            ("task.in.#", "task.out.#"),
        ];
        let layouts = proptest::sample::select(layouts.to_vec());
        proptest::proptest!(crate::testing::seeded(2000), |((input, answer) in layouts, name in r"[0-9]{1,3}(|b|-2|가| \(1\))")| {
            let of = |layout: &str, name: &str| read(&layout.replace('#', name)).unwrap();
            let (ours, theirs) = (of(input, &name), of(answer, &name));
            assert_eq!((ours.role, theirs.role, &ours.key), (Role::Input, Role::Answer, &theirs.key));
            assert_eq!(read(&answer_for(&input.replace('#', &name)).unwrap()).unwrap().key, theirs.key);
            assert_ne!(ours.key, of(answer, &format!("9{name}")).key);
        });
    }

    #[test]
    fn other_files_are_not_cases() {
        for name in [
            "main.cpp",
            "notes_in_korean.txt",
            "1.in.bak",
            "in/README.md",
            "out/Main.class",
            "main.txt",
            "input.py",
        ] {
            assert_eq!(read(name), None, "{name}");
        }
    }
}
