//! A language as one judge has it: a dialect, and that judge's allowances.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::values::Words;
use super::{Allowance, BuildOptions, Language, Languages};
use crate::text::show;
use crate::text::units::MIB;

impl Languages {
    /// Fails unless some language has the dialect `name`.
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
    /// This language with the dialect, the macros and the allowance that `options` ask for.
    pub fn with(self: &Arc<Self>, options: &BuildOptions) -> Arc<Self> {
        let mut language = Self::clone(self);
        if self.is_like_c() && !self.compile.is_empty() {
            let defines = options.defines.iter().map(|name| format!("-D{name}"));
            language.compile.extend(defines);
        }

        let dialect = options
            .dialects
            .iter()
            .find_map(|name| self.dialects.get_key_value(name));
        let allowance_for = |name: &str| options.allowances.iter().find(|one| one.name == name);
        let allowance = dialect.and_then(|(name, _)| allowance_for(name));
        if let Some(allowance) = allowance.or_else(|| allowance_for(&self.name))
            && !self.has_own_allowance()
        {
            language.allow(allowance);
        }

        let Some(words) = dialect
            .map(|(_, words)| words)
            .or_else(|| self.own_dialect())
        else {
            return Arc::new(language);
        };
        // Each word falls back on the next, so the chain is built from its end.
        let mut chain = None;
        for word in words.0.iter().rev() {
            let mut link = language.using(word);
            link.older = chain;
            chain = Some(Arc::new(link));
        }
        chain.unwrap_or_else(|| Arc::new(language))
    }

    /// Whether the user gave it more time or memory. That stands against a judge's allowance.
    fn has_own_allowance(&self) -> bool {
        self.time_multiplier != 1.0 || !self.extra_time.is_zero() || self.memory_multiplier != 1.0
    }

    fn allow(&mut self, allowance: &Allowance) {
        let (time_multiplier, extra_seconds) = allowance.time;
        let (memory_multiplier, extra_mib) = allowance.memory;
        self.time_multiplier = time_multiplier.into();
        self.extra_time = Duration::from_secs(extra_seconds.into());
        self.memory_multiplier = memory_multiplier.into();
        self.extra_memory = self.extra_memory.max(u64::from(extra_mib) * MIB);
    }

    /// The dialect whose standard the compile command names. That falls back too, since many
    /// Windows machines have an old MinGW.
    fn own_dialect(&self) -> Option<&Words> {
        let is_own = |word: &String| word.starts_with("-std=") && self.compile.contains(word);
        self.dialects
            .values()
            .find(|words| words.0.first().is_some_and(is_own))
    }

    /// This language with one word of a dialect. An option replaces the option of the same name,
    /// and any other word replaces the tool.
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
            if command.first() == Some(tool) {
                command[0] = word.into();
            }
        }
        language.install = format!("install {word}");
        language
    }
}
