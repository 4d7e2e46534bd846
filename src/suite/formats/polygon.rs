//! A package of Codeforces' Polygon: `problem.xml`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use roxmltree::{Document, Node};

use super::format::{Draft, DraftCase, Format, OwnRules, Request};
use super::programs;
use crate::config::{
    FileName, InputFile, PackageOptions, Protocol, PythonVersion, Size, Spec, Time,
};
use crate::model::{Points, Scoring, Verdict};
use crate::suite::Generation;
use crate::suite::case::{Content, Secrecy};
use crate::suite::jury::{Claim, Solution};
use crate::text::{read_text, show, show_path};

const FILE: &str = "problem.xml";

pub struct Polygon;

impl Format for Polygon {
    fn data_folder(&self, folder: &Path) -> Option<PathBuf> {
        let (file, tests) = (folder.join(FILE), folder.join("tests"));
        let is_package =
            file.is_file() && read_text(&file).is_ok_and(|text| text.contains("<judging"));
        is_package.then(|| if tests.is_dir() { tests } else { file })
    }

    fn read(&self, request: &Request) -> Result<Draft> {
        let path = request.folder.join(FILE);
        let read = || {
            let text = read_text(&path)?;
            let document = Document::parse(&text)?;
            let package = PolygonPackage {
                folder: request.folder,
                root: document.root_element(),
                has_users_checker: request.options.checker.is_some(),
            };
            match package.unsupported() {
                Some(what) => {
                    let reason = format!("{what} not supported; judge this problem in Polygon");
                    Ok(Draft::refusal(&path, &reason))
                }
                None => package.draft(),
            }
        };
        let mut draft = read().with_context(|| format!("can't read {}", show_path(&path)))?;
        draft.descriptions.push(path);
        Ok(draft)
    }
}

/// The elements at `path` below `node`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.has_tag_name(name))
            .collect()
    })
}

fn text<'a>(node: Node<'a, 'a>, name: &str) -> Result<&'a str> {
    let text = all(node, name).first().and_then(Node::text);
    text.map(str::trim)
        .with_context(|| format!("it has no <{name}>"))
}

fn number(node: Node, name: &str) -> Result<u64> {
    let number = text(node, name)?
        .parse()
        .ok()
        .filter(|number| (1..1 << 40).contains(number));
    number.with_context(|| format!("<{name}> must be a whole number above 0"))
}

fn points(node: Node) -> Result<Option<Points>> {
    let parse = |text: &str| {
        text.parse()
            .ok()
            .and_then(|points: f64| points.try_into().ok())
            .with_context(|| format!("points=\"{}\" is not a number of points", show(text)))
    };
    node.attribute("points").map(parse).transpose()
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> Result<String> {
    let parts = pattern
        .split_once('%')
        .and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
    let (before, (width, after)) =
        parts.with_context(|| format!("the pattern {} has no %d", show(pattern)))?;
    let width = usize::from(width.parse::<u8>().unwrap_or(0));
    Ok(format!("{before}{number:0width$}{after}"))
}

struct PolygonPackage<'a> {
    folder: &'a Path,
    root: Node<'a, 'a>,
    has_users_checker: bool,
}

impl<'a> PolygonPackage<'a> {
    fn unsupported(&self) -> Option<&'static str> {
        let is_grader = |asset: &Node| asset.attribute("name") == Some("solution");
        let runs_twice = |node: &Node| {
            node.attribute("run-count")
                .is_some_and(|count| count != "1")
        };
        if all(self.root, "files/resources/file/assets/asset")
            .iter()
            .any(is_grader)
        {
            Some("graders that are compiled with a solution are")
        } else if all(self.root, "judging").iter().any(runs_twice) {
            Some("problems that run a solution twice are")
        } else {
            None
        }
    }

    /// A path that the file names, which must not lead out of the package.
    fn path(&self, name: &str) -> Result<PathBuf> {
        if !Path::new(name)
            .components()
            .all(|part| matches!(part, std::path::Component::Normal(_)))
        {
            bail!("the path {} leads out of the package", show(name));
        }
        Ok(self.folder.join(name))
    }

    fn programs(&self, path: &str) -> Result<Vec<Spec>> {
        all(self.root, path)
            .into_iter()
            .map(|node| self.program(node))
            .collect()
    }

    fn program(&self, node: Node) -> Result<Spec> {
        let source = all(node, "source")
            .pop()
            .with_context(|| format!("a <{}> has no <source>", node.tag_name().name()))?;
        let mut program = programs::at(
            self.folder,
            &self.path(source.attribute("path").unwrap_or_default())?,
        );
        let kind = source.attribute("type").unwrap_or_default();
        let standard = ["11", "14", "17", "20", "23"]
            .into_iter()
            .find(|year| kind.contains(&format!("g++{year}")));
        program
            .options
            .dialects
            .extend(standard.map(|year| format!("cpp{year}")));
        if ["python.2", "python.pypy2"].contains(&kind) {
            program.options.python = PythonVersion::Two;
        } else if kind.starts_with("python.") {
            program.options.python = PythonVersion::Three;
        }
        program.options.testlib = Some(self.folder.join("files/testlib.h"));
        Ok(program)
    }

    fn draft(&self) -> Result<Draft> {
        let testsets = all(self.root, "judging/testset");
        let testset = testsets
            .iter()
            .find(|set| set.attribute("name") == Some("tests"))
            .or(testsets.first());
        let testset = *testset.context("it has no <testset>")?;
        // Pretests are judged again among the tests. Any other set would be left out.
        let is_left_out = |set: &&Node| {
            **set != testset
                && set.attribute("name") != Some("pretests")
                && !all(**set, "tests/test").is_empty()
        };
        if let Some(other) = testsets.iter().find(is_left_out) {
            let name = show(other.attribute("name").unwrap_or_default());
            let reason = format!(
                "several testsets are not supported; remove the <testset> `{name}` to judge without it"
            );
            return Ok(Draft::refusal(&self.folder.join(FILE), &reason));
        }
        let mut draft = Draft::default();
        let (options, jury) = (&mut draft.options, &mut draft.jury);
        let file = |key: &str| {
            let name = testset
                .parent()
                .and_then(|judging| judging.attribute(key))
                .filter(|name| !["", "stdin", "stdout"].contains(name));
            name.map(str::parse::<FileName>)
                .transpose()
                .map_err(anyhow::Error::msg)
        };
        options.input_file = Some(InputFile::or_stdin(file("input-file")?));
        options.output_file = file("output-file")?;
        options.time_limit = Some(Time(Duration::from_millis(number(testset, "time-limit")?)));
        options.memory_limit = Some(Size(number(testset, "memory-limit")?));
        options.protocol = Some(Protocol::Testlib);
        options.checker = self.programs("assets/checker")?.pop();
        options.interactor = self.programs("assets/interactor")?.pop();
        options.checker_time_limit = Some(Time(Duration::from_secs(60)));
        (jury.validators, jury.valid_code) =
            (self.programs("assets/validators/validator")?, Some(0));
        for node in all(self.root, "assets/solutions/solution") {
            let (tag, program) = (
                node.attribute("tag").unwrap_or_default(),
                self.program(node)?,
            );
            if tag == "main" {
                jury.reference = Some(program.clone());
            }
            jury.solutions.extend(claim(tag).map(|claim| Solution {
                name: program.text.clone(),
                program,
                claims: vec![claim],
            }));
        }
        self.add_cases(&mut draft, testset)?;
        add_groups(&mut draft, testset)?;
        Ok(draft)
    }

    fn add_cases(&self, draft: &mut Draft, testset: Node<'a, 'a>) -> Result<()> {
        let (tests, executables) = (
            all(testset, "tests/test"),
            self.programs("files/executables/executable")?,
        );
        let is_scored = tests.iter().any(|test| test.has_attribute("points"));
        let checker = draft.options.checker.as_ref();
        let tells_group = !self.has_users_checker && checker.is_some_and(asks_for_group);
        let scale = PointsScale::of(testset)?;
        for (nth, test) in tests.into_iter().enumerate() {
            let path = |pattern| self.path(&numbered(text(testset, pattern)?, nth + 1)?);
            let (input, answer) = (path("input-path-pattern")?, path("answer-path-pattern")?);
            let generation = generation(test, &executables);
            if let Some(generation) = generation
                .as_ref()
                .filter(|generation| generation.file.is_none())
            {
                draft.jury.generators.push(generation.clone());
            }
            let content = match generation {
                Some(generation) if !input.exists() => Content::Generated(generation.into()),
                _ => Content::File(input.clone()),
            };
            let answer = if answer.exists() {
                Content::File(answer)
            } else {
                Content::Solved
            };
            let group = test.attribute("group").filter(|group| !group.is_empty());
            let id = group
                .iter()
                .map(|group| format!("{group}/"))
                .collect::<String>()
                + &programs::name(&input);
            let mut case = DraftCase::pair(id, input, content, Some(answer));
            case.about.points = points(test)?.or(is_scored.then(Points::default));
            if test.attribute("sample") != Some("true") {
                case.about.secrecy = Secrecy::Secret;
            }
            let mut args = vec!["--testset", testset.attribute("name").unwrap_or("tests")];
            args.extend(group.into_iter().flat_map(|group| ["--group", group]));
            let args: Vec<String> = args.into_iter().map(Into::into).collect();
            let mut options = draft.options.clone();
            options.package = Some(PackageOptions {
                full_score: scale.full_score(case.about.points, group),
                group_args: if tells_group {
                    args.clone()
                } else {
                    Vec::new()
                },
                ..PackageOptions::default()
            });
            case.rules = OwnRules::Format(options.into());
            case.about.validator_args.insert(String::new(), args);
            if let Some(group) = group {
                draft.options.group.entry(group.into()).or_default();
            }
            draft.cases.push(case);
        }
        Ok(())
    }
}

/// What a checker's points are out of.
struct PointsScale<'a> {
    is_percent: bool,
    /// The points of each group that is scored as a whole.
    groups: HashMap<&'a str, Points>,
}

impl<'a> PointsScale<'a> {
    fn of(testset: Node<'a, 'a>) -> Result<Self> {
        let judging = testset.parent().unwrap_or(testset);
        let tests = all(testset, "tests/test");
        let mut groups = HashMap::new();
        for group in all(testset, "groups/group") {
            if group.attribute("points-policy") != Some("complete-group") {
                continue;
            }
            let name = group.attribute("name").unwrap_or_default();
            let own = tests
                .iter()
                .filter(|it| it.attribute("group") == Some(name));
            let own: Vec<_> = own.map(|test| points(*test)).collect::<Result<_>>()?;
            groups.insert(
                name,
                points(group)?.unwrap_or(own.into_iter().flatten().sum()),
            );
        }
        Ok(Self {
            is_percent: judging.attribute("treat-points-from-checker-as-percent") == Some("true"),
            groups,
        })
    }

    /// The checker's score that earns all of a test. Nothing, if the package does not say.
    fn full_score(&self, own: Option<Points>, group: Option<&str>) -> Option<f64> {
        if self.is_percent {
            return Some(100.0);
        }
        let of_group = group.and_then(|name| self.groups.get(name)).copied();
        let mut known = [own, of_group].into_iter().flatten();
        let worth = known.find(|points| *points > Points::default());
        worth.or(own).map(Points::as_f64)
    }
}

/// Whether the checker reads `--testset` or `--group`. A testlib from before 2022 fails if it is given them.
fn asks_for_group(checker: &Spec) -> bool {
    let sources = checker
        .paths()
        .into_iter()
        .flat_map(|path| read_text(&path));
    let code: String = sources.collect();
    // A pasted copy of testlib names both options, for its validators.
    let signs: &[&str] = match code.contains("_TESTLIB_H_") {
        true => &["checker.setGroup("],
        false => &["checker.group(", "checker.testset(", "--group", "--testset"],
    };
    signs.iter().any(|sign| code.contains(sign))
}

fn generation(test: Node, executables: &[Spec]) -> Option<Generation> {
    let mut words = shlex::split(test.attribute("cmd")?)?.into_iter();
    let name = words.next()?;
    let program = executables
        .iter()
        .find(|program| programs::stem(program.text.as_ref()) == name)?;
    Some(Generation {
        program: program.clone(),
        args: words.collect(),
        file: test.attribute("from-file").map(Into::into),
    })
}

fn add_groups(draft: &mut Draft, testset: Node) -> Result<()> {
    let used: Vec<_> = draft.options.group.keys().cloned().collect();
    for node in all(testset, "groups/group") {
        let Some(group) = draft
            .options
            .group
            .get_mut(node.attribute("name").unwrap_or_default())
        else {
            continue;
        };
        if node.attribute("points-policy") == Some("complete-group") {
            (group.scoring, group.points) = (Some(Scoring::All), points(node)?);
        }
        let required = all(node, "dependencies/dependency")
            .into_iter()
            .filter_map(|other| other.attribute("group"));
        group.requires = Some(
            required
                .map(String::from)
                .filter(|other| used.contains(other))
                .collect(),
        );
    }
    for case in &mut draft.cases {
        if let OwnRules::Format(options) = &mut case.rules {
            options.group.clone_from(&draft.options.group);
        }
    }
    Ok(())
}

/// Nothing, for a solution that is not to be run.
fn claim(tag: &str) -> Option<Claim> {
    use Verdict::{Ac, Mle, Pc, Tle, Wa};
    Some(match tag {
        "main" | "accepted" => Claim::only(&[Ac]),
        "rejected" => Claim::some(Claim::FAILURES),
        "wrong-answer" | "presentation-error" => Claim::fails_by(&[Wa, Pc]),
        "time-limit-exceeded" => Claim::fails_by(&[Tle]),
        "memory-limit-exceeded" => Claim::fails_by(&[Mle]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Claim::fails_by(&[Tle, Mle]),
        "time-limit-exceeded-or-accepted" => Claim::only(&[Ac, Tle]),
        _ => return None,
    })
}
