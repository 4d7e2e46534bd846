//! What may decide a verdict: one run, a fact about the machine, and an answer that checks something.

use serde_json::json;

use crate::support::*;

#[test]
fn a_repeated_case_lists_its_attempts_unless_it_is_hidden() {
    let lab = Lab::new();
    lab.case("1", "", "1\n")
        .script("killed", "kill -9 $$")
        .script("wrong", "echo 2");
    let ran = lab.judge("-s killed --no-diagnosis");
    ran.verdicts("RE")
        .says("run again after RE: something killed it");
    let attempts = ran.cases()[0]["attempts"].as_array().unwrap();
    let listed: Vec<_> = attempts
        .iter()
        .map(|run| json!([run["verdict"], run["reason"]]))
        .collect();
    assert_eq!(listed, [json!(["RE", null]), json!(["RE", "killed"])]);
    assert!(lab.judge("-s wrong").cases()[0].get("attempts").is_none());

    lab.write(
        "harness.toml",
        "[case.secret]\nstdout = '1'\nhidden = true\n",
    );
    std::fs::remove_dir_all(lab.path("cases")).unwrap();
    let ran = lab.judge("-s killed --no-diagnosis");
    ran.verdicts("RE").never("run again");
    assert!(ran.cases()[0].get("attempts").is_none());
}

#[test]
fn a_solver_cannot_claim_that_a_tool_is_missing() {
    let lab = Lab::new();
    lab.case("1", "", "1\n")
        .write("harness.toml", "run = 'sh main.sh extra'");
    for claim in [
        "sh: 1: dotnet: not found",
        "sh: 1: extra: not found",
        "python3: No module named pytest",
    ] {
        lab.write("work/main.sh", format!("echo '{claim}' >&2; echo 0"));
        lab.judge("-s work --no-diagnosis").verdicts("WA");
    }
    lab.write("harness.toml", "run = 'sh main.sh | no-such-filter'");
    lab.judge("-s work --no-diagnosis")
        .verdicts("JE")
        .says("`no-such-filter` is needed");
}

#[test]
#[ignore = "needs Python with venv"]
fn pytest_is_missing_only_if_python_cannot_import_it() {
    let lab = Lab::new();
    lab.case("1", "", "1\n")
        .write("work/main.py", "")
        .write("harness.toml", "run = 'python3 -m pytest'");
    let script = "python3 -m venv --without-pip ../venv; PATH=$(cd ../venv/bin; pwd):$PATH";
    let run = "harness -s work --no-diagnosis";
    finish(&mut lab.shell(&format!("{script}; {run}")))
        .exits(2)
        .says("`pytest` is needed");
    let module = "$(echo ../venv/lib/*/site-packages)/pytest.py";
    lab.write("work/pytest.py", "exit('python3: No module named pytest')");
    finish(&mut lab.shell(&format!("{script}; touch {module}; {run}"))).exits(1);
}

#[test]
#[ignore = "needs a C compiler"]
fn a_source_cannot_claim_that_the_compiler_is_in_trouble() {
    let lab = Lab::new();
    lab.case("1", "", "1\n");
    for source in [
        "_Static_assert(0, \"out of memory\");",
        "#include \"No space left on device\"",
    ] {
        lab.write("main.c", source).judge("main.c").verdicts("CE");
    }
}

#[test]
fn a_case_that_accepts_any_output_is_not_judged() {
    let lab = Lab::new();
    lab.script("solver", "echo 7");
    for (mode, answer) in [("contains", ""), ("regex", "x*"), ("numbers", "Invalid\n")] {
        lab.case("1", "", answer).case("2", "", "7\n");
        lab.judge(&format!("-s solver --compare {mode}"))
            .verdicts("JE AC")
            .exits(2);
    }
}

#[test]
fn a_classroom_test_with_no_expected_output_checks_the_exit_code() {
    let lab = Lab::new();
    let tests = json!([{"name": "a", "run": "cat", "input": "1"}, {"name": "b", "run": "false", "input": "1"}]);
    lab.write("main.sh", "")
        .write("tests.json", tests.to_string());
    lab.judge("tests.json").verdicts("AC RE");
    // This kind of test ignores the exit code.
    let tests = json!([{"name": "a", "type": "io", "run": "false", "comparison": "included"}]);
    lab.write("tests.json", tests.to_string());
    lab.judge("tests.json").verdicts("JE");
}
