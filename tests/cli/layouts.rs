//! Case files as they are downloaded and saved.

use std::os::unix::fs::symlink;

use crate::support::*;

#[test]
fn every_known_layout_pairs_in_a_folder_and_in_a_zip() {
    for (input, answer) in [
        ("#.in", "#.out"),
        ("#.in", "#.ans"),
        ("#.in", "#.sol"),
        ("#.in", "#.ok"),
        ("#.IN", "#.OUT"),
        ("#.in.txt", "#.out.txt"),
        ("#_in.txt", "#_out.txt"),
        ("in/#.txt", "out/#.txt"),
        ("input/#.txt", "output/#.txt"),
        ("input/input0#.txt", "output/output0#.txt"),
        ("input#.txt", "output#.txt"),
        ("#/sample_input.txt", "#/sample_output.txt"),
        ("#/input.txt", "#/output.txt"),
        ("0#", "0#.a"),
        ("task.in.#a", "task.out.#a"),
        ("\u{D55C}#.in", "\u{1112}\u{1161}\u{11AB}#.out"),
    ] {
        let lab = Lab::new();
        let names = [(input, "1"), (answer, "1"), (input, "2"), (answer, "2")]
            .map(|(name, nth)| name.replace('#', nth));
        let entries: Vec<_> = names
            .iter()
            .map(String::as_str)
            .zip([&b"a"[..], b"a", b"b", b"c"])
            .collect();
        entries
            .iter()
            .for_each(|(name, bytes)| _ = lab.write(format!("tests/{name}"), bytes));
        lab.write("tests.zip", zip(&entries));
        for path in ["tests", "tests.zip"] {
            lab.judge(&format!("{path} -s cat --sandbox off"))
                .verdicts("AC WA")
                .never("warning");
        }
        assert_eq!(lab.litter(), 0);
    }
}

#[test]
fn any_other_layout_is_found_by_a_pattern() {
    let lab = Lab::new();
    lab.write("cases/q/one.txt", "1")
        .write("cases/a/one-key.txt", "1")
        .run("-s cat")
        .exits(2)
        .warns("input-pattern");
    lab.write(
        "harness.toml",
        "input-pattern = 'q/{name}.txt'\nanswer-pattern = 'a/{name}-key.txt'",
    );
    assert_eq!(lab.judge("-s cat").verdicts("AC").column("id"), ["one"]);
}

#[test]
fn clutter_is_ignored_and_a_lone_answer_is_reported() {
    let lab = Lab::new();
    for name in [
        "._1.in",
        "__MACOSX/1.in",
        ".DS_Store",
        "1.in~",
        ".git/2.in",
        "README.md",
        "lone.out",
    ] {
        lab.write(format!("cases/{name}"), "x");
    }
    lab.case("1", "1", "1")
        .judge("-s cat")
        .exits(0)
        .verdicts("AC")
        .warns("no input: cases/lone.out");
}

#[test]
fn two_answers_that_differ_are_not_guessed_between() {
    let lab = Lab::new();
    lab.case("1", "1", "1\n")
        .write("cases/1.ans", "1\r\n")
        .judge("-s cat")
        .verdicts("AC");
    lab.write("cases/1.ans", "2")
        .judge("-s cat")
        .exits(2)
        .verdicts("JE")
        .says("cases/1.ans and cases/1.out differ");
}

#[test]
fn resaved_files_reach_the_solver_clean_and_stay_as_they_are() {
    let text = "1 2\n한글\n";
    let big_endian = utf16(text)
        .chunks(2)
        .flat_map(|pair| [pair[1], pair[0]])
        .collect();
    for saved in [
        utf16(text),
        big_endian,
        format!("\u{FEFF}{text}").into(),
        text.replace('\n', "\r\n").into(),
    ] {
        let lab = Lab::new();
        lab.case("1", &saved, text)
            .case("2", text, &saved)
            .case("3", text.trim(), text);
        let ran = lab.judge("-s cat --compare exact");
        assert_eq!(
            ran.verdicts("AC AC AC")
                .stderr
                .matches("converted cases/1.in and 1 other file")
                .count(),
            1
        );
        lab.judge("-s cat --compare exact --raw")
            .verdicts("WA WA WA")
            .never("converted");
        assert_eq!(std::fs::read(lab.path("cases/1.in")).unwrap(), saved);
    }
}

#[test]
fn a_file_that_is_not_the_text_it_seems_is_named() {
    let lab = Lab::new();
    lab.case("1", b"\xFF\xFE\0\x001\0\0\0", "1")
        .case("2", "1", r"{\rtf1\ansi 1}");
    lab.case(
        "3",
        "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n",
        "1",
    );
    lab.judge("-s cat")
        .exits(2)
        .verdicts("JE JE JE")
        .says("UTF-32")
        .says("rich text")
        .says("git lfs pull");
}

#[test]
fn loops_dangling_links_and_pipes_are_reported_by_name() {
    let lab = Lab::new();
    lab.case("a/1", "1", "1")
        .write("cases/a/gone.out", "")
        .write("cases/a/x.out", "");
    symlink("..", lab.path("cases/a/loop"))
        .and(symlink("nowhere", lab.path("cases/a/gone.in")))
        .unwrap();
    finish(&mut lab.program("mkfifo", "cases/a/x.in")).exits(0);
    let ran = lab.judge("-s cat");
    ran.exits(2)
        .says("a/gone.in is a link that leads nowhere")
        .says("a/x.in is a pipe")
        .warns("cases/a/loop");
    ran.verdicts("AC JE JE");
}

#[test]
fn what_is_too_deep_too_large_or_unsafe_is_refused() {
    let lab = Lab::new();
    lab.write(format!("deep/{}1.in", "d/".repeat(40)), "")
        .run("deep -s cat")
        .exits(2)
        .warns("over 32 folders deep");
    lab.case("1", "", "");
    std::fs::File::create(lab.path("cases/1.in"))
        .unwrap()
        .set_len(3 << 30)
        .unwrap();
    lab.run("-s cat").exits(2).says("over 2 GiB");
    lab.write("a.zip", zip(&[("../1.in", b"1")]))
        .run("a.zip -s cat")
        .exits(2)
        .warns("points outside");
    lab.write("a.zip", zip(&[("1.in", b"-> 2.in")]))
        .run("a.zip -s cat")
        .exits(2)
        .warns("symbolic link");
    lab.write("a.zip", "PK")
        .run("a.zip -s cat")
        .exits(2)
        .warns("a.zip: the archive is damaged");
}

#[test]
fn a_binary_input_reaches_the_solver_as_it_is_and_a_failure_names_utf_16() {
    let (lab, bytes) = (Lab::new(), b"1\0 \x002\0\r\0\n\0\r\n7");
    lab.case("1", bytes, bytes.len().to_string())
        .judge("-s 'wc -c' --compare tokens")
        .verdicts("AC");
    lab.case("1", "3\n", &utf16("3\n")[2..])
        .judge("-s cat")
        .verdicts("WA")
        .says("UTF-16");
}
