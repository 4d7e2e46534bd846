//! Cases with arguments, commands, files, exit codes and stderr, and the forgiving comparisons.

use crate::support::*;

fn lab(solver: &str, files: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    lab.write("harness.toml", SH).write("tool.sh", solver);
    for (name, text) in files {
        lab.write(
            if name.starts_with("tests/") {
                name.to_string()
            } else {
                format!("cases/{name}")
            },
            text,
        );
    }
    lab
}

#[test]
fn a_failure_says_which_part_differed() {
    let case = [
        ("1.args", "'a b' c"),
        ("1.files/sub/given", "7"),
        ("1.out", "a b"),
        ("1.err", "c"),
        ("1.rc", "3\n"),
        ("1.expect/made", "7"),
    ];
    let right = r#"echo "$1"; echo $2 >&2; cp sub/given made; exit 3"#;
    for (from, to, verdict, message) in [
        ("", "", "AC", "passed"),
        (
            "$1",
            "x",
            "WA",
            "stdout: line 1, token 1: expected a, got x",
        ),
        ("$2", "x", "WA", "stderr: line 1: expected c, got x"),
        (
            "exit 3",
            "exit 0",
            "WA",
            "exit code: expected 3, got 0; the output was right",
        ),
        (
            "cp sub/given",
            "echo 8 >",
            "WA",
            "the file made: line 1: expected 7, got 8",
        ),
        ("cp", "true", "WA", "it left no file made"),
        ("exit 3", "kill -SEGV $$", "RE", "SIGSEGV"),
    ] {
        lab(&right.replacen(from, to, 1), &case)
            .judge("tool.sh")
            .verdicts(verdict)
            .says(message);
    }
}

#[test]
fn what_is_not_stated_is_not_checked_and_a_stray_log_changes_nothing() {
    let files = [
        ("1.in", ""),
        ("1.out", "x"),
        ("1.err", "old log"),
        ("2.rc", "0"),
        ("3.args", "a"),
    ];
    lab("echo x; echo y >&2", &files)
        .judge("tool.sh")
        .verdicts("AC AC NA")
        .never("warning");
    lab("exit 1", &[("1.args", ""), ("1.out", "")])
        .judge("tool.sh")
        .verdicts("RE");
}

#[test]
fn a_bad_companion_is_named_and_not_charged_to_the_solver() {
    let ran = lab(
        "true",
        &[("1.rc", "zero"), ("2.args", "'a"), ("3.files", "")],
    )
    .judge("tool.sh");
    ran.verdicts("JE JE JE")
        .says("1.rc must hold one exit code")
        .says("2.args: a quotation mark")
        .says("must be a folder");
}

#[test]
fn a_link_in_place_of_an_output_leads_to_no_answer() {
    let lab = lab("", &[("1.expect/out/result", "secret")]);
    lab.write(
        "tool.sh",
        format!("ln -s {} out", lab.path("cases/1.expect/out").display()),
    );
    lab.judge("tool.sh")
        .verdicts("WA")
        .says("it left no file out/result");
}

#[test]
fn a_command_sees_the_suites_files_but_no_answer_and_no_other_hidden_case() {
    let files = [
        ("s/1.run", "./tool; find cases -type f | sort"),
        ("s/1.in", "a"),
        ("s/1.out", "hi\ncases/s/1.in\ncases/s/data.txt"),
        ("s/data.txt", ""),
        ("s/hid/1.run", "find cases -type f | sort"),
        ("s/hid/1.in", "b"),
        (
            "s/hid/1.out",
            "cases/s/1.in\ncases/s/data.txt\ncases/s/hid/1.in",
        ),
        ("s/hid/2.in", "c"),
        ("s/hid/2.out", "hi"),
    ];
    let lab = lab("cat > /dev/null; echo hi", &files);
    lab.add_settings("[suite.s.group.hid]\nhidden = true")
        .judge("tool.sh --show-hidden")
        .verdicts("AC AC AC");
}

#[test]
fn an_ostep_tests_folder_runs_as_it_lies() {
    let mut files = vec![
        ("tests/1.in", "a \n"),
        ("tests/2a.in", "b"),
        ("tests/2.other", "b"),
        ("tests/3.pre", "echo new > tests/3.out"),
    ];
    let cases = [
        ("./tool tests/1.in", "a \n"),
        ("./tool tests/2a.in > tests-out/2.other", ""),
        ("cat tests/3.out; echo new", "old\n"),
    ];
    let named: Vec<_> = cases
        .iter()
        .zip(1..)
        .flat_map(|((run, out), nth)| {
            [
                ("run", *run),
                ("out", out),
                ("err", ""),
                ("rc", "0\n"),
                ("desc", "a title"),
            ]
            .map(|(end, text)| (format!("tests/{nth}.{end}"), text))
        })
        .collect();
    files.extend(named.iter().map(|(name, text)| (name.as_str(), *text)));
    let lab = lab("cat $1", &files);
    for args in ["tool.sh", "tests tool.sh", ""] {
        lab.judge(args)
            .verdicts("AC AC AC")
            .says("a title")
            .never("warning");
    }
    lab.write("tool.sh", "tr -d ' ' < $1")
        .judge("tool.sh")
        .verdicts("WA AC AC")
        .says("command:");
}

#[test]
fn cases_can_stand_in_the_settings_alone() {
    let lab = lab("echo \"Hello, $1\"; exit ${2:-0}", &[]);
    lab.add_settings(
        "[case.greets]\nargs = ['Kim']\nstdout = 'hello, kim'\nignore-case = true\npoints = 3\ntitle = 'By name'\n\
         [case.piped]\nrun = './tool a | wc -l'\nstdout = '1'\ncompare = 'numbers'\n\
         [case.secret]\nargs = 'a 1'\nexit = 2\nhidden = true\n\
         [suite.other.case.empty]\nargs = []\n",
    );
    let ran = lab.judge("tool.sh");
    assert_eq!(
        ran.verdicts("AC AC WA NA")
            .says("By name")
            .says("hidden case")
            .column("id"),
        ["greets", "piped", "secret", "other/empty"]
    );
    assert_eq!(
        [
            &ran.report["runs"][0]["score"],
            &ran.report["runs"][0]["max_score"]
        ],
        [4, 6]
    );
    lab.add_settings("[case.bad]\ncompare = 'regex'\nstdout = 'a(b'")
        .run("tool.sh")
        .exits(2)
        .warns("harness.toml:22: the regular expression does not compile at character 2");
}

#[test]
fn the_forgiving_modes_find_the_answer_among_prompts() {
    for (answer, options, verdict) in [
        ("Sum: 7\nbye", "--compare contains", "AC"),
        ("bye\nSum: 7", "--compare contains", "WA"),
        ("SUM: 7", "--compare contains --ignore-case", "AC"),
        (r"Sum: \d$", "--compare regex", "AC"),
        (r"^SUM\D", "--compare regex --ignore-case", "WA"),
        ("7.0", "--compare numbers", "AC"),
        ("7 7", "--compare numbers", "WA"),
        ("7.001", "--compare numbers --tolerance 0.01", "AC"),
        ("enter a: sum: 7\nBYE", "--ignore-case", "AC"),
    ] {
        lab(
            "echo 'Enter a: Sum: 7'; echo bye",
            &[("1.in", ""), ("1.out", answer)],
        )
        .judge(&format!("tool.sh {options}"))
        .verdicts(verdict);
    }
    let prompting = |answer| lab("echo 'Enter a: 17'", &[("1.in", ""), ("1.out", answer)]);
    prompting("17")
        .judge("tool.sh")
        .says("right except for prompts or other words: --compare contains would pass");
    prompting("7").judge("tool.sh").never("would pass");
    prompting("[")
        .run("tool.sh --compare regex")
        .exits(2)
        .warns("cases/1.out: the regular expression");
}

#[test]
fn bless_runs_a_case_with_its_arguments() {
    let lab = lab("echo $1", &[("1.args", "word")]);
    lab.run("bless tool.sh").exits(0);
    assert_eq!(lab.read("cases/1.out"), "word\n");
}
