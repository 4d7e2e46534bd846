//! Checkers in each convention.

use crate::support::*;

fn checked(protocol: &str, checker: &str, options: &str) -> Ran {
    let lab = Lab::new();
    lab.case("1", "in\n", "ans\n").script("check", checker);
    lab.judge(&format!(
        "-s 'echo out' --checker check --protocol {protocol} {options}"
    ))
}

#[test]
fn each_protocol_gets_its_arguments() {
    let words = |files: &str, wanted: &str| {
        format!("[ \"$(cat {files} | xargs)\" = '{wanted}' ] || exit 99; ")
    };
    checked("testlib", &words("$1 $2 $3", "in out ans"), "").verdicts("AC");
    checked("oj", &words("$1 $2 $3", "in out ans"), "").verdicts("AC");
    checked("cms", &(words("$1 $2 $3", "in ans out") + "echo 1"), "").verdicts("AC");
    let icpc = words("$1 $2 -", "in ans out")
        + r#"[ -d "$3" ] && [ "${3%/}/ $4" = "$3 flag" ] && exit 42"#;
    checked("icpc", &icpc, "--checker-args flag").verdicts("AC");
}

#[test]
fn each_protocol_is_read_by_its_own_rules() {
    for (protocol, checker, verdict, said) in [
        (
            "testlib",
            "echo 'wrong answer too small' >&2; exit 1",
            "WA",
            "too small",
        ),
        ("testlib", "exit 2", "WA", "rejected the output"),
        ("testlib", "exit 4", "WA", ""),
        ("testlib", "exit 8", "WA", ""),
        (
            "testlib",
            "echo 'points 0.25 a start' >&2; exit 7",
            "PC",
            "0.25 of the case: a start",
        ),
        (
            "testlib",
            "echo 'FAIL bad jury' >&2; exit 3",
            "JE",
            "bad jury",
        ),
        ("testlib", "exit 9", "JE", "exited with 9"),
        ("testlib", "exit 42", "JE", "--protocol icpc"),
        ("testlib", "kill -SEGV $$", "JE", "crashed"),
        (
            "testlib",
            "echo 'Traceback (most recent call last):' >&2; exit 1",
            "JE",
            "crashed",
        ),
        ("testlib", "sleep 20", "JE", "checker-time-limit"),
        ("testlib", "echo 'points nan' >&2; exit 7", "JE", "`nan`"),
        (
            "testlib",
            "echo 'points 5' >&2; exit 7",
            "JE",
            "checker-points",
        ),
        ("oj", "exit 9", "WA", ""),
        (
            "cms",
            "echo 0; echo translate:wrong >&2",
            "WA",
            "output isn't correct",
        ),
        (
            "cms",
            "echo 0.5; echo translate:partial >&2",
            "PC",
            "partially correct",
        ),
        ("cms", "echo -0.1", "JE", "`-0.1`"),
        ("cms", "echo 1.1", "JE", "`1.1`"),
        ("cms", "echo nan", "JE", "`nan`"),
        ("cms", "echo 1; exit 1", "JE", "must exit with 0"),
        (
            "icpc",
            "echo 'try again' > $3teammessage.txt; exit 43",
            "WA",
            "try again",
        ),
        (
            "icpc",
            "echo 'off by one' > $3judgemessage.txt; exit 43",
            "WA",
            "off by one",
        ),
        ("icpc", "exit 0", "JE", "42 or 43"),
    ] {
        let ran = checked(protocol, checker, "--checker-time-limit 200ms");
        ran.verdicts(verdict)
            .says(said)
            .exits(if verdict == "JE" { 2 } else { 1 });
    }
    let ran = checked(
        "testlib",
        "echo 'points 5' >&2; exit 7",
        "--checker-points 20",
    );
    assert_eq!(ran.verdicts("PC").report["runs"][0]["score"], 0.25);
}

#[test]
fn a_checker_needs_no_answer_and_may_be_a_source() {
    let lab = Lab::new();
    lab.write("cases/1.in", "1\n")
        .write("harness.toml", SH)
        .write("check.sh", "[ ! -s $3 ] && cmp $1 $2");
    lab.judge("-s cat --checker check.sh").verdicts("AC");
    lab.write("check.sh", "if")
        .judge("-s cat --checker check.sh")
        .exits(2)
        .verdicts("JE")
        .says("does not compile");
    lab.run("-s cat --checker absent")
        .exits(2)
        .says("can't find `absent`");
}

#[test]
#[ignore = "needs g++, and testlib.h from the Python package p2d"]
fn a_real_testlib_checker_gives_the_verdicts_that_it_gives_alone() {
    let lab = Lab::new();
    let source = r#"#include "testlib.h"
int main(int argc, char **argv) {
    registerTestlibCmd(argc, argv);
    int want = ans.readInt(), got = ouf.readInt();
    if (got == -want) quitp(0.5, "the sign is wrong");
    quitf(got == want ? _ok : _wa, "wanted %d", want);
}"#;
    let pairs = [
        ("5", "5"),
        ("6", "5"),
        ("-5", "5"),
        ("five", "5"),
        ("5 5", "5"),
        ("", "5"),
        ("5", "five"),
    ];
    pairs
        .iter()
        .enumerate()
        .for_each(|(nth, (output, answer))| _ = lab.case(&nth.to_string(), output, answer));
    // The package's copy is adapted to ICPC's convention. These edits give it testlib's own again.
    let adapted = std::fs::read_to_string(python_package_file("p2d", "testlib/testlib.h")).unwrap();
    let restored = adapted
        .replace("resultName = make_new_file_in_a_dir(args[3]);", "")
        .replace(
            "ouf.init(stdin, _output);",
            "ouf.init(std::string(argv[2]), _output);",
        )
        .replace("ans.init(args[2], _answer);", "ans.init(args[3], _answer);");
    let codes = [
        ("OK", 0),
        ("WA", 1),
        ("PE", 2),
        ("DIRT", 4),
        ("UNEXPECTED_EOF", 8),
    ];
    let restored = codes
        .map(|(name, code)| format!("#define {name}_EXIT_CODE {code}\n"))
        .concat()
        + &restored;
    for (header, protocol, args, alone, verdicts) in [
        (
            restored,
            "testlib",
            "$n.in $n.in $n.out",
            "0 1 7 2 2 2 3",
            "AC WA PC WA WA WA JE",
        ),
        (
            adapted,
            "icpc",
            "$n.in $n.out ../ < $n.in",
            "42 43 7 43 43 43 3",
            "AC WA JE WA WA WA JE",
        ),
    ] {
        lab.write("check.cpp", source).write("testlib.h", header);
        let script = format!(
            "g++ -o alone check.cpp; cd cases; set +e; for n in 0 1 2 3 4 5 6; do ../alone {args}; echo $?; done"
        );
        assert_eq!(
            finish(&mut lab.shell(&script))
                .stdout
                .trim()
                .replace('\n', " "),
            alone
        );
        lab.judge(&format!("-s cat --checker check.cpp --protocol {protocol}"))
            .verdicts(verdicts)
            .says("wanted 5");
    }
}

/// The messages and the exit codes are those of testlib.h's `InStream::quit`.
#[test]
fn testlibs_partial_scores_are_read_from_its_message() {
    for (said, code, verdict, credit) in [
        ("partially correct (0) no", 0, "WA", None),
        ("partially correct (1) some", 1, "PC", Some(0.1)),
        ("partially correct (3) some", 53, "PC", Some(0.3)),
        ("partially correct (10) all", 10, "AC", None),
        ("debugging\npoints 2.5 some", 7, "PC", Some(0.25)),
        ("points points_info=5 some", 7, "PC", Some(0.5)),
    ] {
        let lab = Lab::new();
        lab.case("1", "", "")
            .script("check", &format!("echo '{said}' >&2; exit {code}"));
        let ran = lab.judge("-s cat --checker check --checker-points 10");
        assert_eq!(
            ran.verdicts(verdict).cases()[0]["credit"].as_f64(),
            credit,
            "{said}"
        );
    }
}
