//! Whose an override is, which scale it is in, and which assignment it belongs to.

use crate::fill::{FILL, class, fills};
use crate::grading::{assignment, gradebook};
use crate::packing::workbook;
use crate::support::*;

const GRADE: &str = "grade in --out out --roster r.csv";

fn score(lab: &Lab, name: &str) -> String {
    gradebook(lab, "out")[name]["score"].clone()
}

#[test]
fn the_rosters_name_is_shown_and_any_name_selects_the_student() {
    let lab = class(
        &["20260024/full.sh"],
        "Student,ID\nZoë Núñez,20260024\nB Lee,7\n",
    );
    lab.write("in/leeb_7_901_a.sh", "echo 1");
    for (zoe, lee) in [
        ("Zoë Núñez", "7"),
        ("20260024", "leeb"),
        ("nunez zoe", "leeb_7_901_a.sh"),
    ] {
        lab.write(
            "out/overrides.csv",
            format!("student,score\n{zoe},1\n{lee},2\n"),
        );
        lab.run(GRADE).exits(0).says("Zoë Núñez");
        assert_eq!([score(&lab, "Zoë Núñez"), score(&lab, "B Lee")], ["1", "2"]);
    }
    assert!(
        lab.read("out/feedback/Zoë_Núñez.html")
            .contains("Zoë Núñez")
    );
    lab.run(&format!("{GRADE} --student leeb"))
        .exits(0)
        .says("B Lee");
}

#[test]
fn a_number_that_is_a_groups_and_a_participants_selects_nobody() {
    let roster =
        "Identifier,Full name,Group,Grade\nParticipant 1,A Kim,Red,\nParticipant 2,B Lee,Blue,\n";
    let lab = class(
        &[
            "Red_2_assignsubmission_file/a.sh",
            "Blue_1_assignsubmission_file/a.sh",
        ],
        roster,
    );
    lab.write("out/overrides.csv", "id,score\n1,5\n")
        .run(GRADE)
        .exits(2)
        .warns("fits several students");
    lab.write("out/overrides.csv", "student,id,score\nA Kim,1,5\n")
        .run(GRADE)
        .exits(0);
    assert_eq!(
        [score(&lab, "A Kim"), score(&lab, "B Lee")],
        ["5", "3.3333"]
    );
}

#[test]
fn an_override_for_a_missing_student_still_applies_when_they_hand_in() {
    let lab = class(
        &["leeb_12_901_a.sh"],
        "Student,ID\n\"Kim, A\",11\n\"Lee, B\",12\n",
    );
    lab.write("out/overrides.csv", "student,extension\n\"Kim, A\",yes\n");
    lab.run(&format!("{GRADE} --late-penalty 5")).exits(0);
    lab.write("in/kima_LATE_11_902_a.sh", "cat")
        .run(GRADE)
        .exits(0)
        .never("warning");
    assert_eq!(score(&lab, "Kim, A"), "10");
}

#[test]
fn an_unmatched_submission_holds_back_zeros_until_it_is_given_away_or_excused() {
    let roster = "name,HW\nLee,\nPark,\n";
    let lab = class(&["le-full.sh"], roster);
    lab.run(&format!("{FILL} HW")).says("STUDENT,le-full.sh,,");
    assert_eq!([score(&lab, "Park"), lab.read("r.csv")], ["", roster]);
    lab.write("out/overrides.csv", "student,submission\nLee,le-full.sh\n");
    lab.run(&format!("{FILL} HW")).never("not matched");
    assert_eq!(lab.read("r.csv"), "name,HW\nLee,10\nPark,0\n");
    lab.write("out/overrides.csv", "student,excused\nle-full,yes\n");
    lab.run(&format!("{FILL} HW")).never("not matched");
    assert_eq!(lab.read("r.csv"), "name,HW\nLee,0\nPark,0\n");
}

#[test]
fn a_file_with_one_id_and_two_names_is_asked_about() {
    let roster = "id,name,HW\n2021001,Ann Kim,\n2021002,Bo Lee,\n";
    fills(&["2021001_Ann Kim_Bo Lee_full.sh"], roster, "HW").says("not matched");
    let roster = "id,name,HW\n2021001,Mary Ann Kim,{|10}\n2021002,Ann Kim,{|0}\n";
    fills(&["2021001_Mary Ann Kim_full.sh"], roster, "HW");
}

#[test]
fn a_score_for_older_files_is_not_filled_in_until_it_is_confirmed() {
    let lab = class(&["kim/essay.pdf"], "name,HW\nkim,\n");
    let fill = format!("{FILL} HW");
    lab.write("out/overrides.csv", "student,score\nkim,0\n");
    lab.run(GRADE).never("new files");
    lab.write("in/kim/a.sh", "cat");
    // Neither time nor an extension confirms it.
    for rows in ["kim,0,", "kim,0,", "kim,0,\nkim,,yes", "kim,0,1"] {
        lab.write(
            "out/overrides.csv",
            format!("student,score,extension\n{rows}\n"),
        );
        lab.run(GRADE)
            .exits(0)
            .warns("to kim, who handed in new files");
        lab.run(&fill).exits(2).warns("add a note to it");
        lab.run("report out --roster r.csv --fill HW").exits(2);
        assert_eq!(lab.read("r.csv"), "name,HW\nkim,\n");
    }
    lab.write("out/overrides.csv", "student,score,note\nkim,0,too late\n");
    lab.run(&fill).exits(0).never("new files");
    assert_eq!(lab.read("r.csv"), "name,HW\nkim,0\n");
}

#[test]
fn a_row_that_put_no_number_on_older_files_outlasts_new_ones() {
    let lab = class(&["kim/a.sh"], "name,HW\nkim,\nlee,\n");
    let rows = "student,file,score,adjust\nkim,a.sh,auto,-1\nlee,,4,\n";
    lab.write("out/overrides.csv", rows).run(GRADE).exits(0);
    lab.write("in/kim/a.sh", "cat").write("in/lee/a.sh", "cat");
    lab.run(&format!("{FILL} HW"))
        .exits(0)
        .warns("lee has handed in new files");
    assert_eq!(lab.read("r.csv"), "name,HW\nkim,9\nlee,4\n");
}

#[test]
fn a_score_is_in_the_suites_points_or_a_percentage_and_never_over_the_maximum() {
    let lab = class(&["kim.sh"], "name,HW\nkim,\n");
    for (cells, wanted) in [
        ("85%,", "85"),
        ("8.5,", "85"),
        ("10,1", "110"),
        ("101%,", ""),
        ("85,", ""),
    ] {
        lab.write(
            "out/overrides.csv",
            format!("student,score,adjust\nkim,{cells}\n"),
        );
        lab.run(&format!("{FILL} HW --total 100")).exits(0);
        assert_eq!(lab.read("r.csv"), format!("name,HW\nkim,{wanted}\n"));
    }
    let reason = &gradebook(&lab, "out")["kim"]["reason"];
    assert!(reason.contains("over the suite's 10 points, and would be 850 of 100"));
}

#[test]
fn unmarked_parts_show_the_automatic_score_so_far() {
    let lab = class(&["full.sh"], "name\nfull\nlee\n");
    lab.add_settings("[suite.echo.group.style]\npoints = 10\nscoring = 'manual'");
    lab.run(&format!("{GRADE} --total 100"))
        .says("50 / 100 so far")
        .says("mean score 25 of 100 so far")
        .says("student,style\n    full,POINTS");
    assert_eq!(score(&lab, "full"), "");
    assert!(
        lab.read("out/feedback/full.html")
            .contains("50 / 100 so far")
    );
}

#[test]
fn a_class_that_fails_alike_with_no_reference_is_not_filled() {
    let roster = "name,HW\na,\nb,\nc,\nd,\n";
    let lab = class(&[], roster);
    for (name, code) in [
        ("a", "exit 1"),
        ("b", "exit 1"),
        ("c", "exit 2"),
        ("d", "if"),
    ] {
        lab.write(format!("in/{name}.sh"), code);
    }
    lab.run(&format!("{FILL} HW"))
        .exits(2)
        .warns("3 programs fail alike");
    lab.run("report out --roster r.csv --fill HW").exits(2);
    assert_eq!(lab.read("r.csv"), roster);
    lab.run(&format!("{FILL} HW --force"))
        .exits(0)
        .says("4 cells changed");
    lab.write("in/d.sh", "echo 1")
        .run(&format!("{FILL} HW"))
        .exits(0);
}

#[test]
fn rosters_and_overrides_may_be_workbooks() {
    let lab = class(&["20260024/full.sh"], "");
    let grade = "grade in --out out --roster r.xlsx";
    lab.write(
        "r.xlsx",
        workbook(&["notes", "Algorithms\n\nid,name\n20260024,Zoë\n7,Lee"]),
    );
    lab.write(
        "out/overrides.xlsx",
        workbook(&["id,note,score\n20260024,,85%\n7,,2.5"]),
    );
    lab.run(grade).exits(0);
    assert_eq!([score(&lab, "Zoë"), score(&lab, "Lee")], ["8.5", "2.5"]);
    lab.run(&format!("{grade} --fill HW"))
        .exits(2)
        .warns("save r.xlsx as CSV");
    for (sheets, error) in [
        (&["id,score\n7,=1+1"][..], "line 2: `=1+1` is not a number"),
        (&["id,score\n7,1", "id,score\n7,2"], "hide or delete one"),
    ] {
        lab.write("out/overrides.xlsx", workbook(sheets))
            .run(grade)
            .exits(2)
            .warns(error);
    }
    lab.write("r.xlsx", zip(&[("a", b"")]))
        .run(grade)
        .exits(2)
        .warns("not an .xlsx");
}

#[test]
fn overrides_stop_a_fill_only_when_the_assignment_is_another() {
    let fill = format!("{FILL} HW --overrides o.csv");
    let week = || {
        let lab = class(&["a.sh", "b.sh", "c.sh"], "name,HW\na,\nb,\nc,\nd,\n");
        lab.write("o.csv", "student,score\na,1\n")
            .run(&fill)
            .exits(0);
        lab
    };
    let lab = week();
    lab.write("in/d.sh", "cat")
        .write("in/b.sh", "cat")
        .case("echo/all/2", "22", "22");
    lab.run(&format!("{fill} -t 3"))
        .exits(0)
        .never("was written for other");
    lab.run(&format!("{fill} --filter 1")).exits(0);

    let new_tests: fn(&Lab) = |lab| {
        _ = lab
            .case("echo/all/2", "5", "5")
            .case("echo/all/3", "6", "6")
    };
    let new_submissions: fn(&Lab) = |lab| _ = lab.write("in/a.sh", "cat").write("in/b.sh", "cat");
    for change in [new_tests, new_submissions] {
        let lab = week();
        let filled = lab.read("r.csv");
        change(&lab);
        // A new row does not vouch for the old one, and neither does a flag that is always there.
        lab.write("o.csv", "student,note,score\na,,1\nc,,2\n");
        lab.run(&fill).exits(2).warns("has rows for a;");
        lab.run("grade --out out").exits(0).warns("has rows for a;");
        assert_eq!([score(&lab, "a"), score(&lab, "c")], ["", "2"]);
        lab.run("report out --roster r.csv --fill HW")
            .exits(2)
            .warns("another assignment");
        assert_eq!(lab.read("r.csv"), filled);
        lab.run(&fill).exits(0);
        lab.run("grade --out out --fill HW")
            .exits(0)
            .never("was written for other");
        assert_eq!(score(&lab, "a"), "1");
    }
}

#[test]
fn a_copied_course_folder_uses_its_own_files() {
    let lab = class(&["kim.sh"], "name,HW1,HW2\nkim,,\n");
    lab.write("o.csv", "student,adjust\nkim,0\n");
    lab.run(&format!("{FILL} HW1 --overrides o.csv")).exits(0);
    finish(&mut lab.shell("cp -R . ../copy && cd ../copy && echo cat > in/kim.sh && sed s/0/-1/ ../project/o.csv > o.csv")).exits(0);
    finish(
        lab.command("grade --out out --fill HW2")
            .current_dir(lab.path("../copy")),
    )
    .exits(0)
    .warns("submissions in, roster r.csv, settings harness.toml")
    .warns("overrides o.csv");
    assert_eq!(lab.read("r.csv"), "name,HW1,HW2\nkim,3.3333,\n");
    assert_eq!(lab.read("../copy/r.csv"), "name,HW1,HW2\nkim,3.3333,9\n");
}

#[test]
fn a_failed_command_is_not_remembered_and_a_later_setting_beats_a_remembered_flag() {
    let lab = assignment();
    lab.write("in/kim.sh", "cat")
        .write("bad.csv", "student,score\nnobody,1\n");
    lab.run("grade in --out out --total 100").exits(0);
    lab.run("grade in --out out --total 7 --overrides bad.csv")
        .exits(2);
    lab.run("grade --out out")
        .exits(0)
        .warns("remembered from the last grading: --total 100");
    assert_eq!(score(&lab, "kim"), "100");
    lab.write(
        "harness.toml",
        format!("total = 50\n{}", lab.read("harness.toml")),
    );
    for _ in 0..2 {
        lab.run("grade --out out").exits(0);
        assert_eq!(score(&lab, "kim"), "50");
    }
}
