//! Small folders, each with the choice or the question that it must give.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use proptest::prelude::*;
use tempfile::TempDir;

use super::ambiguity::Ambiguity;
use super::{Goal, HandIn, HandedFile, NoProgram, Project, link, plan_solver, select};
use crate::build::{Planner, Secrets};
use crate::config::{Config, Languages, Matching, Spec, SuiteOptions};
use crate::suite::Suite;
use crate::text::{RealPath, name_below};

/// What a file holds, by the end of its name.
const USUAL_TEXTS: &[(&str, &str)] = &[
    (".py", "print(input())"),
    (".js", "console.log(1)"),
    (".c", "int main() {}"),
    (".cpp", "int main() {}"),
    (".rs", "fn main() {}"),
    ("", "1 2"),
];

/// What a file holds instead, by the word after its `=`.
#[rustfmt::skip]
const TEXTS: &[(&str, &str)] = &[
    ("empty", ""),
    ("module", "def solve(n):\n    return n"),
    ("guarded", "def solve(n):\n    return n\nif __name__ == '__main__':\n    print(solve(1))"),
    ("threaded", "import threading\ndef solve(n=0):\n    print(n)\nthreading.Thread(target=solve).start()"),
    ("has-a-table", "def solve(n):\n    return n\nTABLE = solve(1)"),
    ("imports-main", "import main\nprint(main.solve(1))"),
    ("imports-unittest", "import unittest\nprint(input())"),
    ("imports-lib", "from lib import solve\nprint(solve(1))"),
    ("imports-many", "import sys, os.path as p, lib\nprint(lib.solve(1))"),
    ("imports-in-comment", "# import lib\nprint('from lib import solve')"),
    ("has-a-variable-lib", "lib = [1]\nlib.sort()\nprint(lib)"),
    ("pytest", "from lib import solve\ndef test_one():\n    assert solve(1) == 1"),
    ("unittest", "import unittest\nunittest.main()"),
    ("asserts", "from lib import solve\nassert solve(1) == 1"),
    ("tests-primes", "def test_prime(n):\n    print(n)\ntest_prime(int(input()))"),
    ("solution", "def solution(n):\n    return n"),
    ("reads-input", "import sys\nsys.stdin = open('input.txt')\nprint(input())"),
    ("reads-if-there", "import os, sys\nif os.path.exists('input.txt'):\n    sys.stdin = open('input.txt')\nprint(input())"),
    ("writes-output", "open('output.txt', 'w').write(open('input.txt').read())"),
    ("mark-constant", "from lib import solve\nMARK = '*'\nprint('#', solve(1))"),
    ("marks-driver", "from lib import solve\nT, MARK = map(int, input().split())\nprint('#%d %d' % (1, MARK))"),
    ("own-marks", "T, MARK = map(int, input().split())\nprint('#%d %d' % (1, MARK))"),
    ("js-module", "exports.solve = n => { console.log(n) }"),
    ("js-requires-lib", "require('./lib').solve(1)"),
    ("js-requires-package", "console.log(require('lib'))"),
    ("jest", "test('one', () => {})"),
    ("js-own-test", "function test(n) { console.log(n) }\ntest('7')"),
    ("c-part", "int twice(int n) { return 2 * n; }"),
    ("c-solution", "int solution(int n) { return n; }"),
    ("c-driver", "int twice(int n);\nint main() { return twice(0); }"),
    ("c-includes", "#include \"user.cpp\"\nint main() {}"),
    ("java-part", "class Sum { static int N = 3; }"),
    ("java-driver", "class Main { public static void main(String[] a) { int n = Sum.N; } }"),
    ("junit", "import org.junit.Test;\nclass SumTest { public static void main(String[] a) {} }"),
    ("rust-part", "pub const N: u8 = 1;"),
    ("rust-driver", "mod sum;\nfn main() {}"),
    ("engine", "engine = 'new-game-2'"),
    ("our-manifest", "[package]\nname = 'case-harness'"),
    ("depends-on-us", "[package]\nname = 'mine'\n[dependencies]\ncase-harness = '0'"),
    ("solver-a", "solver = 'a.py'"),
    ("against-b", "against = 'b.py'"),
    ("checker-b", "checker = 'python3 b.py'"),
    ("template-b", "template = 'b.py'"),
    ("function", "function = 'solution'"),
    ("stdin", "input-file = '-'"),
    ("tokens", "compare = 'tokens'"),
    ("group", "[group.edges]"),
    ("two-suites", "[suite.edges]"),
    ("submission", "submission = 'hw*'"),
    ("cms", "name: p\ntime_limit: 1\nmemory_limit: 64\ninfile: ''\noutfile: ''\nn_input: 1"),
    ("testlib", "#include \"testlib.h\"\nint main() {}"),
    ("terry", "name: p\nmax_score: 6"),
    ("tekton", "kind: Task\ntimeout: 5m"),
    ("icpc", "validation: custom"),
    ("hydro", "time: 1s\nmemory: 256m"),
    ("cph", r#"{"tests": [{"input": "1", "output": "1"}], "timeLimit": 3000, "memoryLimit": 64}"#),
];

/// The files, the words after `harness`, and the outcome. `X.io` stands for `X.in` and `X.out`, and `?` lists candidates.
#[rustfmt::skip]
const RUNS: &[(&str, &str, &str)] = &[
    // The cases.
    ("cases/1.io a.py", "", "a.py on 1"),
    ("1.io 2.io a.py", "", "a.py on 1 2"),
    ("test/1.io a.py", "", "a.py on test/1"),
    ("cases/1.io test/2.io a.py", "", "a.py on 1"),
    ("res/1.io src/day1/a.py", "", "src/day1/a.py on res/1"),
    ("x/1.io x/a.py y/1.io y/b.py", "", "x/a.py on x/1; y/b.py on y/1"),
    ("x/1.io x/a.py y/1.io y/b.py", "y/b.py", "y/b.py on 1"),
    ("x/1.io x/a.py main.py", "x", "x/a.py on 1"),
    ("a.py", "", "error: there are no cases"),
    (".cph/.a.py_0a1b.prob=cph a.py b.py", "", "a.py on a/1"),
    ("input.txt a.py=reads-input", "", "a.py reading input.txt on input(no answer)"),
    // The solver.
    ("cases/1.io", "", "nothing on 1"),
    ("cases/1.io a.py b.py", "", "? a.py b.py"),
    ("cases/1.io a.py main.py", "", "? a.py main.py"),
    ("cases/1.io a.py a.cpp", "", "? a.cpp a.py"),
    ("cases/1.io a.py src/b.py", "", "? a.py src/b.py"),
    ("cases/1.io a.py cases/b.py", "", "? a.py cases/b.py"),
    ("cases/sum/1.io sum.py main.py", "", "? main.py sum.py"),
    ("cases/1.io a.py b.py", "b.py", "b.py on 1"),
    ("cases/1.io a.py b.py harness.toml=solver-a", "", "a.py on 1"),
    ("cases/1.io a.py b.py harness.toml=solver-a", "b.py", "b.py on 1"),
    ("cases/1.io a.py b.py=empty notes.txt .hidden.py", "", "a.py on 1"),
    ("cases/1.io src/main.rs build.rs Cargo.toml", "", "src/main.rs on 1"),
    // Helpers.
    ("cases/1.io a.py gen.py Brute_Force.cpp checker.py", "", "a.py on 1"),
    ("cases/1.io gen.py", "", "nothing on 1"),
    ("cases/1.io gen.py", "gen.py", "gen.py on 1"),
    ("1.io old.py prime_check.py", "", "? old.py prime_check.py"),
    ("1.io old.py gen_parentheses.py", "", "? gen_parentheses.py old.py"),
    ("1.io old.py primality_test.py=tests-primes", "", "? old.py primality_test.py"),
    ("1.io old.js prime_test.js=js-own-test", "", "? old.js prime_test.js"),
    ("1.io a.js a.test.js=jest", "", "a.js on 1"),
    ("1.io lib.py=guarded test_lib.py=pytest tests.py=unittest", "", "lib.py on 1"),
    ("1.io lib.py=guarded test_lib.py=asserts", "", "? lib.py test_lib.py"),
    ("cases/1.io a.py b.py harness.toml=against-b", "", "a.py on 1"),
    ("cases/1.io a.py b.py harness.toml=checker-b", "", "a.py on 1"),
    ("cases/1.io a.py b.py harness.toml=template-b", "", "a.py on 1"),
    // A jury's files that nothing uses.
    ("p/1.io p/checker.py a.py", "p a.py", "refused for p/checker.py"),
    ("p/1.io p/interactor.py a.py", "p a.py", "refused for p/interactor.py"),
    ("p/tests/1.io p/check.cpp=testlib a.py", "p a.py", "refused for p/check.cpp"),
    ("p/tests/1.io p/check.cpp=testlib a.py", "p/tests a.py", "refused for p/check.cpp"),
    ("p/big/1.io p/files/check.cpp=testlib a.py", "p a.py", "refused for p/files/check.cpp"),
    ("p/1.io p/check/checker.cpp a.py", "p a.py", "refused for p/check/checker.cpp"),
    ("p/data/1.io p/output_validators/v/v.py a.py", "p a.py", "refused for p/output_validators"),
    ("cases/1.io cases/checker.py a.py", "", "refused for cases/checker.py"),
    ("1.io a.py checker.cpp=testlib", "", "refused for checker.cpp"),
    ("p/sample1.io p/generator.py a.py", "p a.py", "refused for p/generator.py"),
    ("p/statement/1.io p/managers/generator.py a.py", "p a.py", "refused for p/managers/generator.py"),
    ("p/1.io p/task.yaml=terry a.py", "p a.py", "refused for p/task.yaml"),
    ("p/tests/1.io p/task.yaml=cms a.py", "p a.py", "refused for p/task.yaml"),
    ("p/tests/1.io p/task.yaml=terry a.py", "p/tests a.py", "refused for p"),
    ("p/tests/1.io p/problem.yaml=icpc a.py", "p a.py", "refused for p/problem.yaml"),
    ("p/testdata/1.io p/testdata/config.yaml=hydro a.py", "p a.py", "refused for p/testdata/config.yaml"),
    // The ordinary folders that look like those.
    ("1.io a.py gen.py brute.py checker.py", "", "a.py on 1"),
    ("test/sample-1.io a.py gen.cpp=testlib brute.py", "", "a.py on test/sample-1"),
    ("p/sample1.io p/a.py p/gen.py p/checker.py", "p", "p/a.py on sample1"),
    ("1.io checker.py", "checker.py", "checker.py on 1"),
    ("1.io a.py check/check.py", "", "a.py on 1"),
    ("p/1.io p/gen.py a.py", "p a.py", "a.py on 1"),
    ("p/sample1.io p/gen.py p/brute.py a.py", "p a.py", "a.py on sample1"),
    ("cases/sample1.io cases/gen.py a.py", "", "a.py on sample1"),
    ("p/sample1.io p/2.io p/gen.py a.py", "p/sample1.in a.py", "a.py on sample1"),
    ("p/1.io p/check.py p/prime_checker.py p/managers/users.py a.py", "p a.py", "a.py on 1"),
    ("p/1.io p/task.yaml=tekton a.py", "p a.py", "a.py on 1"),
    ("p/1.io checker.cpp=testlib a.py", "p a.py", "a.py on 1"),
    ("cases/1.io task.yaml=terry a.py", "", "a.py on 1"),
    ("p/1.io p/checker.py a.py harness.toml=tokens", "p a.py", "a.py on 1"),
    // Engines.
    ("cases/new-game-2/1.io", "", "engine on new-game-2/1"),
    ("cases/new-game-2/1.io main.py", "", "main.py on new-game-2/1"),
    ("cases/new-game-2/1.io gen.py", "", "engine on new-game-2/1"),
    ("cases/new-game-2/1.io a.py b.py", "", "? a.py b.py"),
    ("cases/new-game-2/1.io main.py", "--engine", "engine on new-game-2/1"),
    ("cases/new-game-2/1.io src/main.rs Cargo.toml=our-manifest", "", "engine on new-game-2/1"),
    ("cases/new-game-2/1.io src/main.rs Cargo.toml=our-manifest main.py", "", "main.py on new-game-2/1"),
    ("cases/new-game-2/1.io src/main.rs Cargo.toml=depends-on-us", "", "src/main.rs on new-game-2/1"),
    ("cases/new-game-2/1.io sol/main.py", "", "error: your solver?"),
    ("cases/new-game-2/1.io main.rb", "", "error: your solver?"),
    ("cases/new-game-2/1.io sol/main.py", "--engine", "engine on new-game-2/1"),
    ("cases/new-game-2/1.io solution.md", "", "engine on new-game-2/1"),
    ("1.io main.py harness.toml=engine", "", "main.py on 1"),
    ("cases/new-game-2/1.io cases/magical-forest/1.io a.py", "", "a.py on magical-forest/1; a.py on new-game-2/1"),
    ("cases/new-game-2/1.io cases/magical-forest/1.io a.py b.py", "", "? a.py b.py"),
    // Contests.
    ("A_1.io B_1.io A.py B.cpp", "", "A.py on A_1; B.cpp on B_1"),
    ("A_1.io B_1.io A.py", "", "A.py on A_1; skipped on B_1"),
    ("A_1.io B_1.io A.py B.py scratch.py", "", "A.py on A_1; B.py on B_1"),
    ("A_1.io B_1.io A.py A.cpp B.py", "", "? A.cpp A.py"),
    ("A_1.io B_1.io A.py B.py", "B.py", "B.py on B_1"),
    ("cases/A/1.io cases/B/1.io A.py B.py", "", "A.py on A/1; B.py on B/1"),
    ("cases/A/1.io A.py B.py", "", "A.py on A/1"),
    ("cases/A/1.io cases/C/1.io B.py", "", "nothing on A/1; nothing on C/1"),
    ("test/1.io test.py main.py", "", "? main.py test.py"),
    ("sample1.io sample2.io sample.py main.py", "", "? main.py sample.py"),
    ("1.io 1.py a.py", "", "? 1.py a.py"),
    ("a.io b.io a.py main.py", "", "? a.py main.py"),
    // Programs of several files.
    ("1.io a.py=imports-lib lib.py=module", "", "a.py on 1"),
    ("1.io a.py=imports-lib lib.py=has-a-table", "", "a.py on 1"),
    ("1.io a.py=imports-lib lib.py=threaded", "", "? a.py lib.py"),
    ("1.io a.py=imports-lib lib.py=threaded", "lib.py", "lib.py on 1"),
    ("1.io brute.py=imports-lib lib.py=module", "lib.py", "lib.py on 1"),
    ("1.io a.py=imports-many lib.py=module", "", "a.py on 1"),
    ("1.io a.py=imports-in-comment lib.py=module", "", "? a.py lib.py"),
    ("1.io a.py=imports-lib lib.py", "", "? a.py lib.py"),
    ("1.io a.py=imports-lib lib.py=module", "lib.py", "a.py+lib.py on 1"),
    ("1.io main.py=imports-lib lib.py", "lib.py", "lib.py on 1"),
    ("1.io main.py=imports-lib lib.py=guarded", "lib.py", "lib.py on 1"),
    ("1.io main.py=has-a-variable-lib lib.py=module", "lib.py", "lib.py on 1"),
    ("1.io main.py=imports-lib b.py=imports-many lib.py=module", "lib.py", "? b.py main.py"),
    ("1.io a.js=js-requires-lib lib.js=js-module", "lib.js", "a.js+lib.js on 1"),
    ("1.io a.js=js-requires-package lib.js=js-module", "lib.js", "lib.js on 1"),
    ("1.io main.cpp=c-driver user.cpp=c-part other.cpp", "user.cpp", "main.cpp+user.cpp on 1"),
    ("1.io main.cpp=c-includes user.cpp=c-part", "user.cpp", "main.cpp+user.cpp on 1"),
    ("1.io main.cpp=c-driver try.cpp=c-driver user.cpp=c-part", "user.cpp", "? main.cpp try.cpp"),
    ("1.io main.cpp user.cpp=c-part", "user.cpp", "user.cpp on 1"),
    ("1.io Main.java=java-driver Sum.java=java-part SumTest.java=junit", "Sum.java", "Main.java+Sum.java on 1"),
    ("1.io main.rs=rust-driver sum.rs=rust-part", "sum.rs", "main.rs+sum.rs on 1"),
    ("cases/1.io p/a.cpp p/b.cpp=c-part", "-s p", "p/a.cpp+p/b.cpp on 1"),
    ("cases/1.io p/a.py p/main.py", "-s p", "? p/a.py p/main.py"),
    ("cases/1.io a.cpp=c-solution try.cpp harness.toml=function", "", "a.cpp on 1"),
    ("cases/1.io a.py=solution b.py=solution harness.toml=function", "", "? a.py b.py"),
    // Files that a solver opens.
    ("cases/1.io a.py=reads-input", "", "a.py reading input.txt on 1"),
    ("cases/1.io a.py=reads-if-there", "", "a.py on 1"),
    ("cases/1.io a.py=reads-input harness.toml=stdin", "", "a.py on 1"),
    ("p/task.yaml=cms p/input/input0.txt p/output/output0.txt a.py=reads-input", "p a.py", "a.py on all/0"),
    ("input.txt output.txt a.py=reads-input", "", "a.py reading input.txt on input"),
    ("input.txt output.txt a.py=writes-output", ". a.py", "a.py reading input.txt on input(no answer)"),
    ("cases/input.txt cases/output.txt a.py=writes-output", "", "a.py reading input.txt on input"),
    // Marks.
    ("1.in main.py=marks-driver lib.py=module", "", "main.py on 1(marks)"),
    ("1.in main.py=marks-driver lib.py=module", "lib.py", "main.py+lib.py on 1(marks)"),
    ("1.io main.py=marks-driver lib.py=module", "", "main.py on 1"),
    ("1.in main.py=mark-constant lib.py=module", "", "main.py on 1(no answer)"),
    ("1.in main.py=own-marks", "", "main.py on 1(no answer)"),
    ("1.in main.py=marks-driver lib.py=module b.py", "b.py", "b.py on 1(no answer)"),
    ("1.in main.py=marks-driver lib.py=module harness.toml=tokens", "", "main.py on 1(no answer)"),
];

/// As [`RUNS`], for one student whose files are in `kim/`. The outcome has a part for each suite.
#[rustfmt::skip]
const GRADINGS: &[(&str, &str)] = &[
    ("cases/1.io kim/a.py", "a.py"),
    ("cases/1.io kim/checker.py", "checker.py"),
    ("cases/1.io kim/notes.txt", "nothing"),
    ("cases/1.io kim/checker.py kim/scratch.js", "? checker.py scratch.js"),
    ("cases/1.io kim/primality_test.py=tests-primes kim/scratch.py", "? primality_test.py scratch.py"),
    ("cases/1.io kim/lib.py=guarded kim/test_lib.py=pytest", "lib.py+test_lib.py"),
    ("cases/1.io kim/lib.py kim/scratch.py=imports-lib", "? lib.py scratch.py"),
    ("cases/1.io kim/first.py kim/latest.py=imports-unittest", "? first.py latest.py"),
    ("cases/1.io kim/example.py kim/main.py=empty", "? example.py main.py"),
    ("cases/1.io kim/a.py=imports-main kim/main.py=module", "a.py+main.py"),
    ("cases/1.io kim/a.py kim/copy.py", "a.py"),
    ("cases/1.io kim/a.c=c-driver kim/b.c=c-part", "a.c+b.c"),
    ("cases/1.io kim/Main.java=java-driver kim/Sum.java=java-part kim/SumTest.java=junit", "Main.java+Sum.java"),
    ("cases/1.io kim/a.cpp=c-solution kim/try.cpp harness.toml=function", "a.cpp+try.cpp"),
    ("cases/1.io kim/hw1.py kim/b.js harness.toml=submission", "hw1.py"),
    ("cases/x/1.io cases/y/1.io kim/x.py", "x.py; nothing"),
    ("cases/x/1.io cases/y/1.io kim/x.py kim/z.py", "x.py; ? z.py"),
    ("cases/1.io cases/edges/1.io kim/a.py", "error: [group.\"edges\"]"),
    ("cases/1.io cases/edges/1.io kim/a.py harness.toml=group", "a.py"),
    ("cases/1.io cases/edges/1.io kim/edges.py harness.toml=two-suites", "nothing; edges.py"),
];

struct Folder {
    _temporary: TempDir,
    root: PathBuf,
}

impl Folder {
    fn with(files: &str) -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let root = temporary.path().real_path().unwrap().join("problem");
        for file in files.split(' ') {
            if let Some(case) = file.strip_suffix(".io") {
                put(&root, &format!("{case}.in"));
                put(&root, &format!("{case}.out"));
            } else {
                put(&root, file);
            }
        }
        Self {
            _temporary: temporary,
            root,
        }
    }

    fn project(&self, words: &str) -> Project {
        let config = Config::in_folder(&self.root).unwrap().unwrap_or(Config {
            folder: self.root.clone(),
            ..Config::default()
        });
        let languages = Languages::new(&config.layout.language).unwrap();
        let mut flags = SuiteOptions::default();
        let mut paths = Vec::new();
        let mut before = "";
        for word in words.split_whitespace() {
            if word == "--engine" {
                flags.engine = Some("new-game-2".parse().unwrap());
            } else if before == "-s" || languages.of(word.as_ref()).is_some() {
                flags.solver = Some(Spec::new(word, &self.root));
            } else if word != "-s" {
                paths.push(self.root.join(word));
            }
            before = word;
        }
        Project {
            here: self.root.clone(),
            config,
            languages: Arc::new(languages),
            flags,
            options: Default::default(),
            paths,
            source: None,
        }
    }

    fn names<'p>(&self, paths: impl IntoIterator<Item = &'p PathBuf>, between: &str) -> String {
        let names = paths.into_iter().map(|path| name_below(&self.root, path));
        names.collect::<Vec<_>>().join(between)
    }

    fn outcome(&self, parts: Result<Vec<String>>) -> String {
        match parts {
            Ok(parts) => parts.join("; "),
            Err(error) => match error.downcast_ref::<Ambiguity>() {
                Some(ambiguity) => format!("? {}", self.names(&ambiguity.candidates, " ")),
                None => format!("error: {error:#}"),
            },
        }
    }

    fn run(&self, words: &str) -> String {
        let project = self.project(words);
        let describe = |suite: &Suite| {
            if suite.is_refused {
                return Ok(format!(
                    "refused for {}",
                    self.names([&suite.cases[0].path], "")
                ));
            }
            let solver = self.solver(&project, suite)?;
            Ok(format!("{solver} on {}", cases(suite)))
        };
        let selected = select(&project, Goal::Judge);
        self.outcome(selected.and_then(|it| it.suites.iter().map(describe).collect()))
    }

    fn solver(&self, project: &Project, suite: &Suite) -> Result<String> {
        let settings = &suite.settings;
        let spec = match (&settings.skip, &settings.solver, settings.engine) {
            (Some(_), ..) => return Ok("skipped".into()),
            (None, Some(spec), _) => spec,
            (None, None, Some(_)) => return Ok("engine".into()),
            (None, None, None) => return Ok("nothing".into()),
        };
        let planner = Planner::new(
            project.languages.clone(),
            &self.root,
            false,
            Secrets::default(),
        );
        let alone = plan_solver(&planner, spec, suite)?;
        let plan = link::with_driver(&planner, &alone, &mut |_| Ok(true))?.unwrap_or(alone);
        let files = plan.sources().unwrap().own().map(|file| &file.path);
        let mut text = self.names(files, "+");
        for name in &plan.named_files.inputs {
            text += &format!(" reading {name}");
        }
        Ok(text)
    }

    fn grade(&self) -> String {
        let project = self.project("");
        let folder = self.root.join("kim");
        let mut paths: Vec<_> = folder
            .read_dir()
            .unwrap()
            .map(|it| it.unwrap().path())
            .collect();
        paths.sort();
        let handed = |path: PathBuf| HandedFile {
            given: name_below(&folder, &path),
            origin: String::new(),
            path,
        };
        let files: Vec<_> = paths.into_iter().map(handed).collect();
        self.outcome(select(&project, Goal::Class).map(|selected| {
            let hand_in = HandIn {
                student: "kim",
                folder: &folder,
                files: &files,
                others: &[],
                picks: &[],
                suites: &selected.suites,
            };
            let describe = |suite| match hand_in.program(suite, &project.languages) {
                Ok((paths, _)) => self.names(&paths, "+").replace("kim/", ""),
                Err(NoProgram::Nothing | NoProgram::ChoiceUnused(_)) => "nothing".into(),
                Err(NoProgram::Rivals(names) | NoProgram::Unclaimed(names)) => {
                    format!("? {}", names.join(" "))
                }
            };
            selected.suites.iter().map(describe).collect()
        }))
    }
}

fn put(root: &Path, file: &str) {
    let (name, kind) = file.split_once('=').unwrap_or((file, ""));
    let text = match kind {
        "" => USUAL_TEXTS
            .iter()
            .find(|(ending, _)| name.ends_with(ending)),
        kind => TEXTS.iter().find(|(own, _)| *own == kind),
    };
    let text = text.unwrap().1;
    let path = root.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}

fn cases(suite: &Suite) -> String {
    let mut words = Vec::new();
    for case in &suite.cases {
        let remark = match &case.files {
            _ if case.rules.matching == Matching::Marks => "(marks)",
            Ok(data) if data.answer().is_none() => "(no answer)",
            _ => "",
        };
        words.push(format!("{}{remark}", case.id));
    }
    words.join(" ")
}

#[test]
fn each_folder_gives_its_choice_or_its_question() {
    let runs = RUNS
        .iter()
        .map(|(files, words, expected)| (files, expected, Folder::with(files).run(words)));
    let gradings = GRADINGS
        .iter()
        .map(|(files, expected)| (files, expected, Folder::with(files).grade()));
    let mut wrong = Vec::new();
    for (files, expected, outcome) in runs.chain(gradings) {
        let is_right = match expected.strip_prefix("error: ") {
            Some(part) => outcome.starts_with("error: ") && outcome.contains(part),
            None => outcome == *expected,
        };
        if !is_right {
            wrong.push(format!("{files}: expected {expected}, got {outcome}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// A file that neither uses nor is used by any in the tables, under a name that a guess might favour.
fn unrelated_file() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let stems = [
        "main", "Main", "solution", "sol", "z", "1", "test", "test_z", "z_test", "sample", "input", "old", "gen",
        "prime_check", "problem", "src/z",
    ];
    #[rustfmt::skip]
    let endings = [
        ".py", ".py=module", ".py=empty", ".py=unittest", ".py=own-marks", ".py=writes-output", ".js", ".js=js-module",
        ".cpp", ".c=c-solution", ".rs", ".md", ".log",
    ];
    let parts = (
        prop::sample::select(stems.to_vec()),
        prop::sample::select(endings.to_vec()),
    );
    parts.prop_map(|(stem, ending)| format!("{stem}{ending}"))
}

fn holds(files: &str, file: &str) -> bool {
    let name = |file: &str| file.split('=').next().unwrap().to_lowercase();
    files.split(' ').any(|own| name(own) == name(file))
}

/// Whether it names a program for every suite. A folder with no program must of course take a new one.
fn is_a_choice(outcome: &str) -> bool {
    !["?", "error", "nothing", "engine", "skipped"]
        .iter()
        .any(|word| outcome.contains(word))
}

proptest! {
    #![proptest_config(crate::testing::seeded(600))]

    #[test]
    fn an_unrelated_file_changes_nothing_or_gives_a_question(row in 0..RUNS.len(), file in unrelated_file()) {
        let (files, words, before) = RUNS[row];
        if is_a_choice(before) && !holds(files, &file) {
            let after = Folder::with(&format!("{files} {file}")).run(words);
            prop_assert!(after == before || after.starts_with('?'), "{files} and {file}: {after}");
        }
    }

    #[test]
    fn a_students_unrelated_file_never_takes_the_programs_place(row in 0..GRADINGS.len(), file in unrelated_file()) {
        let (files, before) = GRADINGS[row];
        let file = format!("kim/{}", file.trim_start_matches("src/"));
        if is_a_choice(before) && !holds(files, &file) {
            let folder = Folder::with(&format!("{files} {file}"));
            let after = folder.grade();
            let entry = |outcome: &str| outcome.split('+').next().unwrap().to_string();
            let read = |outcome: &str| std::fs::read(folder.root.join("kim").join(entry(outcome))).unwrap();
            // By its text, since a copy of the program is the same program.
            prop_assert!(after.starts_with('?') || read(&after) == read(before), "{files} and {file}: {after}");
        }
    }
}
