//! Many problems, each with its own solution.

use crate::support::*;

const PATTERNS: &str = "suites = 'boj/*/*'\nsolver = '{suite}/main.*'\n";

/// Each suite's name, with the verdicts of the cases that did not pass.
fn troubles(junit: &str) -> Vec<String> {
    let xml = roxmltree::Document::parse(junit).unwrap();
    let marks = xml
        .descendants()
        .filter(|node| ["failure", "error", "skipped"].contains(&node.tag_name().name()));
    let describe = |node: roxmltree::Node| {
        let suite = node
            .parent()
            .and_then(|case| case.parent()?.attribute("name"))
            .unwrap();
        format!("{suite} {}", node.attribute("type").unwrap_or("SKIP"))
    };
    marks.map(describe).collect()
}

#[test]
fn one_suites_trouble_leaves_the_rest_running() {
    let lab = Lab::new();
    lab.write("harness.toml", format!("{PATTERNS}{SH}"));
    for name in ["good", "broken", "unsolved", "later", "tokens"] {
        lab.write(format!("boj/a/{name}/1.in"), "1 2")
            .write(format!("boj/a/{name}/1.out"), "1 2");
    }
    lab.write("boj/a/good/main.sh", "cat")
        .write("boj/a/broken/main.sh", "if")
        .write("boj/a/caseless/main.sh", "cat");
    lab.write("boj/a/later/harness.toml", "skip = 'too hard'");
    lab.write("boj/a/tokens/harness.toml", "compare = 'tokens'")
        .write("boj/a/tokens/main.sh", "xargs -n1");
    lab.run("--junit r.xml")
        .exits(2)
        .says("too hard")
        .says("no program matches boj/a/unsolved/main.*");
    assert_eq!(
        troubles(&lab.read("r.xml")),
        [
            "boj/a/broken CE",
            "boj/a/caseless JE",
            "boj/a/later SKIP",
            "boj/a/unsolved JE"
        ]
    );
    lab.run("--exclude '*/[bcu]*'")
        .exits(0)
        .says("2 of 3 passed, 1 skipped")
        .never("0 of 1 passed");
    finish(lab.command("").current_dir(lab.path("boj/a/tokens")))
        .exits(0)
        .says("1 of 1 passed");
}

#[test]
fn a_solver_for_one_of_several_suites_gets_the_narrower_command() {
    let lab = Lab::new();
    lab.case("echo/1", "1", "1")
        .case("other/1", "1", "2")
        .case("other/2", "1", "2");
    finish(&mut lab.shell(lab.run("-s cat").exits(1).after("the other suites only: ")))
        .exits(0)
        .says("1 of 1 passed");
    let lab = Lab::new();
    lab.case("1", "1", "1").case("other/1", "1", "2");
    finish(&mut lab.shell(lab.run("-s cat").after("the other suites only: ")))
        .exits(0)
        .says("1 of 1 passed");
}

#[test]
#[ignore = "needs gcc, Python and Node.js"]
fn two_hundred_problems_in_three_languages_are_built_once() {
    let lab = Lab::new();
    lab.write("harness.toml", PATTERNS)
        .write("boj/1/150/harness.toml", "skip = 'later'");
    for nth in 0..200 {
        let added = match nth {
            10 | 101 => "1".into(),
            42 => ")".into(),
            _ => nth.to_string(),
        };
        let (extension, source) = match nth % 3 {
            0 => (
                "c",
                format!(
                    "#include <stdio.h>\nint main() {{ int n; scanf(\"%d\", &n); printf(\"%d\", n + {added}); }}"
                ),
            ),
            1 => ("py", format!("print(int(input()) + {added})")),
            _ => (
                "js",
                format!("console.log(+require('fs').readFileSync(0, 'utf8') + {added})"),
            ),
        };
        let folder = format!("boj/{}/{nth}", nth / 100);
        lab.write(format!("{folder}/main.{extension}"), source)
            .write(format!("{folder}/1.in"), "1000");
        lab.write(format!("{folder}/1.out"), (1000 + nth).to_string());
    }
    let round = || {
        finish(&mut lab.with_own_cache("--junit r.xml --time-scale 5")).exits(1);
        assert_eq!(
            troubles(&lab.read("r.xml")),
            [
                "boj/0/10 WA",
                "boj/0/42 CE",
                "boj/1/101 WA",
                "boj/1/150 SKIP"
            ]
        );
        assert_eq!(lab.read("r.xml").matches("<testsuite ").count(), 200);
        let dated = |path: std::path::PathBuf| (path.metadata().unwrap().modified().unwrap(), path);
        Vec::from_iter(files(&lab.path("../cache/builds")).into_iter().map(dated))
    };
    let first = round();
    assert_eq!(
        first
            .iter()
            .filter(|(_, path)| path.ends_with("harness-output"))
            .count(),
        66
    );
    assert_eq!(round(), first);
}

#[test]
fn a_case_added_to_a_new_problem_is_judged_and_a_stray_one_is_named() {
    let lab = Lab::new();
    lab.write("harness.toml", format!("{PATTERNS}{SH}"))
        .run("init boj/a/sum")
        .exits(0);
    lab.write("boj/a/sum/main.sh", "echo 3")
        .feed("add boj/a/sum", "2 2\n---\n4\n")
        .exits(0);
    lab.judge("").verdicts("WA").never("warning");
    lab.write("boj/a/sum/9.in", "")
        .run("")
        .warns("boj/a/sum/9.in is not judged; move it into boj/a/sum/cases");
}
