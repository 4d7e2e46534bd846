//! A problem of the testcase.ac repository: `testcase/TYPE/ID/`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use super::format::{Draft, DraftCase, Format, Request};
use super::programs::{self, extension, name, stem};
use super::yaml;
use crate::config::{
    Allowance, BuildOptions, Equality, Matching, PackageOptions, Patterns, Size, Spec, Time,
};
use crate::model::Verdict;
use crate::suite::Generation;
use crate::suite::case::Content;
use crate::suite::jury::{Claim, Solution};

const KEYS: &[&str] = &[
    "timeLimitMs",
    "memoryLimitMb",
    "externalLink",
    "isSpecialJudge",
    "outputOnly",
];
const ROLES: &[&str] = &["correct", "generator", "singlegen", "validator"];

#[rustfmt::skip]
const BAEKJOON: &[Allowance] = &[
    Allowance { name: "pypy3", time: (3, 2), memory: (2, 128) },
    Allowance { name: "python", time: (3, 2), memory: (2, 32) },
    Allowance { name: "java", time: (2, 1), memory: (2, 16) },
    Allowance { name: "kotlin", time: (2, 1), memory: (2, 16) },
    Allowance { name: "javascript", time: (3, 2), memory: (2, 0) },
    Allowance { name: "go", time: (1, 2), memory: (1, 512) },
    Allowance { name: "rust", time: (1, 0), memory: (1, 16) },
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ProblemMetadata {
    time_limit_ms: Option<u32>,
    memory_limit_mb: Option<Size>,
    is_special_judge: bool,
    output_only: bool,
    codes: BTreeMap<String, String>,
}

pub struct TestcaseAc;

pub fn baekjoon_options() -> BuildOptions {
    BuildOptions {
        dialects: vec!["cpp23".into(), "c11".into()],
        defines: &["BOJ"],
        allowances: BAEKJOON,
        ..BuildOptions::default()
    }
}

/// The `testcase/TYPE` that `folder` lies in.
fn site_of(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .skip(1)
        .find(|above| above.parent().is_some_and(|top| top.ends_with("testcase")))
}

impl Format for TestcaseAc {
    fn data_folder(&self, folder: &Path) -> Option<PathBuf> {
        let has_role =
            |path: &PathBuf| ROLES.iter().any(|role| name(path).starts_with(role)) && is_code(path);
        let is_problem = yaml::has_key(&folder.join("metadata.yaml"), KEYS)
            || site_of(folder).is_some() && programs::entries(folder).iter().any(has_role);
        is_problem.then(|| folder.into())
    }

    fn read(&self, request: &Request) -> Result<Draft> {
        let (folder, path) = (request.folder, request.folder.join("metadata.yaml"));
        let metadata = if path.exists() {
            yaml::read(&path)?
        } else {
            None
        };
        let mut files = programs::entries(folder);
        files.sort();
        let problem = ProblemFolder {
            folder,
            files,
            metadata: metadata.unwrap_or_default(),
        };
        let mut draft = problem.settings();
        if yaml::is_empty(&path) {
            draft.warnings.push(yaml::empty_warning(&path));
        }
        draft.cases = problem.cases(&draft.jury.generators, request.seeds);
        if draft.jury.reference.is_none() && request.options.against.is_none() {
            draft.warnings.push(format!(
                "{} has no `correct` program, so only the cases with answers are judged",
                crate::text::show_path(folder)
            ));
            draft.cases.retain(|case| {
                case.data
                    .as_ref()
                    .is_ok_and(|data| data.answer().is_some_and(|answer| answer.path().is_some()))
            });
        }
        draft.descriptions.push(path);
        Ok(draft)
    }

    fn answer_path(&self, _: &Path, input: &Path, _: Option<&Patterns>) -> Option<PathBuf> {
        answer_of(input)
    }
}

fn is_code(path: &Path) -> bool {
    ["cpp", "c", "py", "java", "js", "go", "kt", "rs", "cs"].contains(&extension(path))
}

fn answer_of(input: &Path) -> Option<PathBuf> {
    let name = name(input);
    name.contains(".in")
        .then(|| input.with_file_name(name.replacen(".in", ".out", 1)))
}

struct ProblemFolder<'a> {
    folder: &'a Path,
    /// In the order of their names' bytes, which picks the reference.
    files: Vec<PathBuf>,
    metadata: ProblemMetadata,
}

impl ProblemFolder<'_> {
    fn build_options(&self) -> BuildOptions {
        let site = site_of(self.folder);
        let is_baekjoon = site.is_none_or(|site| site.ends_with("boj"));
        BuildOptions {
            allowances: if is_baekjoon { BAEKJOON } else { &[] },
            ..baekjoon_options()
        }
    }

    fn programs(&self, role: &str) -> Vec<Spec> {
        let testlibs = self
            .folder
            .ancestors()
            .map(|above| above.join("third_party/testlib/testlib.h"));
        let testlib = [self.folder.join("testlib.h")]
            .into_iter()
            .chain(testlibs)
            .find(|path| path.is_file());
        let program = |path: &PathBuf| {
            let mut options = BuildOptions {
                testlib: testlib.clone(),
                ..self.build_options()
            };
            // These programs have time enough without PyPy, which few have installed.
            let tag = self
                .metadata
                .codes
                .get(&name(path))
                .filter(|tag| *tag != "pypy3" || which::which(tag).is_ok());
            options.dialects.splice(0..0, tag.cloned());
            Spec {
                options,
                ..programs::at(self.folder, path)
            }
        };
        let has_role = |path: &&PathBuf| name(path).starts_with(role) && is_code(path);
        self.files.iter().filter(has_role).map(program).collect()
    }

    fn settings(&self) -> Draft {
        let (mut draft, metadata) = (Draft::default(), &self.metadata);
        let (options, jury) = (&mut draft.options, &mut draft.jury);
        let time = metadata.time_limit_ms.filter(|&ms| ms > 0);
        options.time_limit = time.map(|ms| Time(Duration::from_millis(ms.into())));
        options.memory_limit.clone_from(&metadata.memory_limit_mb);
        options.checker = self.programs("checker.cpp").pop();
        // The jury's programs run under this, and a reference may need all of a long limit.
        options.checker_time_limit = Some(Time(Duration::from_millis(
            3 * u64::from(time.unwrap_or(0)) + 10_000,
        )));
        options.package = Some(PackageOptions {
            matching: Some(Matching::Whole(Equality::Unwrapped)),
            trim_for_checker: true,
            doubt: metadata
                .is_special_judge
                .then(|| "the problem has several right answers".into()),
            build_options: self.build_options(),
            ..PackageOptions::default()
        });
        let correct = self.programs("correct");
        // C# is the one language of theirs that we lack.
        jury.reference = correct
            .iter()
            .find(|program| !program.text.ends_with(".cs"))
            .or(correct.first())
            .cloned();
        jury.generators = self
            .programs("generator")
            .into_iter()
            .map(|program| Generation::new(program, Vec::new()))
            .collect();
        (jury.validators, jury.valid_code) = (self.programs("validator.cpp"), Some(0));
        for (programs, claim) in [
            (correct, Claim::only(&[Verdict::Ac])),
            (self.programs("rejected"), Claim::some(Claim::FAILURES)),
        ] {
            let solution = |program: Spec| Solution {
                name: program.text.clone(),
                program,
                claims: vec![claim.clone()],
            };
            jury.solutions.extend(programs.into_iter().map(solution));
        }
        draft
            .notes
            .push("these are testcase.ac's cases, not the official ones".into());
        draft
    }

    fn cases(&self, generators: &[Generation], seeds: &[u64]) -> Vec<DraftCase> {
        let answer = |path: Option<PathBuf>| {
            Some(
                path.filter(|path| path.is_file())
                    .map_or(Content::Solved, Content::File),
            )
        };
        let made = |id: String, generation: Generation, answer| {
            DraftCase::pair(
                id.clone(),
                self.folder.join(id),
                Content::Generated(generation.into()),
                answer,
            )
        };
        if self.metadata.output_only {
            return vec![DraftCase::pair(
                "no-input".into(),
                self.folder.join("no-input"),
                "".into(),
                answer(None),
            )];
        }
        let mut cases = Vec::new();
        for path in programs::entries(self.folder)
            .into_iter()
            .filter(|path| path.is_file() && !is_code(path))
        {
            let name = name(&path);
            if name.contains(".in") || name.starts_with("testcase") && !name.contains(".out") {
                let id = name.strip_suffix(".in").unwrap_or(&name).into();
                cases.push(DraftCase::pair(
                    id,
                    path.clone(),
                    Content::File(path.clone()),
                    answer(answer_of(&path)),
                ));
            }
        }
        for (nth, generator) in generators.iter().enumerate() {
            let name = self.id_of(&generator.program);
            let own = seeds.iter().skip(nth).step_by(generators.len());
            cases.extend(own.map(|&seed| {
                made(
                    format!("{name}/{seed}"),
                    generator.seeded(seed),
                    answer(None),
                )
            }));
        }
        for program in self.programs("singlegen") {
            let known = answer(Some(self.folder.join(format!("{}.out", program.text))));
            cases.push(made(
                self.id_of(&program),
                Generation::new(program, Vec::new()),
                known,
            ));
        }
        cases
    }

    fn id_of(&self, program: &Spec) -> String {
        let own = stem(program.text.as_ref());
        let namesakes = self
            .files
            .iter()
            .filter(|path| is_code(path) && stem(path) == own);
        if namesakes.count() > 1 {
            program.text.clone()
        } else {
            own
        }
    }
}
