//! Finds keys that mean nothing where they stand, and suggests what was meant.

use std::ops::Range;

use serde::de::{self, DeserializeOwned, Visitor};
use toml::de::{DeTable, DeValue};

use super::language::LanguageOptions;
use super::options::Layout;
use super::{GroupOptions, RunOptions, SuiteOptions, WrongSolver};
use crate::text::show;

#[derive(Clone, Copy)]
pub enum Scope {
    Top,
    Suite,
    Group,
    Wrong,
    Language,
    Case,
}

impl Scope {
    pub fn keys(self) -> Vec<&'static str> {
        match self {
            Self::Top => [
                fields::<Layout>(),
                fields::<SuiteOptions>(),
                fields::<RunOptions>(),
            ]
            .concat(),
            Self::Suite => fields::<SuiteOptions>().into(),
            Self::Group => fields::<GroupOptions>().into(),
            Self::Case => fields::<super::InlineCase>().into(),
            Self::Wrong => fields::<WrongSolver>().into(),
            Self::Language => fields::<LanguageOptions>().into(),
        }
    }

    fn place(self) -> &'static str {
        match self {
            Self::Top => "at the top of the file, above every [table]",
            Self::Suite => "under [suite.NAME]",
            Self::Group => "under [suite.NAME.group.NAME]",
            Self::Case => "under [case.NAME]",
            Self::Wrong => "under [suite.NAME.wrong.NAME]",
            Self::Language => "under [language.NAME]",
        }
    }
}

pub fn check(table: &DeTable, scope: Scope) -> Result<(), (Range<usize>, String)> {
    let known = scope.keys();
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    for (key, value) in entries {
        let name: &str = key.get_ref();
        if !known.contains(&name) {
            return Err((key.span(), unknown(name, &known)));
        }
        let inner = match name {
            "suite" => Scope::Suite,
            "group" => Scope::Group,
            "wrong" => Scope::Wrong,
            "case" => Scope::Case,
            "language" => Scope::Language,
            "suites" if value.get_ref().is_table() => {
                return Err((
                    key.span(),
                    "a suite's table is [suite.NAME], with no s".into(),
                ));
            }
            _ => continue,
        };
        let needs_name = || {
            (
                key.span(),
                format!("this table needs a name; its keys go {}", inner.place()),
            )
        };
        let DeValue::Table(named) = value.get_ref() else {
            return Err(needs_name());
        };
        for table in named.values() {
            check(table.get_ref().as_table().ok_or_else(needs_name)?, inner)?;
        }
    }
    Ok(())
}

fn unknown(name: &str, known: &[&str]) -> String {
    let shown = show(name);
    let scopes = [
        Scope::Top,
        Scope::Suite,
        Scope::Group,
        Scope::Wrong,
        Scope::Language,
        Scope::Case,
    ];
    if let Some(home) = scopes
        .into_iter()
        .find(|scope| scope.keys().contains(&name))
    {
        return format!(
            "`{shown}` has no meaning here; move it {}",
            home.place().replacen("at", "to", 1)
        );
    }
    let plain = name.to_lowercase().replace("timeout", "time-limit");
    let likeness = known
        .iter()
        .map(|key| (strsim::jaro_winkler(&plain, key), key));
    match likeness.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((0.8.., key)) => format!("unknown key `{shown}`; did you mean `{key}`?"),
        _ => format!(
            "unknown key `{shown}`; the keys here are {}",
            known.join(", ")
        ),
    }
}

/// The keys of a struct, as serde knows them, so that no second list can fall behind.
fn fields<T: DeserializeOwned>() -> &'static [&'static str] {
    struct Spy<'a>(&'a mut &'static [&'static str]);

    impl<'de> de::Deserializer<'de> for Spy<'_> {
        type Error = de::value::Error;

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
            Err(de::Error::custom("only the keys are wanted"))
        }

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &'static str,
            fields: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            *self.0 = fields;
            self.deserialize_any(visitor)
        }

        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    let mut fields: &[&str] = &[];
    _ = T::deserialize(Spy(&mut fields));
    fields
}
