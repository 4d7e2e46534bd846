//! A language as one judge has it: a dialect, and that judge's allowances.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::values::Words;
use super::{BuildOptions, Language, Languages};
use crate::text::show;
use crate::text::units::MIB;

impl Languages {
    pub fn check_dialect(&self, name: &str) -> Result<()> {
        let known: Vec<_> = self
            .0
            .iter()
            .flat_map(|language| language.dialects.keys())
            .cloned()
            .collect();
        if !known.iter().any(|known| known == name) {
            bail!(
                "there is no dialect {}; choose one of {}",
                show(name),
                known.join(", ")
            );
        }
        Ok(())
    }
}

impl Language {
    pub fn with(self: &Arc<Self>, options: &BuildOptions) -> Arc<Self> {
        let mut language = Self::clone(self);
        let dialect = options
            .dialects
            .iter()
            .find_map(|name| self.dialects.get_key_value(name));
        if self.is_like_c() && !self.compile.is_empty() {
            language
                .compile
                .extend(options.defines.iter().map(|name| format!("-D{name}")));
        }
        let names = dialect
            .map(|(name, _)| name)
            .into_iter()
            .chain([&self.name]);
        let mut allowances =
            names.flat_map(|name| options.allowances.iter().find(|one| one.name == name));
        // The user's own allowance stands.
        if let Some(allowance) = allowances.next()
            && (
                self.time_multiplier,
                self.extra_time,
                self.memory_multiplier,
            ) == (1.0, Duration::ZERO, 1.0)
        {
            language.time_multiplier = allowance.time.0.into();
            language.extra_time = Duration::from_secs(allowance.time.1.into());
            language.memory_multiplier = allowance.memory.0.into();
            language.extra_memory = self.extra_memory.max(u64::from(allowance.memory.1) * MIB);
        }
        let mut older = None;
        // The command's own standard falls back too, since many a Windows machine has an old MinGW.
        let is_own = |words: &&Words| {
            words
                .0
                .first()
                .is_some_and(|word| word.starts_with("-std=") && self.compile.contains(word))
        };
        let words = dialect
            .map(|(_, words)| words)
            .or_else(|| self.dialects.values().find(is_own));
        for word in words.iter().flat_map(|words| words.0.iter().rev()) {
            older = Some(Arc::new(Self {
                older,
                ..language.using(word)
            }));
        }
        older.unwrap_or_else(|| Arc::new(language))
    }

    pub fn is_like_c(&self) -> bool {
        self.headers.iter().any(|ending| ending == "h")
    }

    /// An option takes the place of its namesake, and any other word that of the tool.
    fn using(&self, word: &str) -> Self {
        let mut language = self.clone();
        if word.starts_with('-') {
            let name = word.split_inclusive('=').next().unwrap_or(word);
            match language
                .compile
                .iter_mut()
                .find(|own| own.starts_with(name))
            {
                Some(own) => *own = word.into(),
                None => language.compile.push(word.into()),
            }
            return language;
        }
        let tool = self.compile.first().unwrap_or(&self.run[0]);
        for command in [&mut language.compile, &mut language.run] {
            command
                .iter_mut()
                .take(1)
                .filter(|first| *first == tool)
                .for_each(|first| *first = word.into());
        }
        language.install = format!("install {word}");
        language
    }
}
