//! ICPC problem packages, and their default comparison.

use crate::support::*;

fn package(yaml: &str) -> Lab {
    let lab = Lab::new();
    lab.write("p/problem.yaml", yaml)
        .write("p/data/sample/1.in", "Yes 1.01\n")
        .write("p/data/sample/1.ans", "yes 1\n");
    lab.write("p/data/secret/g/1.in", "2\n")
        .write("p/data/secret/g/1.ans", "2\n")
        .write("p/data/secret/g/1.out", "no");
    lab.write("p/data/invalid_input/1.in", "x")
        .write("p/submissions/accepted/1.in", "x");
    lab
}

#[test]
fn a_legacy_package_brings_its_flags_and_limits() {
    let lab = package("name: Echo\nvalidator_flags: float_tolerance 0.1\nlimits:\n  memory: 100\n");
    let ran = lab.write("p/.timelimit", "3\n").judge("p -s cat");
    assert_eq!(
        ran.verdicts("AC AC").never("problem.yaml").column("id"),
        ["data/sample/1", "data/secret/g/1"]
    );
    assert_eq!(
        (
            ran.figure("time_limit_ms"),
            &ran.report["suites"][0]["memory_limit_kib"]
        ),
        (3000.0, &102_400.into())
    );
    lab.write(
        "p/data/sample/testdata.yaml",
        "output_validator_flags: case_sensitive",
    )
    .judge("p -s cat")
    .verdicts("WA AC");
}

#[test]
fn a_packages_own_validator_runs() {
    let validator = r#"[ "$4" = lenient ] && exit 42; exit 43"#;
    let lab = package("validation: custom\nvalidator_flags: lenient");
    lab.script("p/output_validators/v/run", validator)
        .judge("p -s true")
        .verdicts("AC AC")
        .warns("no time limit");
    let lab = package("problem_format_version: 2025-09\nlimits: {time_limit: 1.5}");
    lab.script("p/output_validator/run", validator).write(
        "p/data/secret/test_group.yaml",
        "output_validator_args: [lenient]",
    );
    assert_eq!(
        lab.judge("p -s true")
            .verdicts("WA AC")
            .figure("time_limit_ms"),
        1500.0
    );
    lab.write("p/problem.yaml", "type: interactive").script(
        "p/output_validator/run",
        "echo hi; read x; [ $x = hi ] && exit 42",
    );
    lab.judge("p -s 'head -n1'").verdicts("AC AC");
}

#[test]
fn what_is_not_supported_is_named() {
    for (yaml, file, text, named) in [
        (
            "type: submit-answer",
            "x",
            "",
            "submit-answer are not supported",
        ),
        ("", "static_validator/run", "", "static_validator/"),
        (
            "type: scoring",
            "data/testdata.yaml",
            "grading: custom",
            "custom grader",
        ),
        (
            "type: scoring",
            "data/testdata.yaml",
            "reject_score: 1",
            "reject_score",
        ),
        (
            "type: scoring",
            "data/testdata.yaml",
            "grader_flags: min",
            "min of several groups",
        ),
        (
            "type: scoring",
            "data/secret/test_group.yaml",
            "max_score: unbounded",
            "no highest score",
        ),
    ] {
        package(yaml)
            .write(format!("p/{file}"), text)
            .judge("p -s cat")
            .exits(2)
            .verdicts("JE")
            .says(named);
    }
    package("colour: red\nlimits: {mood: 1}")
        .run("p -s cat")
        .warns("not applied: colour, limits.mood");
    package("validator_flags: sloppy")
        .run("p -s cat")
        .exits(2)
        .warns("`sloppy` is not a flag");
    package("limits: [")
        .run("p -s cat")
        .exits(2)
        .warns("p/problem.yaml");
}

#[test]
#[ignore = "needs g++, and the default validator from the Python package bapctools"]
fn our_flags_agree_with_the_default_validator() {
    let lab = Lab::new();
    let source = python_package_file(
        "bapctools",
        "resources/support/default_output_validator.cpp",
    );
    finish(
        lab.program("g++", "-std=c++20 -O1 -o validator")
            .arg(source),
    )
    .exits(0);
    let mut rng = fastrand::Rng::with_seed(4);
    #[rustfmt::skip]
    let alike: &[&[&str]] = &[
        &["yes", "YES", "Yes", "yes!"], &["1", "1.0", "+1", "1.", "01", "1e0", "1.1", "0.9", "1.11", "1.001", "1x"],
        &["0", "-0", "0.0", ".05", "0.1", "-0.1", "1e-30", "0x0"], &["nan", "NaN", "inf", "INF", "1e5000"],
        &["1000", "1001", "1100", "1100.1", "900", "1E3"], &["9007199254740993", "9007199254740992"], &["가", "각"],
    ];
    for nth in 0..600 {
        let mut texts = [String::new(), String::new()];
        for _ in 0..rng.usize(..4) {
            let (words, spaces) = (
                rng.choice(alike).unwrap(),
                [" ", " ", "\n", "\n", "  ", "\t", "\r\n", ""],
            );
            let mut pieces = [*rng.choice(*words).unwrap(), rng.choice(spaces).unwrap()];
            texts[0].extend(pieces);
            match rng.usize(..4) {
                0 | 1 => pieces[0] = rng.choice(*words).unwrap(),
                2 => pieces[1] = rng.choice(spaces).unwrap(),
                _ => {}
            }
            texts[1].extend(pieces);
        }
        lab.case(&nth.to_string(), &texts[1], &texts[0]);
    }
    for flags in [
        "",
        "case_sensitive",
        "space_change_sensitive",
        "float_tolerance 0.1",
        "float_absolute_tolerance 0.1 case_sensitive",
        "float_relative_tolerance 1e-3 space_change_sensitive",
        "float_tolerance 0",
    ] {
        let options = format!("-s cat --raw --protocol icpc --checker-args '{flags}'");
        let (ours, through_us) = (
            lab.judge(&options),
            lab.judge(&format!("{options} --checker validator")),
        );
        let script = format!(
            "for n in $(seq 0 599); do ./validator cases/$n.in cases/$n.out ./ {flags} < cases/$n.in > /dev/null 2>&1 || echo $?; done"
        );
        let alone = finish(&mut lab.shell(&script))
            .stdout
            .replace("42", "AC")
            .replace("43", "WA");
        assert!(alone.matches("AC").count() > 100 && alone.matches("WA").count() > 100);
        for (nth, verdict) in alone.lines().enumerate() {
            let pair = ["out", "in"].map(|end| lab.read(&format!("cases/{nth}.{end}")));
            assert_eq!(
                [&ours, &through_us].map(|ran| &ran.cases()[nth]["verdict"]),
                [verdict; 2],
                "{flags}: {pair:?}"
            );
        }
    }
}

fn samples(yaml: &str) -> Lab {
    let lab = Lab::new();
    lab.write("p/problem.yaml", yaml)
        .write("p/.timelimit", "2")
        .write("p/data/sample/1.in", "1\n")
        .write("p/data/sample/1.ans", "1\n");
    lab
}

#[test]
fn a_package_that_lacks_its_secret_cases_is_refused() {
    let recipes = "data: {secret: {data: [{a: gen 1}, {g: {data: {b: {copy: b}}}}]}}";
    for (file, text, step) in [
        ("data/generator.sh", "", "run p/data/generator.sh"),
        ("generators/random.py", "", "the programs in p/generators"),
        ("generators/generators.yaml", recipes, "`bt generate`"),
        ("data/secret/testdata.yaml", "", "copy the jury's cases"),
        (
            "submissions/wrong_answer/a.sh",
            "cat",
            "copy the jury's cases",
        ),
    ] {
        let lab = samples("name: Echo");
        lab.write(format!("p/{file}"), text)
            .judge("p -s cat")
            .verdicts("JE")
            .exits(2)
            .says(step)
            .says("name p/data/sample");
        lab.judge("p/data/sample -s cat")
            .verdicts("AC")
            .says("only samples");
        for name in ["a.in", "a.ans", "g/b.in", "g/b.ans"] {
            lab.write(format!("p/data/secret/{name}"), "2\n");
        }
        lab.judge("p -s cat")
            .verdicts("AC AC AC")
            .never("only samples");
    }
    let lab = package("name: Echo");
    lab.write("p/data/secret/large/testdata.yaml", "")
        .judge("p -s cat")
        .verdicts("JE")
        .says("p/data/secret/large: it holds no cases");
    lab.write("p/generators/generators.yaml", recipes)
        .judge("p -s cat")
        .verdicts("JE")
        .says("2 secret cases");
}

#[test]
fn a_package_with_some_of_its_cases_or_without_its_comparison_is_refused() {
    for (count, cases) in [("5", 5), ("[1, 2, 4]", 3), ("'-1..=2'", 4)] {
        let recipes =
            format!("data: {{secret: {{data: [{{a: {{generate: g, count: {count}}}}}]}}}}");
        package("name: Echo")
            .write("p/generators/generators.yaml", recipes)
            .judge("p -s cat")
            .verdicts("JE")
            .says(&format!("{cases} secret cases"));
    }
    let lab = package("name: Echo");
    lab.write("p/domjudge-problem.ini", "special_compare=''\n")
        .judge("p -s cat")
        .verdicts("WA AC");
    lab.write("p/domjudge-problem.ini", "special_compare='float'\n");
    lab.judge("p -s cat")
        .verdicts("JE")
        .says("give --checker or --compare");
    lab.judge("p -s cat --compare tokens").verdicts("WA AC");
    lab.write("p/data/secret/lost.ans", "1")
        .judge("p -s cat --compare tokens")
        .verdicts("JE")
        .says("lost.ans");
}

#[test]
fn samples_that_are_all_there_is_are_judged() {
    let lab = samples("name: Echo");
    lab.judge("p -s cat").verdicts("AC").says("only samples");
    lab.write("p/generators/generators.yaml", "data: {secret: {data: []}}")
        .write("p/submissions/accepted/a.sh", "cat")
        .judge("p -s cat")
        .verdicts("AC");
}

#[test]
fn a_legacy_validator_is_used_or_ruled_out() {
    let with = |yaml| {
        let lab = package(yaml);
        lab.script("p/output_validators/v.sh", "exit 42")
            .write("p/output_validators/codes.h", "")
            .write("p/output_validators/README.md", "");
        lab
    };
    with("validation: custom")
        .judge("p -s true")
        .verdicts("AC AC");
    with("validation: default")
        .judge("p -s true")
        .verdicts("WA WA");
    with("problem_format_version: 2023-07-draft")
        .judge("p -s true")
        .verdicts("AC AC");
    with("name: Echo")
        .judge("p -s true")
        .verdicts("JE")
        .says("add `validation: custom`");
    with("validation: custom")
        .script("p/output_validators/w.sh", "exit 43")
        .judge("p -s true")
        .verdicts("JE")
        .says("several validators");
}

#[test]
fn a_legacy_groups_flags_may_be_a_map() {
    let lab = package("name: Echo");
    let file = "p/data/testdata.yaml";
    lab.write(
        file,
        "output_validator_flags: {name: v, flags: float_tolerance 1e-1}",
    )
    .judge("p -s cat")
    .verdicts("AC AC");
    lab.write(file, "output_validator_flags: {name: v}")
        .judge("p -s cat")
        .verdicts("WA AC");
    lab.write(file, "output_validator_flags: {float_tolerance: 1}")
        .run("p -s cat")
        .exits(2)
        .warns("testdata.yaml");
}

#[test]
fn a_wrong_solution_that_may_not_time_out_is_timed_too() {
    let lab = package(
        "problem_format_version: 2025-09\nvalidator_flags: float_tolerance 0.1\nlimits: {time_resolution: 30}",
    );
    lab.write("p/submissions/accepted/right.sh", "cat")
        .write("p/submissions/wrong_answer/two.sh", "echo 2");
    let stated = "p/submissions/submissions.yaml";
    lab.write(stated, "accepted: {use_for_time_limit: false}");
    finish(&mut lab.with_own_cache("p -s cat"))
        .says("that wrong_answer/two.sh takes")
        .warns("timing the jury's solutions: 0 of 2");
    finish(&mut lab.with_own_cache("p -s cat")).never("timing");
    lab.write(stated, "wrong_answer/two.sh: {use_for_time_limit: false}")
        .run("p -s cat")
        .says("that accepted/right.sh takes");
    lab.write(stated, "accepted: {use_for_time_limit: maybe}")
        .run("p -s cat")
        .exits(2)
        .warns("write true, false, lower or upper");
}

#[test]
fn a_limit_from_a_run_that_had_to_wait_is_not_kept() {
    let lab = package(
        "validator_flags: float_tolerance 0.1\nlimits: {time_resolution: 0.001, time_multiplier: 1000}",
    );
    // Sleep stands in for a busy machine: the clock runs, and the CPU time does not.
    lab.write("p/submissions/accepted/right.sh", "sleep 0.5; cat");
    for _ in 0..2 {
        finish(&mut lab.with_own_cache("p -s cat"))
            .warns("timing the jury's solutions")
            .says("measures it again");
    }
}

#[test]
fn audit_looks_for_a_stated_message_in_all_that_the_validator_wrote() {
    let lab = package("problem_format_version: 2025-09\nlimits: {time_limit: 5}");
    let validator = "(seq 20; echo it said $(cat)) > $3/judgemessage.txt; exit 42";
    lab.script("p/output_validator/run", validator)
        .write("p/submissions/accepted/right.sh", "cat");
    for (stated, code) in [
        ("{message: it said 2}", 0),
        ("{message: It said 2}", 1),
        ("{sample: {message: it said 2}}", 1),
    ] {
        lab.write(
            "p/submissions/submissions.yaml",
            format!("accepted/*: {stated}"),
        )
        .run("audit p")
        .exits(code);
    }
}

#[test]
fn an_empty_problem_yaml_draws_a_warning() {
    package("").run("p -s cat").warns("problem.yaml is empty");
}

/// The sample is 0, and the groups `a` and `b` hold 1, 2 and 3, 4, 5. Each answer is its input.
fn scored(yaml: &str, files: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    lab.write(
        "p/problem.yaml",
        format!("type: scoring\nlimits: {{time_limit: 2}}\n{yaml}"),
    );
    for (nth, group) in [
        "sample", "secret/a", "secret/a", "secret/b", "secret/b", "secret/b",
    ]
    .iter()
    .enumerate()
    {
        for ending in ["in", "ans"] {
            lab.write(format!("p/data/{group}/{nth}.{ending}"), format!("{nth}\n"));
        }
    }
    files
        .iter()
        .for_each(|(name, text)| _ = lab.write(format!("p/data/{name}.yaml"), text));
    lab
}

/// Of the solvers that fail one case each, and last of one that fails none.
fn scores(lab: &Lab) -> Vec<f64> {
    let score = |nth| {
        lab.judge(&format!("p -s 'sed s/{nth}/x/'")).report["runs"][0]["score"]
            .as_f64()
            .unwrap()
    };
    (0..7).map(score).collect()
}

#[test]
fn legacy_groups_score_as_the_default_grader_does() {
    assert_eq!(
        scores(&scored("", &[])),
        [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0]
    );
    let with = |a, b| {
        let top = (
            "testdata",
            "on_reject: continue\ngrader_flags: ignore_sample",
        );
        scores(&scored(
            "",
            &[top, ("secret/a/testdata", a), ("secret/b/testdata", b)],
        ))
    };
    assert_eq!(
        with(
            "grader_flags: min\naccept_score: 40",
            "grader_flags: avg\naccept_score: 60"
        ),
        [100.0, 60.0, 60.0, 80.0, 80.0, 80.0, 100.0]
    );
    assert_eq!(
        with("grader_flags: max\naccept_score: 10", "on_reject: break"),
        [13.0, 13.0, 13.0, 10.0, 11.0, 12.0, 13.0]
    );
}

#[test]
fn current_groups_score_with_their_requirements_and_the_validators_scores() {
    let groups = [
        ("secret/a/test_group", "max_score: 40\nrequire_pass: sample"),
        (
            "secret/b/test_group",
            "max_score: 60\nscore_aggregation: sum\nrequire_pass: [secret/a]",
        ),
    ];
    let lab = scored("problem_format_version: 2025-09", &groups);
    assert_eq!(scores(&lab), [0.0, 0.0, 0.0, 80.0, 80.0, 80.0, 100.0]);
    let validator = "case $(cat $1) in 3) echo 5 > $3/score.txt;; 4) echo 0.5 > $3/score_multiplier.txt;; 5) echo $5 > $3/score.txt;; esac; exit 42";
    lab.script("p/output_validator/run", validator);
    let ran = lab.judge("p -s cat --checker-args 'x 0'");
    assert_eq!(
        ran.verdicts("AC AC AC PC PC PC").report["runs"][0]["score"],
        55
    );
    lab.judge("p -s cat --checker-args 'x 21'")
        .verdicts("AC AC AC PC PC JE");
}

#[test]
fn a_case_has_arguments_and_files_and_a_validator_has_constants_and_a_build_script() {
    let lab = package(
        "problem_format_version: 2025-09\nconstants: {word: {value: magic, loud: MAGIC}}\nlimits: {time_limit: 2}",
    );
    lab.write("p/data/secret/g/1.yaml", "args: [notes/a.txt]")
        .write("p/data/secret/g/1.files/notes/a.txt", "magic MAGIC\n")
        .write(
            "p/data/secret/test_group.yaml",
            "output_validator_args: ['{{word.loud}}']",
        )
        .script("p/output_validator/build", "cp source run; chmod +x run")
        .script(
            "p/output_validator/source",
            "[ \"$(cat)\" = \"{{word}} $4\" ] && exit 42; exit 43",
        );
    lab.judge("p -s cat").verdicts("WA AC");
}

#[test]
fn a_validator_may_ask_for_another_pass() {
    let lab = package("problem_format_version: 2025-09\ntype: multi-pass\nlimits: {time_limit: 2}");
    let validator = "[ \"$(cat)\" = \"$(cat $1)\" ] || exit 43\necho >> $3/passes\n[ $(wc -l < $3/passes) -lt ${4:-2} ] && echo again > $3/nextpass.in; exit 42";
    lab.script("p/output_validator/run", validator)
        .judge("p -s cat")
        .verdicts("AC AC");
    lab.judge("p -s 'sed s/again/no/'")
        .verdicts("WA WA")
        .says("pass 2: ");
    lab.judge("p -s cat --checker-args 3")
        .verdicts("JE JE")
        .says("over 2 passes");
}

#[test]
#[ignore = "needs Python"]
fn included_files_languages_and_the_code_limit_apply() {
    let lab = package(
        "validator_flags: float_tolerance 0.1\nlanguages: [python3, cpp]\nlimits: {code: 1, time_limit: 2}",
    );
    lab.write("p/include/python3/given.py", "say = print")
        .write("p/include/default/given.py", "");
    let code = "from given import say\nsay(input())";
    lab.write("a.py", code).judge("p a.py").verdicts("AC AC");
    lab.write("a.py", code.to_string() + &"\n".repeat(1024))
        .judge("p a.py")
        .verdicts("CE CE")
        .says("allows 1 KiB");
    lab.write("p/problem.yaml", "languages: c")
        .judge("p a.py")
        .verdicts("CE CE")
        .says("does not accept python");
}

#[test]
fn the_time_limit_comes_from_the_accepted_solutions_and_audit_checks_them() {
    let lab = package(
        "problem_format_version: 2025-09\nvalidator_flags: float_tolerance 0.1\nlimits: {time_resolution: 7}",
    );
    lab.write("p/submissions/accepted/right.sh", "cat")
        .write("p/submissions/wrong_answer/two.sh", "echo 2");
    assert_eq!(
        lab.judge("p -s cat")
            .says("that accepted/right.sh takes")
            .figure("time_limit_ms"),
        7000.0
    );
    assert_eq!(
        lab.judge("p -s cat -t 3")
            .never("gives no time limit")
            .figure("time_limit_ms"),
        3000.0
    );
    lab.write("p/submissions/accepted/a.hs", "")
        .run("audit p")
        .exits(0)
        .says("all of 2 solutions")
        .says("not run  accepted/a.hs");
    lab.write(
        "p/submissions/submissions.yaml",
        "wrong_answer/*:\n  secret:\n    required: [WA]",
    )
    .run("audit p")
    .exits(1)
    .says("one should be");
    lab.write("p/submissions/submissions.yaml", "").script(
        "p/input_validators/short",
        "[ $(wc -c) -lt 5 ] && exit 42; exit 0",
    );
    lab.run("audit p").exits(1).says("invalid  data/sample/1");
    lab.write("p/submissions/accepted/right.sh", "echo 2")
        .run("audit p")
        .exits(1)
        .says("not as stated: 1 of 2");
}
