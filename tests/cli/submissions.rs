//! Finding each student's program in what a course site exports.

use std::collections::BTreeMap;

use crate::grading::{assignment, gradebook};
use crate::support::*;

const CAT: &[u8] = b"cat";

/// Each student's `score status`.
pub fn results(lab: &Lab) -> BTreeMap<String, String> {
    gradebook(lab, "out")
        .into_iter()
        .map(|(name, row)| (name, format!("{} {}", row["score"], row["status"])))
        .collect()
}

#[track_caller]
pub fn expect(lab: &Lab, wanted: &[(&str, &str)]) {
    assert_eq!(
        results(lab),
        wanted
            .iter()
            .map(|&(name, result)| (name.into(), result.into()))
            .collect()
    );
}

fn graded(export: Vec<u8>) -> Lab {
    let lab = assignment();
    lab.write("export.zip", export)
        .run("grade export.zip --out out")
        .exits(0);
    lab
}

#[test]
fn zips_from_korean_windows_and_macos_give_the_right_names() {
    let mut windows = zip(&[("AAAAAA/main.sh", CAT), ("lee.sh", CAT)]);
    for at in memchr::memmem::find_iter(&windows.clone(), b"AAAAAA") {
        windows[at..at + 6].copy_from_slice(&encoding_rs::EUC_KR.encode("김똠수").0);
    }
    let lab = assignment();
    lab.write("export.zip", windows);
    finish(
        lab.command("grade export.zip --out out")
            .env("LC_ALL", "ko_KR.UTF-8"),
    )
    .exits(0);
    expect(&lab, &[("김똠수", "10 graded"), ("lee", "10 graded")]);
    let han = "\u{1112}\u{1161}\u{11AB}";
    let macos = zip(&[
        (&format!("export/{han}/main.sh"), CAT),
        (&format!("__MACOSX/export/{han}/._main.sh"), b"x"),
        ("export/.DS_Store", b""),
        ("export/lee.sh", CAT),
    ]);
    expect(&graded(macos), &[("한", "10 graded"), ("lee", "10 graded")]);
}

#[test]
fn a_teachers_naming_scheme_is_not_taken_for_canvass() {
    #[rustfmt::skip]
    let exports: [(&[&str], usize); 7] = [
        (&["hw_1_20231234_kim.sh", "hw_1_20231235_lee.sh", "hw_1_20231236_park.sh"], 3),
        (&["hw_1_20231234_kim.sh", "HW_1_20231235_lee.sh", "hw_01_20231236_park.sh", "choi.sh"], 4),
        (&["sort_1_20231234_kim.sh", "sort_1_20231235_lee.sh", "choi.sh"], 3),
        (&["sort_1_20231234_kim/a.sh", "sort_1_20231235_lee/a.sh"], 2),
        // These are Canvas's: one student with two files, a small site, and a student called Lab.
        (&["kim_4711_20231234_main.sh", "kim_4711_20231235_notes.txt"], 1),
        (&["kim_7_20231234_main.sh", "kim_7_20231235_notes.txt", "lee_8_20231236_main.sh"], 2),
        (&["lab_4711_20231234_main.sh", "lab_4711_20231235_notes.txt"], 1),
    ];
    for (files, students) in exports {
        let entries: Vec<_> = files.iter().map(|name| (*name, CAT)).collect();
        let scores: Vec<_> = results(&graded(zip(&entries))).into_values().collect();
        assert_eq!(scores, vec!["10 graded"; students], "{files:?}");
    }
}

#[test]
fn a_roster_finds_the_students_of_a_teachers_naming_scheme() {
    let lab = assignment();
    lab.write("in/hw_1_20231234_kim.sh", CAT)
        .write("in/hw_1_20231235_lee.sh", "echo 0")
        .write("roster.csv", "id,name\n20231234,A Kim\n20231235,B Lee\n");
    lab.run("grade in --out out --roster roster.csv --fill Score")
        .exits(0);
    assert_eq!(
        lab.read("roster.csv"),
        "id,name,Score\n20231234,A Kim,10\n20231235,B Lee,0\n"
    );
}

#[test]
fn canvas_moodle_and_classroom_names_are_read() {
    let lab = graded(zip(&[
        ("kim_LATE_11_901_main-1.sh", CAT),
        ("kim_12_902_main.sh", b"true"),
        ("lee_13_903_w.zip", &zip(&[("a.sh", CAT)])),
    ]));
    expect(
        &lab,
        &[
            ("kim (11)", "10 graded"),
            ("kim (12)", "0 graded"),
            ("lee", "10 graded"),
        ],
    );
    let row = &gradebook(&lab, "out")["kim (11)"];
    assert_eq!([&row["id"], &row["late"]], ["11", "yes"]);
    let moodle = zip(&[
        ("A Kim_21_assignsubmission_file_/a.sh", CAT),
        ("B Lee_22_assignsubmission_file_b.sh", CAT),
    ]);
    expect(
        &graded(moodle),
        &[("A Kim", "10 graded"), ("B Lee", "10 graded")],
    );
    let clones = zip(&[
        ("echo-kim/main.sh", CAT),
        ("echo-kim/.git/HEAD", b""),
        ("echo-lee-2/main.sh", CAT),
    ]);
    expect(
        &graded(clones),
        &[("kim", "10 graded"), ("lee-2", "10 graded")],
    );
}

#[test]
fn every_entry_gets_a_row_and_none_stops_the_others() {
    let lab = assignment();
    lab.write(
        "in/nested.zip",
        zip(&[("inner.zip", &zip(&[("a/b/c/Main.SH", CAT)]))]),
    )
    .write("in/copy/sol (1).sh", CAT);
    lab.write("in/two/a.sh", CAT)
        .write("in/two/b.sh", "true")
        .write("in/essay.pdf", "%PDF")
        .write("in/damaged.zip", "PK\x03\x04");
    lab.write(
        "in/escape.zip",
        zip(&[("../../../../escaped.sh", CAT), ("main.sh", CAT)]),
    );
    lab.write(
        "in/link.zip",
        zip(&[(
            "main.sh",
            format!("-> {}", lab.path("cases/echo/1.out").display()).as_bytes(),
        )]),
    );
    lab.write("in/bomb.zip", zip(&[("main.sh", &vec![b' '; 257 << 20])]));
    lab.write("in/own/main.sh", "echo 0")
        .write("in/own/harness.toml", "solver = 'cat'")
        .write("in/own/cases/1.in", "0");
    std::fs::create_dir(lab.path("in/hollow")).unwrap();
    lab.run("grade in --out out")
        .exits(0)
        .says("could be any of a.sh, b.sh")
        .says("essay.pdf")
        .says("over 256 MiB");
    #[rustfmt::skip]
    expect(&lab, &[
        ("nested", "10 graded"), ("copy", "10 graded"), ("two", " ambiguous"), ("essay", " empty"), ("hollow", " empty"),
        ("damaged", " broken"), ("escape", " broken"), ("link", " broken"), ("bomb", " broken"), ("own", "0 graded"),
    ]);
    assert!(
        files(lab.root.parent().unwrap())
            .iter()
            .all(|path| !path.ends_with("escaped.sh"))
    );
    assert_eq!(lab.litter(), 0);
}

#[test]
fn names_stay_text_and_get_a_page_each() {
    let lab = graded(zip(&[
        ("=1+1.sh", CAT),
        ("<b>.sh", CAT),
        ("Kim.sh", CAT),
        ("kim.sh", b"true"),
    ]));
    expect(
        &lab,
        &[
            ("'=1+1", "10 graded"),
            ("<b>", "10 graded"),
            ("Kim", "10 graded"),
            ("kim", "0 graded"),
        ],
    );
    let pages = files(&lab.path("out/feedback"));
    let folded: std::collections::HashSet<_> = pages
        .iter()
        .map(|path| path.to_string_lossy().to_lowercase())
        .collect();
    assert_eq!(folded.len(), 4);
    assert!(
        pages
            .iter()
            .chain([&lab.path("out/report.html")])
            .all(|path| !std::fs::read_to_string(path).unwrap().contains("<b>"))
    );
}

#[test]
fn several_problems_are_matched_by_name_or_pattern() {
    let lab = assignment();
    lab.case("twice/1", "1", "1\n1")
        .add_settings("[suite.twice]\nsubmission = 'p2.*'");
    lab.write("in/kim/echo.sh", CAT)
        .write("in/kim/P2.sh", "sed p")
        .write("in/lee/my_echo_final.sh", CAT)
        .write("in/park/x.sh", CAT);
    lab.run("grade in --out out")
        .exits(0)
        .says("no program for twice");
    expect(
        &lab,
        &[
            ("kim", "11 graded"),
            ("lee", "10 graded"),
            ("park", " ambiguous"),
        ],
    );
}

#[test]
fn a_roster_shows_who_is_missing_and_is_filled_as_it_was_saved() {
    let clean = "name,id,Homework\nA Kim,007,\nB Lee,008,\n";
    let savings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{}", text.replace(',', ";").replace('\n', "\r\n")).into(),
        |text| format!("Algorithms 101\n\n{text}").into(),
        |text| utf16(&text.replace(',', "\t")),
        |text| {
            encoding_rs::EUC_KR
                .encode(&text.replace("name,id", "이름,학번"))
                .0
                .into()
        },
    ];
    for save in savings {
        let lab = assignment();
        lab.write("in/kim_007_1_a.sh", CAT)
            .write("roster.csv", save(clean));
        let mut grade = lab.command("grade in --out out --roster roster.csv --fill Homework");
        finish(grade.env("LC_ALL", "ko_KR.UTF-8")).exits(0);
        expect(&lab, &[("A Kim", "10 graded"), ("B Lee", "0 missing")]);
        assert_eq!(gradebook(&lab, "out")["B Lee"]["id"], "008");
        assert_eq!(
            std::fs::read(lab.path("roster.csv")).unwrap(),
            save(&clean.replace("7,", "7,10").replace("8,", "8,0"))
        );
    }
}

#[test]
fn a_fault_on_the_graders_side_costs_no_student_a_point() {
    let lab = assignment();
    lab.add_settings("[language.c]\ncompile = 'no-such-cc -o {output} {sources}'");
    lab.write("in/kim.c", "int main() {}")
        .write("in/lee.sh", CAT)
        .script("check", "exit 3");
    lab.run("grade in --out out").exits(2).says("no-such-cc");
    expect(&lab, &[("kim", " unjudged"), ("lee", "10 graded")]);
    lab.run("grade in --out out --checker check").exits(2);
    expect(&lab, &[("kim", " unjudged"), ("lee", " unjudged")]);
}

#[test]
fn zips_and_rosters_damaged_at_random_are_read_or_refused() {
    let (lab, mut rng) = (assignment(), fastrand::Rng::with_seed(8));
    let mut damage = |whole: &[u8]| {
        let mut bytes = whole.to_vec();
        (0..rng.usize(1..4)).for_each(|_| {
            bytes[rng.usize(..whole.len())] = *rng.choice(b"\0\xFF\x7F\n\",;/.1").unwrap()
        });
        bytes
    };
    lab.write("in/kim.sh", CAT);
    for _ in 0..40 {
        let ran = lab
            .write("r.csv", damage(b"name,id\n\"Kim, A\",kim\nLee,2\n"))
            .run("grade in --out out --roster r.csv --fill x");
        assert!(
            ran.code == Some(0) || ran.exits(2).stderr.contains("r.csv"),
            "{ran}"
        );
    }
    let whole = zip(&[("a/main.sh", CAT), ("notes.txt", b"notes")]);
    (0..300).for_each(|nth| _ = lab.write(format!("in/s{nth}.zip"), damage(&whole)));
    lab.run("grade in --out out").exits(0);
    assert_eq!(results(&lab).len(), 301);
    assert!(results(&lab).values().all(|result| result != "0 graded"));
}

/// macOS has no such names.
#[test]
#[cfg(target_os = "linux")]
fn names_on_disk_that_are_not_utf_8_stay_apart() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let lab = assignment();
    for name in [&b"\xB1\xE8"[..], b"\xB9\xDA", b"\xFE", b"\xFF"] {
        for (folder, ending) in [("in/", ".sh"), ("more/", ".in"), ("more/", ".out")] {
            lab.write(
                OsStr::from_bytes(&[folder.as_bytes(), name, ending.as_bytes()].concat()),
                CAT,
            );
        }
    }
    lab.run("grade in --out out --encoding cp949").exits(0);
    let names = ["%fe", "%ff", "김", "박"];
    expect(&lab, &names.map(|name| (name, "10 graded")));
    let ran = lab.judge("more -s cat --encoding cp949");
    assert_eq!(ran.exits(0).column("id"), names);

    // No encoding with Korean letters has all four names, so the guess is wrong, but it merges none.
    lab.run("grade in --out out").exits(0);
    assert_eq!(results(&lab).len(), 4);
    lab.judge("more -s cat").verdicts("AC AC AC AC");
}
