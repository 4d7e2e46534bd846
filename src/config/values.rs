//! Values that read the same from a flag and from `harness.toml`.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use chrono::{NaiveDateTime, Timelike};
use encoding_rs::Encoding;
use serde::Deserialize;

use super::{BuildOptions, ProblemId};
use crate::engines::{self, Engine};
use crate::model::Shard;
use crate::text::units;

/// A string or a number in the file, on its way to the flag's parser.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text in quotes, or a number")]
enum Scalar {
    Text(String),
    Number(f64),
}

macro_rules! value {
    ($(#[$doc:meta])* $name:ident($inner:ty) = $parse:expr) => {
        $(#[$doc])*
        #[derive(Clone, Deserialize)]
        #[serde(try_from = "Scalar")]
        pub struct $name(pub $inner);

        impl FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                $parse(text).map(Self)
            }
        }

        impl TryFrom<Scalar> for $name {
            type Error = String;

            fn try_from(scalar: Scalar) -> Result<Self, String> {
                match scalar {
                    Scalar::Text(text) => text.parse(),
                    Scalar::Number(number) => number.to_string().parse(),
                }
            }
        }
    };
}

value!(Time(Duration) = units::parse_time);
value!(
    /// A time that may be nothing.
    Extra(Duration) = |text: &str| match text.trim_end_matches(['m', 's', ' ']) {
        "0" => Ok(Duration::ZERO),
        _ => units::parse_time(text),
    }
);
value!(
    ExtraSize(u64) = |text: &str| if text == "0" {
        Ok(0)
    } else {
        units::parse_size(text)
    }
);
value!(Size(u64) = units::parse_size);
value!(EngineName(&'static Engine) = engines::find);
value!(
    Tolerance(f64) = |text| number(
        text,
        0.0..=f64::MAX,
        "a number that is 0 or more, such as 1e-6"
    )
);
value!(
    Factor(f64) = |text| number(
        text,
        0.001..=1e6,
        "a number from 0.001 to 1000000, such as 2 or 1.5"
    )
);
value!(Jobs(usize) = |text| number(text, 1..=1024, "a whole number from 1 to 1024"));
value!(Words(Vec<String>) = split);
value!(Part(Shard) = shard);
value!(Penalty(Deduction) = deduction);
value!(FunctionName(String) = function_name);
value!(ProblemName(Option<ProblemId>) = ProblemId::parse);
value!(Glob(globset::GlobMatcher) = glob);
value!(EncodingName(&'static Encoding) = encoding);
value!(
    /// A name in the scratch folder.
    FileName(String) = file_name
);
value!(
    /// What stands before and after `{name}` in a case file's path.
    Pattern((String, String)) = pattern
);

value!(InputFile(InputSource) = input_source);

/// A deadline, on the clock of the course site's download.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Due(pub NaiveDateTime);

impl TryFrom<toml::Value> for Due {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let text = match value {
            toml::Value::String(text) => text,
            other => other.to_string(),
        };
        let text = text.trim().replace('T', " ");
        let read = |format| NaiveDateTime::parse_from_str(&text, format).ok();
        // All of the minute 23:59 is on time.
        let minute = read("%Y-%m-%d %H:%M").and_then(|time| time.with_second(59));
        let time = minute.or_else(|| read("%Y-%m-%d %H:%M:%S"));
        time.map(Self)
            .ok_or("expected a date and a time with no zone, such as \"2026-09-14 23:59\"")
    }
}

/// Where a solver gets its input.
#[derive(Clone, PartialEq)]
pub enum InputSource {
    Stdin,
    /// On stdin, and under any name that the solver opens it by.
    Auto,
    /// In this file, and not on stdin.
    File(String),
}

impl InputFile {
    /// For a package, whose input is stdin unless it names a file.
    pub fn or_stdin(name: Option<FileName>) -> Self {
        Self(name.map_or(InputSource::Stdin, |name| InputSource::File(name.0)))
    }
}

impl InputSource {
    pub fn file(&self) -> Option<&String> {
        match self {
            Self::File(name) => Some(name),
            Self::Stdin | Self::Auto => None,
        }
    }
}

/// What each day of lateness costs.
#[derive(Clone, Copy, PartialEq, serde::Serialize, Deserialize)]
pub enum Deduction {
    Points(f64),
    /// Of the maximum.
    Percent(f64),
}

fn deduction(text: &str) -> Result<Deduction, String> {
    let wanted = "a share of the maximum or points, such as 10% or 2";
    match text.trim().strip_suffix('%') {
        Some(percent) => number(percent, 0.0..=100.0, wanted).map(Deduction::Percent),
        None => number(text, 0.0..=1e6, wanted).map(Deduction::Points),
    }
}

/// For the inputs, and for the answers if there are any.
pub type Patterns = (Pattern, Option<Pattern>);

fn number<T: FromStr + PartialOrd>(
    text: &str,
    range: std::ops::RangeInclusive<T>,
    wanted: &str,
) -> Result<T, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number| range.contains(number))
        .ok_or_else(|| format!("write {wanted}"))
}

fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    let shard = numbers.map(|(index, count)| Shard { index, count });
    shard
        .filter(|shard| (1..=shard.count).contains(&shard.index))
        .ok_or("write K/N with K from 1 to N, such as 2/3".into())
}

fn split(text: &str) -> Result<Vec<String>, String> {
    crate::text::split_words(text)
        .ok_or_else(|| "a quotation mark is not closed; add the closing one".into())
}

fn glob(text: &str) -> Result<globset::GlobMatcher, String> {
    let glob =
        globset::Glob::new(&crate::text::nfc(text)).map_err(|error| error.kind().to_string())?;
    Ok(glob.compile_matcher())
}

fn encoding(text: &str) -> Result<&'static Encoding, String> {
    let name = text.to_ascii_lowercase();
    // The Encoding Standard lacks Windows's names for these four.
    let label = match name.as_str() {
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" | "ms949" => "euc-kr",
        "cp950" => "big5",
        other => other,
    };
    match Encoding::for_label(label.as_bytes()) {
        Some(encoding) if encoding.is_ascii_compatible() => Ok(encoding),
        _ => Err("write an encoding such as cp949, gbk, big5, shift_jis or windows-1252; UTF-16 with a byte order mark needs no setting".into()),
    }
}

fn file_name(text: &str) -> Result<String, String> {
    if matches!(text, "" | "." | "..") || text.contains(['/', '\\', '\0']) {
        return Err("write a file name with no folder, such as input.txt".into());
    }
    Ok(text.into())
}

fn input_source(text: &str) -> Result<InputSource, String> {
    match text {
        "-" => Ok(InputSource::Stdin),
        "auto" => Ok(InputSource::Auto),
        name => file_name(name).map(InputSource::File),
    }
}

fn function_name(text: &str) -> Result<String, String> {
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    if !text.chars().all(is_part) || !text.starts_with(|first: char| !first.is_ascii_digit()) {
        return Err("write the function's name alone, such as solution".into());
    }
    Ok(text.into())
}

fn pattern(text: &str) -> Result<(String, String), String> {
    match crate::text::nfc(text)
        .replace('*', "{name}")
        .split("{name}")
        .collect::<Vec<_>>()[..]
    {
        [before, after] => Ok((before.into(), after.into())),
        _ => Err("write a path with {name} in it once, such as \"question-{name}.txt\"".into()),
    }
}

/// A program as the user named it: a path, a pattern or a command line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub struct Spec {
    pub text: String,
    /// The folder that its relative paths start from; empty for the current one.
    pub base: PathBuf,
    pub options: BuildOptions,
}

impl Spec {
    pub fn new(text: impl Into<String>, base: impl Into<PathBuf>) -> Self {
        Self {
            text: text.into(),
            base: base.into(),
            options: BuildOptions::default(),
        }
    }

    /// The files and folders that it names, as a path or as the words of a command.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut words = crate::text::split_words(&self.text).unwrap_or_default();
        words.push(self.text.clone());
        let paths = words.iter().map(|word| self.base.join(word));
        paths
            .flat_map(|path| crate::text::RealPath::real_path(&*path))
            .collect()
    }

    /// By its path from the current folder, if it lies there.
    pub fn of_file(path: &Path) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        Self::new(
            crate::text::slashed(path.strip_prefix(here).unwrap_or(path)),
            "",
        )
    }
}

impl From<String> for Spec {
    fn from(text: String) -> Self {
        Self::new(text, "")
    }
}

/// Reads a list, or one item that stands for a list of one.
pub fn one_or_many<'de, D: serde::Deserializer<'de>, T: FromStr<Err: ToString>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected text in quotes, or a list of them")]
    enum Items {
        One(String),
        Many(Vec<String>),
    }
    let items = match Items::deserialize(from)? {
        Items::One(item) => vec![item],
        Items::Many(items) => items,
    };
    items
        .iter()
        .map(|item| {
            item.parse()
                .map_err(|error: T::Err| serde::de::Error::custom(error.to_string()))
        })
        .collect()
}
