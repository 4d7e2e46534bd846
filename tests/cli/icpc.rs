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
    package("type: multi-pass")
        .judge("p -s cat")
        .exits(2)
        .verdicts("JE JE")
        .says("multi-pass are not supported");
    package("languages: [c]\nlimits: {code: 1}")
        .run("p -s cat")
        .warns("not applied: languages, limits.code");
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

#[test]
fn an_empty_problem_yaml_draws_a_warning() {
    package("").run("p -s cat").warns("problem.yaml is empty");
}
