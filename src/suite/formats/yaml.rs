//! Reads a package's YAML files.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::text::{read_text, show_path};

/// Gives nothing for an empty file.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    read_with(path, read_text)
}

pub fn read_with<T: DeserializeOwned>(
    path: &Path,
    text: impl Fn(&Path) -> std::io::Result<String>,
) -> Result<Option<T>> {
    let parse = || {
        if path.metadata()?.len() > 1 << 20 {
            bail!("it is over 1 MiB");
        }
        serde_saphyr::from_str(&text(path)?)
            .map_err(|error| anyhow::anyhow!("{}", error.without_snippet()))
    };
    parse().with_context(|| format!("can't read {}", show_path(path)))
}

/// A failed copy leaves such a file, which has no key to be known by.
pub fn is_empty(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() == 0)
}

pub fn empty_warning(path: &Path) -> String {
    let shown = show_path(path);
    format!("{shown} is empty, so every setting is a default; restore it")
}

/// Whether a line of the file starts with one of `keys`, which tells a format from its namesakes.
pub fn has_key(path: &Path, keys: &[&str]) -> bool {
    let is_key = |line: &str| {
        let mut words = line
            .split([':', '=', ' ', '\t', '"', '\'', '{', ','])
            .filter(|word| !word.is_empty());
        words.next().is_some_and(|first| keys.contains(&first))
    };
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.len() < 1 << 20)
        && read_text(path).is_ok_and(|text| text.lines().any(is_key))
}

/// How ICPC's legacy format can give a validator's flags. A package that we read has one output validator.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct NamedFlags {
    #[serde(rename = "name")]
    _name: de::IgnoredAny,
    flags: WordList,
}

/// A list as it stands, a string split at white space, or the words of [`NamedFlags`].
#[derive(Clone, Default)]
pub struct WordList(pub Vec<String>);

impl<'de> Deserialize<'de> for WordList {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self::default())
    }
}

/// An untagged enum would turn the word `1e-6` into a number, and back into other text.
impl<'de> Visitor<'de> for WordList {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("words, or a list of them")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(word) = items.next_element()? {
            self.0.push(word);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        NamedFlags::deserialize(MapAccessDeserializer::new(map)).map(|named| named.flags)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        Ok(Self(text.split_whitespace().map(String::from).collect()))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self, E> {
        Ok(self)
    }
}
