//! Work is read as students hand it in, and what can't be read gets no score.

use crate::grading::{assignment, gradebook};
use crate::packing::{ARCHIVES, gzip, pack, tar};
use crate::submissions::{expect, results};
use crate::support::*;

const GRADE: &str = "grade in --out out";
const CAT: &[u8] = b"cat";

/// Builds `a.sh` into `run.sh`, with `solution/` as the reference.
fn project() -> Lab {
    let lab = assignment();
    let settings = "solver = 'solution'\nbuild = 'cp a.sh run.sh'\nrun = 'sh run.sh'\n";
    lab.write(
        "harness.toml",
        format!("{settings}{}", lab.read("harness.toml")),
    );
    lab.write("solution/a.sh", "cat");
    lab
}

#[test]
fn every_archive_is_read_whatever_its_extension_says() {
    let lab = assignment();
    for (nth, kind) in ARCHIVES.iter().enumerate() {
        let files = [
            ("./hw/main.sh", CAT),
            ("./hw/.git/x.sh", b"true"),
            ("./hw/._main.sh", b"x"),
        ];
        let archive = pack(kind, &files);
        lab.write(format!("in/plain{nth}.{kind}"), &archive);
        lab.write(
            format!("in/renamed{nth}.{}", ARCHIVES[(nth + 1) % 6]),
            &archive,
        );
        lab.write(
            format!("in/nested{nth}.tgz"),
            pack("tar.gz", &[(&format!("a.{kind}"), &archive)]),
        );
    }
    lab.write(
        "in/kim_11_901_hw.tar-1.gz",
        pack("tar.gz", &[("main.sh", CAT)]),
    );
    lab.run(GRADE).exits(0);
    assert_eq!(
        Vec::from_iter(results(&lab).into_values()),
        ["10 graded"; 19]
    );
}

#[test]
fn a_damaged_or_unsafe_archive_gets_no_score() {
    let lab = assignment();
    let text = "cat # ".repeat(400);
    for (nth, kind) in ARCHIVES.iter().enumerate() {
        let whole = pack(kind, &[("main.sh", text.as_bytes())]);
        lab.write(format!("in/half{nth}.{kind}"), &whole[..whole.len() / 2]);
        lab.write(
            format!("in/escape{nth}.{kind}"),
            pack(kind, &[("../../../escaped.sh", CAT)]),
        );
    }
    let two = tar(&[("a.sh", CAT), ("b.sh", CAT)]);
    lab.write("in/between-files.tar", &two[..1024]);
    let mut flipped = gzip(&two);
    let checksum = flipped.len() - 6;
    flipped[checksum] ^= 1;
    lab.write("in/checksum.tgz", flipped);
    lab.write("in/link.tar", tar(&[("main.sh", b"-> /etc/passwd")]));
    let mut encrypted = zip(&[("main.sh", CAT)]);
    let listed = memchr::memmem::find(&encrypted, b"PK\x01\x02").unwrap();
    encrypted[6] |= 1;
    encrypted[listed + 8] |= 1;
    lab.write("in/encrypted.zip", encrypted);
    lab.run(GRADE).exits(0).says("half0,POINTS");
    assert_eq!(Vec::from_iter(results(&lab).into_values()), [" broken"; 16]);
    assert_eq!(lab.litter(), 0);
}

#[test]
fn an_archive_past_a_limit_is_refused_from_its_headers() {
    let header = |name: &str, kind, size| {
        let mut header = tar::Header::new_gnu();
        header.set_path(name).unwrap();
        header.set_entry_type(kind);
        header.set_size(size);
        header.set_cksum();
        gzip(&[header.as_bytes(), &vec![0; 2 << 20][..]].concat())
    };
    let lab = assignment();
    lab.write(
        "in/large.tgz",
        header("main.sh", tar::EntryType::Regular, 1 << 40),
    );
    lab.write(
        "in/hidden.tgz",
        header(".git/a", tar::EntryType::Regular, 1 << 40),
    );
    lab.write(
        "in/name.tgz",
        header("a", tar::EntryType::GNULongName, 1 << 40),
    );
    let names: Vec<_> = (0..10_001).map(|nth| format!("{nth}.sh")).collect();
    let many: Vec<_> = names.iter().map(|name| (name.as_str(), CAT)).collect();
    lab.write("in/many.tgz", pack("tar.gz", &many));
    lab.run(GRADE).exits(0);
    let book = gradebook(&lab, "out");
    for (name, reason) in [
        ("large", "over 256 MiB"),
        ("hidden", "over 256 MiB"),
        ("name", "too long"),
        ("many", "over 10000 files"),
    ] {
        assert!(book[name]["reason"].contains(reason), "{:?}", book[name]);
        assert_eq!(book[name]["score"], "");
    }
}

#[test]
fn archives_damaged_at_random_never_cost_a_point() {
    let lab = assignment();
    let mut rng = fastrand::Rng::with_seed(24);
    // A plain tar has no checksum of its files.
    for kind in ARCHIVES.iter().filter(|kind| **kind != "tar") {
        let whole = pack(kind, &[("a/main.sh", CAT), ("notes.txt", b"notes")]);
        for nth in 0..60 {
            let mut bytes = whole.clone();
            bytes[rng.usize(..whole.len())] ^= rng.u8(1..);
            lab.write(format!("in/{}{nth}.{kind}", kind.replace('.', "")), bytes);
        }
    }
    lab.run(GRADE).exits(0);
    let all = results(&lab);
    assert_eq!(all.len(), 300);
    assert!(
        all.values()
            .all(|it| it == "10 graded" || it.starts_with(' ')),
        "{all:?}"
    );
}

#[test]
fn unread_work_is_listed_with_the_row_that_settles_it() {
    let notebook = r##"{"cells": [{"cell_type": "markdown", "source": "exit"},
        {"cell_type": "code", "source": ["%time\n", "cat"]}],
        "metadata": {"language_info": {"file_extension": ".sh"}}}"##;
    let lab = assignment();
    lab.write("in/rar/hw.rar", b"Rar!\x1A\x07\x00")
        .write("in/notebook/hw.ipynb", notebook)
        .write("in/notepad/main.sh.txt", CAT)
        .write("in/text/answer.txt", CAT)
        .write("in/blank/main.sh", "")
        .write("in/starter/main.sh", "true")
        .write("in/starter/mine.sh.txt", CAT)
        .write("in/spare/main.sh", CAT)
        .write("in/spare/old.rar", b"Rar!")
        .write("in/loose/main.sh", CAT)
        .write("in/loose/a.zip", "PK");
    let ran = lab.run(GRADE);
    for row in [
        "rar,,POINTS",
        "notebook,hw.ipynb,",
        "notepad,main.sh.txt,",
        "starter,,auto",
        "loose,main.sh,",
    ] {
        ran.says(&format!("    {row}\n"));
    }
    #[rustfmt::skip]
    expect(&lab, &[
        ("rar", " empty"), ("notebook", " empty"), ("notepad", " empty"), ("text", " empty"), ("blank", " empty"),
        ("starter", " ambiguous"), ("spare", "10 graded"), ("loose", " broken"),
    ]);
    for (row, error) in [
        ("rar,hw.rar,", "can't be unpacked"),
        ("text,answer.txt,", "answer.txt as main.py"),
    ] {
        lab.write("out/overrides.csv", format!("student,file,score\n{row}"));
        lab.run(GRADE).exits(2).warns("line 2").warns(error);
    }
    let rows = "rar,,5\nnotebook,hw.ipynb,\nnotepad,main.sh.txt,\ntext,answer.txt as a.sh,\nblank,,0\nstarter,,auto\nloose,main.sh,";
    lab.write("out/overrides.csv", format!("student,file,score\n{rows}"));
    lab.run(GRADE).exits(0).never("to settle");
    #[rustfmt::skip]
    expect(&lab, &[
        ("rar", "5 empty"), ("notebook", "10 graded"), ("notepad", "10 graded"), ("text", "10 graded"), ("blank", "0 empty"),
        ("starter", "0 graded"), ("spare", "10 graded"), ("loose", "10 graded"),
    ]);
}

#[test]
fn one_of_several_suites_earns_nothing_only_if_no_file_is_left_over() {
    for settings in ["", "run = 'sh *.sh'\n"] {
        let lab = assignment();
        lab.case("twice/1", "1", "1\n1");
        lab.write(
            "harness.toml",
            format!("{settings}{}", lab.read("harness.toml")),
        );
        let extras = [
            ("a", "report.pdf"),
            ("b", "input.txt"),
            ("c", "twice.pdf"),
            ("d", "second.rb"),
            ("e", "second.sh"),
        ];
        for (name, extra) in extras {
            lab.write(format!("in/{name}/echo/echo.sh"), CAT)
                .write(format!("in/{name}/{extra}"), "sed p");
        }
        lab.write("in/f/notes.pdf", "%PDF").run(GRADE).exits(0);
        let scores = Vec::from_iter(
            gradebook(&lab, "out")
                .into_values()
                .map(|row| row["score"].clone()),
        );
        assert_eq!(scores, ["10", "10", "", "", "", ""], "{settings}");
        lab.write("out/overrides.csv", "student,score\nd,auto")
            .run(GRADE);
        assert_eq!(results(&lab)["d"], "10 graded");
    }
}

#[test]
fn a_file_that_canvas_renamed_has_the_name_that_the_other_files_use() {
    let lab = project();
    let uuid = "0f8fad5b-d9cb-469f-a165-70867728950e";
    for (name, text) in [
        ("again_1_11_a-1.sh", ". ./lib.sh"),
        (&format!("again_1_12_lib-{uuid}.sh"), "cat"),
        ("own_2_21_a.sh", ". ./lab-3.sh"),
        ("own_2_22_lab-3.sh", "cat"),
        ("same_3_31_a.sh", "cat"),
        ("same_3_32_a-1.sh", "cat"),
        ("differs_4_41_a.sh", "true"),
        ("differs_4_42_a-1.sh", "cat"),
        ("helper_5_51_a.sh", ". ./lib.sh"),
        ("helper_5_52_lib-1.sh", "true"),
        ("helper_5_53_lib-2.sh", "cat"),
    ] {
        lab.write(format!("in/{name}"), text);
    }
    lab.run(GRADE)
        .says("a.sh and a-1.sh are versions of one file");
    let scores = || {
        Vec::from_iter(
            gradebook(&lab, "out")
                .into_values()
                .map(|row| row["score"].clone()),
        )
    };
    assert_eq!(scores(), ["10", "", "", "10", "10"]);
    lab.write("out/overrides.csv", "id,file\n4,a-1.sh\n5,lib-2.sh")
        .run(GRADE)
        .exits(0);
    assert_eq!(scores(), ["10"; 5]);
}

#[test]
fn a_project_is_found_beside_its_report_and_its_other_versions_are_asked_about() {
    let lab = project();
    for (path, text) in [
        ("a-readme/hw/a.sh", "cat"),
        ("a-readme/README.md", "Mine"),
        ("a-renamed/Mine.sh", "cat"),
        ("a-renamed/notes.md", "Mine"),
        ("b-plots/hw/a.sh", "cat"),
        ("b-plots/docs/plot.sh", "true"),
        ("c-right/a.sh", "cat"),
        ("c-right/old/a.sh", "true"),
        ("d-wrong/a.sh", "true"),
        ("d-wrong/a_helper.sh", "cat"),
        ("e-folders/starter/a.sh", "true"),
        ("e-folders/mine/a.sh", "cat"),
        ("f-browser/a.sh", "echo 1"),
        ("f-browser/a (1).sh", "cat"),
        ("g-final/a.sh", "true"),
        ("g-final/final/a.sh", "cat"),
    ] {
        lab.write(format!("in/{path}"), text);
    }
    let scores = || {
        Vec::from_iter(
            gradebook(&lab, "out")
                .into_values()
                .map(|row| row["score"].clone()),
        )
    };
    let ran = lab.run(GRADE);
    assert_eq!(scores(), ["10", "10", "10", "10", "0", "", "", ""]);
    let rows = [
        "e-folders,mine/a.sh",
        "f-browser,a (1).sh",
        "g-final,final/a.sh",
    ];
    rows.iter().for_each(|row| _ = ran.says(row));
    lab.write(
        "out/overrides.csv",
        format!("student,file\n{}", rows.join("\n")),
    )
    .run(GRADE);
    assert_eq!(scores(), ["10", "10", "10", "10", "0", "10", "10", "10"]);
}

#[test]
fn a_zero_waits_where_the_program_may_be_elsewhere() {
    let lab = assignment();
    let attempt = |name: &str, day: u8, file: &str| {
        format!("HW_{name}_attempt_2026-09-{day}-10-00-00_{file}")
    };
    for (path, text) in [
        ("a-notes/main.sh".into(), "true"),
        ("a-notes/notes.txt".into(), "I ran out of time."),
        ("a-notes/report.pdf".into(), "%PDF"),
        (attempt("b-again", 10, "first.sh"), "cat"),
        (attempt("b-again", 11, "second.sh"), "true"),
        ("c-lone/test.sh".into(), "true"),
        (attempt("d-parts", 10, "lib.sh"), "cat"),
        (attempt("d-parts", 11, "main.sh"), ". ./lib.sh"),
        (attempt("d-parts", 12, "main.sh"), ". ./lib.sh"),
        (attempt("d-mended", 10, "main.sh"), ". ./lib.sh; run"),
        (attempt("d-mended", 10, "lib.sh"), "run() { true; }"),
        (attempt("d-mended", 11, "lib.sh"), "run() { cat; }"),
        ("e-text/main.sh".into(), "true"),
        ("e-text/answer.txt".into(), "#!/bin/sh\ncat"),
        ("f-ruby/gen.sh".into(), "true"),
        ("f-ruby/main.rb".into(), "puts gets"),
        ("g-tests/test_main.sh".into(), "true"),
        ("h-typed_1_assignsubmission_file/main.sh".into(), "true"),
        (
            "h-typed_1_assignsubmission_onlinetext/onlinetext.html".into(),
            "cat",
        ),
    ] {
        lab.write(format!("in/{path}"), text);
    }
    lab.run(GRADE).says("e-text,answer.txt as NAME,");
    let scores = Vec::from_iter(
        gradebook(&lab, "out")
            .into_values()
            .map(|row| row["score"].clone()),
    );
    assert_eq!(scores, ["0", "0", "0", "", "", "", "", "", ""]);
}

#[test]
fn a_chosen_file_is_the_one_that_a_build_command_uses() {
    let lab = project();
    lab.write("in/final/a.sh", "true")
        .write("in/final/a_final.sh", CAT)
        .write("in/folders/old/a.sh", "true")
        .write("in/folders/new/a.sh", CAT)
        .write("in/zips/1.zip", zip(&[("a.sh", b"true")]))
        .write("in/zips/2.zip", zip(&[("a.sh", CAT)]))
        .write(
            "in/report/hw.tgz",
            pack("tar.gz", &[("hw/a.sh", CAT), ("hw/b.sh", CAT)]),
        )
        .write("in/report/report.pdf", "%PDF");
    lab.run(GRADE)
        .says("the project could be any of 1.zip, 2.zip");
    lab.write(
        "out/overrides.csv",
        "student,file\nfinal,a_final.sh\nfolders,new/a.sh\nzips,2.zip",
    );
    lab.run(GRADE).exits(0);
    assert_eq!(
        Vec::from_iter(results(&lab).into_values()),
        ["10 graded"; 4]
    );

    // With two files in the reference, only the grader knows which one is meant.
    lab.write("solution/b.sh", "true")
        .run(GRADE)
        .says("final,a_final.sh as NAME");
    lab.write(
        "out/overrides.csv",
        "student,file\nfinal,a_final.sh as a.sh",
    )
    .run(GRADE);
    assert_eq!(results(&lab)["final"], "10 graded");
}
