//! Verdicts and diffs for awkward pairs of answer and output.

use crate::support::*;

fn compare(answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>, options: &str) -> Ran {
    Lab::new()
        .case("1", "", answer)
        .write("printed", output)
        .judge(&format!("-s 'cat printed' {options}"))
}

#[test]
fn each_mode_gives_its_verdict() {
    let (near, tokens, exact) = ("--tolerance 1e-6", "--compare tokens", "--compare exact");
    for (answer, output, options, verdict, said) in [
        ("0.5", "nan", near, "WA", "got nan"),
        ("0.5", "inf", near, "WA", "got inf"),
        ("1000000000", "1000000001", near, "WA", ""),
        ("9007199254740993", "9007199254740992", near, "WA", ""),
        ("0.0", "-0.000", near, "AC", ""),
        ("1000000.0 2", "1000000.9\n2.0000001", near, "AC", ""),
        (
            "0.3333333",
            "0.33333331",
            "",
            "WA",
            "--tolerance 1e-6 would pass",
        ),
        ("1 2\n", "1\n2\n", "", "WA", "--compare tokens would pass"),
        ("1 2\n", "1\n2\n", tokens, "AC", ""),
        ("7\n", "7", "", "AC", ""),
        ("7\n", "7 \n\n", "", "AC", ""),
        ("7\n", "7\r\n", "", "AC", ""),
        ("7\n", "7", exact, "WA", "⏎"),
        ("7\n", "7 \n\n", exact, "WA", "·"),
        ("7\n", "7\r\n", exact, "WA", "␍"),
        ("\u{FEFF}7\r\n", "7\n", exact, "AC", ""),
        ("7\n", "", "", "WA", "the output is empty"),
        ("7\n", "7\n8\n", "", "WA", "the output goes on with 8"),
        ("", "", "", "AC", ""),
        ("a b\n", "a\u{A0}b\n", "", "WA", "\\u{00A0}"),
        ("YES\n", "yes\n", "", "WA", "upper and lower case"),
        (
            "1\n2 3 4\n",
            "1\n2 9 4\n",
            "",
            "WA",
            "line 2, token 2: expected 3, got 9",
        ),
    ] {
        compare(answer, output, options)
            .verdicts(verdict)
            .exits(i32::from(verdict == "WA"))
            .says(said);
    }
}

#[test]
fn bytes_are_compared_before_any_decoding() {
    compare(b"\xFF", b"\xFE", "")
        .verdicts("WA")
        .says(r"expected \xFF, got \xFE");
}

#[test]
fn stderr_is_kept_apart_and_an_exit_code_beats_the_right_output() {
    let lab = Lab::new();
    lab.probe("warn debugging; say 7", "7", "")
        .verdicts("AC")
        .never("debugging");
    lab.probe("warn debugging; say 8", "7", "")
        .verdicts("WA")
        .says("stderr:");
    lab.probe("say 7; exit 3", "7", "")
        .verdicts("RE")
        .says("exit code 3; the output was right");
}

#[test]
fn a_wide_tolerance_draws_a_warning() {
    compare("1.0", "1.5", "--tolerance 6")
        .verdicts("AC")
        .warns("write 1e-6");
}

#[test]
fn marks_line_up_under_korean_text() {
    let ran = compare("가나다 1 끝\n", "가나다 2 끝\n", "");
    ran.says("       + 가나다 2 끝\n                ^\n");
}

#[test]
fn a_diff_is_a_window_that_says_what_it_leaves_out() {
    let lines = |odd: usize| {
        (1..=500)
            .map(|nth| format!("{}\n", if nth == odd { 0 } else { nth }))
            .collect::<String>()
    };
    let ran = compare(lines(0), lines(250), "");
    ran.says("line 250: expected 250, got 0")
        .says("248 │ 248")
        .never("240 │")
        .says("the answer has 500 lines");
    let words = |odd| lines(odd).replace('\n', " ");
    compare(words(0), words(250), "")
        .says("token 250")
        .says("249 0 251")
        .says("…")
        .never(" 100 ");
}

#[test]
fn a_diff_is_side_by_side_where_it_fits() {
    let lab = Lab::new();
    lab.case("1", "same\nleft\n", "same\nright\n");
    let at = |columns| finish(lab.command("-s cat --side-by-side").env("COLUMNS", columns));
    assert!(
        at("100")
            .stdout
            .lines()
            .any(|line| line.contains("│ right") && line.contains("│ left"))
    );
    assert!(
        !at("20")
            .stdout
            .lines()
            .any(|line| line.contains("│ right") && line.contains("│ left"))
    );
}

#[test]
fn numbered_answers_are_counted() {
    compare("#1 5\n#2 6\n#3 7\n#4 8\n", "#1 5\n#2 0\n#3 7\n", "")
        .says("2 of 4 numbered cases match, wrong: #2 #4");
}

#[test]
fn a_space_before_a_line_is_shown_with_the_word_after_it() {
    let lab = Lab::new();
    lab.case("1", " 42\n", "42\n")
        .judge("-s cat")
        .says("expected 42, got \"·42\"");
}
