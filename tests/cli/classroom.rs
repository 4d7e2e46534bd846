//! The test lists of GitHub Classroom and Classroom 50.

use serde_json::json;

use crate::grading::gradebook;
use crate::support::*;

#[test]
fn a_github_classroom_list_runs_in_order_in_one_copy_and_only_the_teachers_counts() {
    let lab = Lab::new();
    let list = json!({ "tests": [
        { "name": "builds", "setup": "sudo -H pip3 install nothing; cp main.sh built", "run": "test -s built", "input": "", "output": "", "points": 2 },
        { "name": "exact", "run": "sh built", "input": "a", "output": " got a\r\n", "comparison": "exact", "timeout": 1, "points": 3, "extra": 1 },
        { "name": "included", "run": "sh built", "input": "abc", "output": "ab", "points": "4" },
        { "name": "regex", "run": "sh built", "input": "7", "output": "^got \\d$", "comparison": "regex", "points": null },
    ]});
    lab.write(".github/classroom/autograding.json", list.to_string())
        .write("main.sh", "echo got $(cat)");
    lab.judge("")
        .verdicts("AC AC AC AC")
        .warns("`sudo -H pip3 install nothing` is left out");
    lab.judge("--filter included").verdicts("AC");
    assert!(!lab.path("built").exists());

    lab.write("in/kim/main.sh", "echo got $(cat)")
        .write("in/lee/main.sh", "cat")
        .write("in/park/other.py", "pass");
    lab.write(
        "in/lee/.github/classroom/autograding.json",
        r#"{"tests": [{"run": "true", "points": 99}]}"#,
    );
    for judged in ["judged 12 cases", "judged 0 cases"] {
        lab.run("grade in --out out").exits(0).says(judged);
    }
    assert_eq!(
        Vec::from_iter(
            gradebook(&lab, "out")
                .values()
                .map(|row| row["score"].as_str())
        ),
        ["9", "6", "0"]
    );
    assert!(
        lab.read("out/feedback/park.html")
            .contains("its set-up failed")
    );
    lab.write(
        ".github/classroom/autograding.json",
        list.to_string().replace("cp main.sh", "echo true >"),
    );
    lab.run("grade in --out out").says("kim from 9 to 2");
}

#[test]
fn a_classroom_50_list_is_graded_and_its_result_written() {
    let lab = Lab::new();
    let report =
        "<a><testcase name='1'/><testcase name='2'/><testcase name='3'><failure/></testcase></a>";
    let list = json!([
        { "name": "io", "type": "io", "run": "sh main.sh", "input-file": "in.txt", "expected": "^b$", "comparison": "regex", "points": 2 },
        { "name": "code", "type": "run", "run": "sh \"$CLASSROOM50_BUNDLE_DIR/check.sh\"", "exit-code": 4, "points": 1 },
        { "name": "slow", "type": "run", "run": "sleep 1.5", "timeout": 1, "points": 1, "failure-details": "none" },
        { "name": "suite", "type": "python", "run": "sh pytest.sh", "points": 9 },
    ]);
    lab.write("bundle/tests.json", list.to_string())
        .write("bundle/in.txt", "a\nb\nc")
        .write("bundle/check.sh", "exit 4");
    lab.write("work/main.sh", "cat").write(
        "work/pytest.sh",
        format!("echo \"{report}\" > ${{1#*=}}; exit 1"),
    );
    let mut command = lab.command("grade work --cases bundle --out out --classroom50 result.json");
    finish(
        command
            .env("CLASSROOM", "cs1")
            .env("SUBMISSION_TAG", "submit/1"),
    )
    .exits(0);
    let result = lab.json("result.json");
    let summary = json!([
        result["schema"],
        result["classroom"],
        result["submission"],
        result["score"],
        result["max-score"]
    ]);
    assert_eq!(
        summary,
        json!(["classroom50/result/v1", "cs1", "submit/1", 9, 13])
    );
    let rows = result["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| format!("{} {}", test["test-name"], test["score"]));
    assert_eq!(
        Vec::from_iter(rows),
        [
            r#""io" 2"#,
            r#""code" 1"#,
            r#""bundle/hidden-1" 0"#,
            r#""suite" 6"#
        ]
    );
}

#[test]
fn a_fault_of_the_list_or_of_the_machine_is_no_zero() {
    let lab = Lab::new();
    lab.write("main.sh", "").write(
        "tests.json",
        r#"[{"name": "a", "run": "no-such-tool x"}, {"run": "false"}]"#,
    );
    lab.judge("tests.json")
        .exits(2)
        .verdicts("JE JE")
        .says("`no-such-tool` is needed");
    lab.write(
        "tests.json",
        r#"[{"run": "true", "output": "(", "comparison": "regex"}]"#,
    );
    lab.run("")
        .exits(2)
        .warns("tests.json, test 1: the regular expression does not compile");
}
