//! A program of several files, named by any one of them. A learner's folder holds many programs, so a
//! neighbour is taken only for something that is missing, and only if it alone has that.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::compile::CompileError;
use super::entry::marked_entry_points;
use super::plan::BuildPlan;
use super::planner::Planner;
use super::secrets::entries;
use super::sources::Sources;
use crate::config::Languages;
use crate::text::tokens::{self, Kind};
use crate::text::{natural, read_text, show_path};

const MOST_NEIGHBOURS: usize = 3000;

fn sources_in(folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    let is_source = |path: &PathBuf| {
        let is_hidden = path
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        languages.of(path).is_some()
            && !is_hidden
            && path
                .metadata()
                .is_ok_and(|file| file.is_file() && file.len() < 4 << 20)
    };
    let mut paths: Vec<_> = entries(folder)
        .map(|entry| entry.path())
        .filter(is_source)
        .take(MOST_NEIGHBOURS)
        .collect();
    paths.sort_by(|a, b| natural(&a.to_string_lossy(), &b.to_string_lossy()));
    paths
}

/// The files directly in `folder` that a program starts in. If none does, all its sources.
pub fn programs_in(folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    let paths = sources_in(folder, languages);
    super::entry_points(&paths, languages)
        .into_iter()
        .cloned()
        .collect()
}

/// A neighbour's words and signs, each between spaces.
struct Code {
    path: PathBuf,
    text: String,
}

impl Code {
    fn read(path: &Path, sources: &Sources) -> Self {
        let code = read_text(path).unwrap_or_default();
        let tokens = tokens::of(&code, crate::language::of(&sources.language).comments());
        let is_kept = |token: &&tokens::Token| token.kind != Kind::Text || token.text.len() < 100;
        let text: String = tokens
            .iter()
            .filter(is_kept)
            .flat_map(|token| [" ", token.text])
            .collect();
        Self {
            path: path.into(),
            text: text + " ",
        }
    }

    fn defines(&self, name: &str) -> bool {
        let name = regex::escape(name);
        let forms = format!(
            r" (class|interface|enum|record|object|type|func|fun|var|val|const) {name} | {name} \( [^;{{}}()]*\) (const |noexcept |: [^;{{}}]*)?\{{|(^|[;}}>] )(\w+ )+(\* )*{name} (\[[^;]*\] )?[=;]"
        );
        let is_definition = |found: regex::Match| !found.as_str().contains("extern ");
        self.text.contains(&name)
            && Regex::new(&forms).is_ok_and(|forms| forms.find_iter(&self.text).any(is_definition))
    }

    /// Whether it imports, includes or calls the file `part`.
    fn uses(&self, part: &Self, is_script: bool) -> bool {
        static FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?:\w|[*&>]) (\w+) \( [^;{}()]*\) [^;{}()]*\{").expect("a valid pattern")
        });
        let stem = regex::escape(&part.path.file_stem().unwrap_or_default().to_string_lossy());
        if is_script {
            let import = format!(r#" (import|from) (\w+ , )*{stem} |["']\./{stem}(\.\w+)?["']"#);
            return Regex::new(&import).is_ok_and(|import| import.is_match(&self.text));
        }
        let by_name = format!(r#"(mod|new) {stem} |["/]{stem}\.\w+"| {stem} \. "#);
        let is_called =
            |name: &str| self.text.contains(&format!(" {name} ( ")) && !self.defines(name);
        let mut functions = FUNCTION.captures_iter(&part.text).take(50);
        Regex::new(&by_name).is_ok_and(|by_name| by_name.is_match(&self.text))
            || functions.any(|found| {
                !["if", "for", "while", "switch"].contains(&&found[1]) && is_called(&found[1])
            })
    }
}

impl Planner {
    /// The other sources in its language that lie beside `sources`: those that start a program, and the rest.
    fn neighbours(&self, sources: &Sources) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let folder = sources.files[0].path.parent().unwrap_or(Path::new("/"));
        let mut all = sources_in(folder, &self.languages);
        all.retain(|path| {
            self.languages
                .of(path)
                .is_some_and(|language| language.name == sources.language.name)
                && !self.secrets.guarded.contains(path)
        });
        let starts: Vec<_> = marked_entry_points(&all, &self.languages)
            .into_iter()
            .cloned()
            .collect();
        let others = all
            .into_iter()
            .filter(|path| sources.own().all(|file| file.path != *path));
        others.partition(|path| starts.contains(path))
    }

    fn replan(&self, plan: &BuildPlan, files: &[PathBuf]) -> Result<BuildPlan> {
        let sources = Sources::of(files, None, &self.languages, self.may_read(&plan.path))?;
        let sources = sources.with(&plan.named.clone().unwrap_or_default())?;
        Ok(BuildPlan {
            name: plan.name.clone(),
            args: plan.args.clone(),
            written_args: plan.written_args.clone(),
            named: plan.named.clone(),
            ..self.of_sources(sources, plan.path.clone(), &plan.allowed)?
        })
    }

    /// For a source that no program starts in: the program that uses it.
    pub(super) fn with_driver(&self, plan: &BuildPlan) -> Result<Option<BuildPlan>> {
        let is_open = plan
            .named
            .as_ref()
            .is_some_and(|options| options.function.is_none());
        let Some(sources) = plan.sources().filter(|_| is_open) else {
            return Ok(None);
        };
        let (named, is_script) = (&sources.files[0], sources.language.is_interpreted());
        let mentions = |word: &&str| memchr::memmem::find(&named.bytes, word.as_bytes()).is_some();
        let is_program = match is_script {
            true => [
                "input", "stdin", "open(", "argv", "readFile", "readline", "__main__",
            ]
            .iter()
            .any(mentions),
            false => sources.has_entry(),
        };
        if is_program {
            return Ok(None);
        }
        let part = Code::read(&named.path, sources);
        let mut drivers = self.neighbours(sources).0;
        let is_main = |path: &PathBuf| {
            path.file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case("main"))
        };
        // Any script can be run, so only a `main` beside it shows that this one is not meant to be.
        drivers.retain(|path| {
            (!is_script || is_main(path)) && Code::read(path, sources).uses(&part, is_script)
        });
        if drivers.iter().any(is_main) {
            drivers.retain(is_main);
        }
        match &drivers[..] {
            [driver] => self
                .replan(plan, &[driver.clone(), named.path.clone()])
                .map(Some),
            _ => Ok(None),
        }
    }

    /// With the neighbours that define what `error` says is missing. Where several do, it is told so.
    pub(super) fn with_missing(
        &self,
        plan: &BuildPlan,
        error: &mut CompileError,
    ) -> Result<Option<BuildPlan>> {
        static MISSING: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?:undefined reference to [`‘]|^ +"_?|symbol: +(?:class|variable) |undefined: |[Uu]nresolved reference:? '?)(?:\w+::)*(\w+)"#)
                .expect("a valid pattern")
        });
        let Some(sources) = plan.sources().filter(|_| plan.named.is_some()) else {
            return Ok(None);
        };
        let names = error
            .log
            .lines
            .iter()
            .filter_map(|line| MISSING.captures(line));
        let names: Vec<_> = names.map(|found| found[1].to_string()).collect();
        if names.is_empty() {
            return Ok(None);
        }
        let helpers = self.neighbours(sources).1;
        let helpers: Vec<_> = helpers
            .iter()
            .map(|path| Code::read(path, sources))
            .collect();
        let listed = sources.own().filter(|file| file.listed);
        let mut files: Vec<_> = listed.map(|file| file.path.clone()).collect();
        let (before, mut rivals) = (files.len(), None);
        for name in names {
            match helpers
                .iter()
                .filter(|code| code.defines(&name))
                .collect::<Vec<_>>()[..]
            {
                [only] if !files.contains(&only.path) => files.push(only.path.clone()),
                [one, other, ..] => rivals = Some((name, &one.path, &other.path)),
                _ => {}
            }
        }
        if files.len() > before {
            return self.replan(plan, &files).map(Some);
        }
        if let Some((name, one, other)) = rivals {
            let (one, other) = (show_path(one), show_path(other));
            error.message +=
                &format!("; {one} and {other} both have {name}, so name the one to judge");
        }
        Ok(None)
    }
}
