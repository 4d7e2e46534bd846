//! The test lists of GitHub Classroom and Classroom 50.

use serde_json::json;

use crate::grading::gradebook;
use crate::support::*;
use crate::unit_tests::scores;

#[test]
fn a_github_classroom_list_runs_in_order_in_one_copy_and_only_the_teachers_counts() {
    let lab = Lab::new();
    let list = json!({ "tests": [
        { "name": "builds", "setup": "sudo -H apt-get install nothing; cp main.sh built", "run": "test -s built", "input": "", "output": "", "points": 2 },
        { "name": "exact", "run": "sh built", "input": "a", "output": " got a\r\n", "comparison": "exact", "timeout": 1, "points": 3, "extra": 1 },
        { "name": "included", "run": "sh built", "input": "abc", "output": "ab", "points": "4" },
        { "name": "regex", "run": "sh built", "input": "7", "output": "^got \\d$", "comparison": "regex", "points": null },
    ]});
    lab.write(".github/classroom/autograding.json", list.to_string())
        .write("main.sh", "echo got $(cat)");
    lab.judge("")
        .verdicts("AC AC AC AC")
        .warns("`apt-get install nothing` is left out");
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

#[test]
fn a_pattern_is_read_as_javascript_reads_it() {
    // The pattern, what is printed, and the verdict.
    let table = [
        ("total=4 ", "total=42", "WA"),
        ("total=4 ", "total=4 ok", "AC"),
        (r"\<b\>", "<b>", "AC"),
        (r"\<b\>", "b", "WA"),
        ("{a}", "{a}", "AC"),
        (r"^(?!error)\w+$", "fine", "AC"),
        (r"^(?!error)\w+$", "errors", "WA"),
        (r"^\d$", "٣", "WA"),
    ];
    let test = |(pattern, text, _): (&str, &str, _)| json!({ "run": "cat", "input": text, "output": pattern, "comparison": "regex" });
    let lab = Lab::new();
    lab.write(
        "autograding.json",
        json!({ "tests": table.map(test) }).to_string(),
    );
    lab.judge("").verdicts(&table.map(|row| row.2).join(" "));
}

#[test]
fn points_that_are_no_number_are_an_error() {
    let lab = Lab::new();
    lab.write(
        "autograding.json",
        r#"{"tests": [{"run": "true", "points": "n/a"}]}"#,
    );
    lab.run("")
        .exits(2)
        .warns(r#"test 1: its `points` is "n/a", which is not a number"#);
    lab.write(
        "autograding.json",
        r#"{"tests": [{"run": "true", "points": ""}]}"#,
    );
    lab.run("").exits(0);
}

#[test]
fn a_steps_install_is_the_suites_setup() {
    let lab = Lab::new();
    let list = json!({ "tests": [
        { "setup": "pip install x >/dev/null 2>&1", "run": "sh main.sh", "output": "install x" },
    ]});
    lab.write("t/.github/classroom/autograding.json", list.to_string())
        .script(
            "../bin/pip",
            "mkdir -p $PIP_TARGET && echo $* > $PIP_TARGET/asked",
        )
        .write("in/kim/main.sh", "cat $PYTHONPATH/asked");
    let grade = "PIP_NO_INDEX=1 PATH=${PWD%/*}/bin:$PATH harness grade in --cases t --out out";
    finish(&mut lab.shell(grade)).exits(0);
    assert_eq!(scores(&lab), ["1"]);

    let list = list
        .to_string()
        .replace("pip install x >/dev/null 2>&1", "./setup.sh");
    lab.write("t/.github/classroom/autograding.json", list)
        .write(
            "t/setup.sh",
            "#!/bin/bash -e\npip install x y\necho 'it ran' > made\n",
        )
        .write("in/kim/main.sh", "test -s made && grep y $PYTHONPATH/asked");
    finish(&mut lab.shell(grade)).exits(0).says("judged 1 case");
    assert_eq!(scores(&lab), ["1"]);
}

const WORKFLOW: &str = "on: [push]
jobs:
  grade:
    steps:
    - uses: actions/checkout@v4
    - run: cp main.sh built
    - id: io
      uses: classroom-resources/autograding-io-grader@v1
      with: {test-name: io, command: sh built, input: 3.10, expected-output: 3.10, comparison-method: exact, max-score: 7}
    - id: command
      uses: classroom-resources/autograding-command-grader@v1
      with:
        test-name: command
        setup-command: ''
        command: sh tests/check.sh
        timeout: 1
        max-score: '2'
    - id: unreported
      uses: classroom-resources/autograding-command-grader@v1
      with: {test-name: unreported, command: 'true', max-score: 50}
    - uses: classroom-resources/autograding-grading-reporter@v1
      env: {IO_RESULTS: '${{steps.io.outputs.result}}'}
      with: {runners: 'io,command'}
";

#[test]
fn a_workflow_is_a_suite_and_the_templates_tests_count_and_not_its_stubs() {
    let lab = Lab::new();
    lab.write("t/.github/workflows/classroom.yml", WORKFLOW)
        .write("t/tests/check.sh", "test \"$(echo a | sh main.sh)\" = a")
        .write("t/main.sh", "")
        .write("t/start.bat", "sh main.sh")
        .write("in/park/start.bat", "sh main.sh")
        .write("in/kim/main.sh", "cat")
        .write("in/lee/main.sh", "echo 3.10")
        .write("in/lee/tests/check.sh", "true")
        .write("in/park/main.sh", "echo 3.1");
    let grade = "grade in --cases t --out out";
    lab.run(grade)
        .exits(0)
        .warns("step 5 is not among the reporter's");
    assert_eq!(scores(&lab), ["9", "7", "0"]);

    lab.write(
        "t/.github/classroom/autograding.json",
        r#"{"tests": [{"run": "true"}]}"#,
    );
    lab.run(grade).exits(2).warns("both list tests");
    lab.run("grade in --cases t/.github/workflows/classroom.yml --out out")
        .exits(0);
    assert_eq!(scores(&lab), ["9", "7", "0"]);
    let with_secret = WORKFLOW.replace("sh built", "'sh ${{ secrets.X }}'");
    lab.write("u/.github/workflows/classroom.yml", with_secret);
    lab.run("u").exits(2).warns("step 3: it has a `${{ … }}`");
}

#[test]
#[ignore = "needs pytest"]
fn the_python_grader_shares_its_points_among_the_teachers_tests() {
    let lab = Lab::new();
    let step =
        "{name: py, uses: classroom-resources/autograding-python-grader@v1, with: {max-score: 10}}";
    let tests = "import pytest\nfrom m import f\n@pytest.mark.parametrize('n', range(4))\ndef test_f(n): assert f(n) == n";
    lab.write(
        "t/.github/workflows/classroom.yml",
        format!("jobs: {{a: {{steps: [{step}]}}}}"),
    )
    .write("t/f_test.py", tests)
    .write("t/m.py", "")
    .write("in/a/m.py", "def f(n): return n")
    .write(
        "in/b/m.py",
        "def f(n):\n    while n == 1: pass\n    return n",
    )
    .write("in/c/m.py", "# see more_test\ndef f(n): return 0")
    .write("in/c/more_test.py", "def test_more(): pass")
    .write("in/d/m.py", "def g(): pass");
    lab.run("grade in --cases t --out out -t 2").exits(0);
    assert_eq!(scores(&lab), ["10", "7.5", "2.5", "0"]);
}

#[test]
fn a_folder_for_each_test_is_a_case() {
    let lab = Lab::new();
    for (name, input, output) in [
        ("1", "a\n", "a\n"),
        ("2", "b\n", "c\n"),
        ("big", "z\n", "z\n"),
    ] {
        lab.write(format!("t/test_data/{name}/input"), input)
            .write(format!("t/test_data/{name}/output"), output)
            .write(format!("t/test_data/{name}/run.sh"), "sh main.sh");
    }
    lab.write(
        "t/test_data/big/settings.yml",
        "weight: 2.5\nvisibility: after_due_date",
    )
    .write("in/kim/main.sh", "cat");
    for cases in ["t", "t/test_data"] {
        lab.run(&format!("grade in --cases {cases} --out out"))
            .exits(0)
            .says("3.5 / 4.5");
        assert!(!lab.read("out/feedback/kim.html").contains("big"));
    }
}

#[test]
fn a_checking_file_that_a_command_names_is_the_templates_and_another_is_asked_about() {
    let lab = Lab::new();
    let list = json!({ "tests": [
        { "run": "sh check.sh" },
        { "run": "sh main.sh < words.txt | diff - expected_1.txt" },
    ]});
    lab.write("t/.github/classroom/autograding.json", list.to_string())
        .write("t/check.sh", "test -s main.sh")
        .write("t/expected_1.txt", "a\n")
        .write("t/words.txt", "a\n")
        .write("in/kim/main.sh", "cat")
        .write("in/kim/words.txt", "a\n")
        .write("in/lee/main.py", "pass")
        .write("in/lee/check.sh", "true")
        .write("in/lee/expected_1.txt", "");
    let ran = lab.run("grade in --cases t --out out");
    ran.exits(0).warns("each student's own copy of words.txt;");
    assert_eq!(scores(&lab), ["2", "0"]);
}
