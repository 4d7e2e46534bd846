//! Sources, rosters, settings and file names that are not UTF-8.

use encoding_rs::{EUC_KR, Encoding, GBK, SHIFT_JIS};

use crate::grading::{assignment, gradebook};
use crate::support::*;

/// A compiled language whose program holds the source's bytes, as a C program holds its strings.
const COMPILED: &str = "[language.sh]\ncompile = 'cp {source} {output}'\nrun = 'sh {output}'\n";
const CHINESE: [&str; 10] = [
    "张伟", "王芳", "李娜", "刘洋", "陈静", "杨明", "赵磊", "黄丽", "周杰", "吴敏",
];

fn saved(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

fn run_in(lab: &Lab, locale: &str, args: &str) -> Ran {
    finish(lab.command(args).env("LC_ALL", locale))
}

#[test]
fn a_chinese_roster_is_read_as_chinese() {
    let lab = assignment();
    let rows = CHINESE
        .iter()
        .zip(1..)
        .map(|(name, id)| format!("{id},{name}\n"));
    let roster = format!("id,name\n{}", rows.collect::<String>());
    lab.write("in/1.sh", "cat")
        .write("r.csv", saved(GBK, &roster));
    for (locale, flag) in [
        ("C", ""),
        ("en_US.UTF-8", ""),
        ("zh_CN.UTF-8", ""),
        ("ko_KR.UTF-8", "--encoding gbk"),
    ] {
        run_in(
            &lab,
            locale,
            &format!("grade in --out out --roster r.csv {flag}"),
        )
        .exits(0);
        assert!(gradebook(&lab, "out").contains_key("王芳"), "{locale}");
    }
}

#[test]
fn a_roster_whose_headings_were_misread_names_the_key() {
    let lab = assignment();
    lab.write("in/1.sh", "cat")
        .write("r.csv", saved(EUC_KR, "학번\n1\n"));
    let grade = "grade in --out out --roster r.csv";
    run_in(&lab, "zh_CN.UTF-8", grade)
        .exits(2)
        .warns("read as GBK")
        .warns("`encoding` key");
    lab.write("harness.toml", format!("encoding = 'cp949'\n{SH}"));
    run_in(&lab, "zh_CN.UTF-8", grade).exits(0);
}

/// A zip of `cat` scripts, with names in `encoding`.
fn legacy_zip(encoding: &'static Encoding, names: &[String]) -> Vec<u8> {
    let names: Vec<_> = names.iter().map(|name| saved(encoding, name)).collect();
    let blanks = names
        .iter()
        .zip('A'..)
        .map(|(name, letter)| letter.to_string().repeat(name.len()));
    let blanks: Vec<_> = blanks.collect();
    let entries: Vec<_> = blanks
        .iter()
        .map(|blank| (blank.as_str(), &b"cat"[..]))
        .collect();
    let mut bytes = zip(&entries);
    for (blank, name) in blanks.iter().zip(&names) {
        for at in memchr::memmem::find_iter(&bytes.clone(), blank) {
            bytes[at..at + name.len()].copy_from_slice(name);
        }
    }
    bytes
}

fn assert_students(lab: &Lab, names: &[&str]) {
    let mut names = names.to_vec();
    names.sort();
    assert_eq!(Vec::from_iter(gradebook(lab, "out").into_keys()), names);
}

#[test]
fn the_names_in_a_zip_are_read_together() {
    let lab = assignment();
    lab.write(
        "in.zip",
        legacy_zip(GBK, &CHINESE.map(|name| format!("{name}.sh"))),
    );
    run_in(&lab, "C", "grade in.zip --out out").exits(0);
    assert_students(&lab, &CHINESE);

    // The second byte of 能 is that of a backslash.
    let names = ["能登\\main.sh".into(), "佐藤\\main.sh".into()];
    lab.write("in.zip", legacy_zip(SHIFT_JIS, &names));
    run_in(&lab, "ja_JP.UTF-8", "grade in.zip --out out").exits(0);
    assert_students(&lab, &["能登", "佐藤"]);
}

/// macOS has no such names.
#[test]
#[cfg(target_os = "linux")]
fn the_names_in_a_folder_are_read_together() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let lab = assignment();
    for name in CHINESE {
        for path in [
            format!("in/{name}.sh"),
            format!("more/{name}.in"),
            format!("more/{name}.out"),
        ] {
            lab.write(OsStr::from_bytes(&saved(GBK, &path)), "cat");
        }
    }
    run_in(&lab, "C", "grade in --out out").exits(0);
    assert_students(&lab, &CHINESE);
    let listed = run_in(&lab, "C", "list more");
    assert_students(&lab, &Vec::from_iter(listed.stdout.lines()));
}

#[test]
fn only_an_output_that_a_guess_may_have_garbled_is_not_judged() {
    #[rustfmt::skip]
    let programs = [
        // The source in CP949, the answer in UTF-8, and the verdicts without and with `encoding`.
        ("echo '정답 3'", "정답 3", "JE", "AC"),
        ("echo '똠방 3'", "똠방 3", "JE", "AC"),
        ("echo '오답 3'", "정답 3", "JE", "WA"),
        ("echo '정답 4'", "정답 3", "WA", "WA"),
        ("echo '정답 3'", "3", "WA", "WA"),
        ("unused='정답'; echo 3", "3", "AC", "AC"),
        ("true // 주석\necho 4", "3", "WA", "WA"),
        ("true // 주석\ncat", "정답", "WA", "WA"),
    ];
    for (source, answer, guessed, stated) in programs {
        let lab = Lab::new();
        lab.write("harness.toml", COMPILED)
            .write("a.sh", saved(EUC_KR, source));
        lab.case("1", "오답", answer);
        let ran = lab.judge("a.sh");
        if ran.verdicts(guessed).column("verdict") == ["JE"] {
            ran.exits(2)
                .says("a.sh is not UTF-8")
                .says("`encoding` key");
        }
        lab.judge("a.sh --encoding cp949").verdicts(stated);
    }
}

#[test]
fn a_source_in_utf_8_is_judged_as_it_is_whatever_the_setting() {
    let lab = Lab::new();
    lab.write("harness.toml", COMPILED)
        .write("a.sh", "echo 정답");
    lab.case("1", "", "정답").case("2", "", "오답");
    for flag in ["", "--encoding cp949"] {
        lab.judge(&format!("a.sh {flag}")).verdicts("AC WA");
    }
}

#[test]
fn a_setting_that_does_not_fit_the_files_fails_nobody() {
    let lab = Lab::new();
    lab.write("harness.toml", COMPILED)
        .write("a.sh", saved(EUC_KR, "echo '정답'"));
    lab.case("1", "", "정답");
    lab.judge("a.sh --encoding utf-8")
        .verdicts("JE")
        .says("a.sh is not valid UTF-8");
    lab.case("1", "", saved(EUC_KR, "정답"));
    lab.judge("a.sh").verdicts("AC");
    lab.judge("a.sh --encoding cp949")
        .verdicts("JE")
        .says("save the cases as UTF-8");
    for name in ["klingon", "utf-16"] {
        lab.run(&format!("a.sh --encoding {name}"))
            .exits(2)
            .warns("such as cp949");
    }
}

#[test]
fn the_setting_regrades_only_the_sources_that_it_converts() {
    let lab = Lab::new();
    lab.write("harness.toml", COMPILED).case("1", "", "정답");
    lab.write("in/kim.sh", saved(EUC_KR, "echo '정답'"))
        .write("in/lee.sh", "echo 정답");
    lab.run("grade in --out out")
        .exits(2)
        .says("judged 2 cases now");
    assert_eq!(gradebook(&lab, "out")["kim"]["score"], "");
    for (encoding, judged, score) in [("cp949", 1, "1"), ("euc-kr", 0, "1"), ("gbk", 1, "0")] {
        lab.write(
            "harness.toml",
            format!("encoding = '{encoding}'\n{COMPILED}"),
        );
        lab.run("grade in --out out")
            .says(&format!("judged {judged} case"));
        assert_eq!(gradebook(&lab, "out")["kim"]["score"], score);
    }
}

#[test]
fn the_key_holds_for_the_file_that_it_is_in() {
    let lab = Lab::new();
    let settings = "encoding = 'cp949'\n[case.a]\nstdout = '합'\n";
    lab.write("harness.toml", saved(EUC_KR, settings));
    run_in(&lab, "zh_CN.UTF-8", "-s 'echo 합'").exits(0);
}

#[test]
#[ignore = "needs gcc and Python"]
fn c_is_converted_and_python_follows_its_own_coding_line() {
    let lab = Lab::new();
    lab.case("1", "", "합 3");
    let c = "#include <stdio.h>\nint main() { puts(\"합 3\"); }";
    lab.write("a.c", saved(EUC_KR, c));
    lab.judge("a.c").verdicts("JE");
    lab.judge("a.c --encoding cp949").verdicts("AC");
    let only_a_comment = "#include <stdio.h>\n/* 합 */ int main() { puts(\"\\uCC28 3\"); }";
    lab.write("a.c", saved(EUC_KR, only_a_comment));
    lab.judge("a.c").verdicts("WA");

    for (word, verdict) in [("합", "AC"), ("차", "WA")] {
        lab.write(
            "a.py",
            saved(EUC_KR, &format!("# coding: cp949\nprint('{word} 3')")),
        );
        lab.judge("a.py -t 20").verdicts(verdict);
        lab.judge("a.py -t 20 --encoding cp949").verdicts(verdict);
    }
}
