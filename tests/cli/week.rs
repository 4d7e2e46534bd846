//! What goes into a score beside the cases, and what goes back to the course site.

use crate::grading::{assignment, gradebook};
use crate::support::*;

fn scores(lab: &Lab) -> Vec<String> {
    gradebook(lab, "out")
        .values()
        .map(|row| format!("{} {}", row["score"], row["status"]))
        .collect()
}

#[test]
fn marks_lateness_and_overrides_apply_before_the_scale() {
    let lab = assignment();
    lab.add_settings("[suite.echo.group.style]\npoints = 10\nscoring = 'manual'");
    for name in ["a_LATE_1_1", "b_LATE_2_1", "c_3_1", "d_4_1", "e_5_1"] {
        lab.write(format!("in/{name}_main.sh"), "cat");
    }
    lab.write("out/overrides.csv", "student,Style,late,extension,excused,adjust\na,10,,,,\nb,6,,yes,,1\nc,10,3,1,,\nd,,,,yes,\nf,,,,yes,\n");
    lab.write(
        "r.csv",
        "Student,ID,HW\nPoints Possible,,10\na,1,\nb,2,\nc,3,\nd,4,\ne,5,\nf,6,\n",
    );
    lab.run("grade in --out out --total 100 --late-penalty 10% --roster r.csv --fill HW")
        .exits(0)
        .says("style is not marked yet");
    assert_eq!(
        scores(&lab),
        [
            "90 graded",
            "85 graded",
            "80 graded",
            " excused",
            " graded",
            " excused"
        ]
    );
    assert_eq!(
        lab.read("r.csv"),
        "Student,ID,HW\nPoints Possible,,10\na,1,9\nb,2,8.5\nc,3,8\nd,4,EX\ne,5,\nf,6,EX\n"
    );
    let page = lab.read("out/feedback/c.html");
    assert!(page.contains("-4 for being 2 days late") && page.contains("16 of 20, scaled to 100"));
    lab.write("out/overrides.csv", "student,style\na,11")
        .run("grade --out out")
        .exits(2)
        .warns("line 2: style takes a number from 0 to 10");
}

#[test]
fn the_folder_remembers_what_is_graded_but_no_limit_and_no_fill() {
    let lab = assignment();
    lab.write("in/kim.sh", "cat")
        .write("r.csv", "name,HW\nkim,\nlee,\n");
    lab.run("grade --out out")
        .exits(2)
        .warns("remembers no submissions");
    lab.run(
        "grade in --cases cases/echo --out out --roster r.csv --fill HW --total 5 -t 3 --filter 1",
    )
    .exits(0);
    lab.write("r.csv", "name,HW\nkim,\nlee,\n");
    finish(
        lab.command("grade --out project/out")
            .current_dir(lab.path("..")),
    )
    .exits(0)
    .warns("the last grading had -t 3");
    assert_eq!(
        (scores(&lab), lab.read("r.csv").as_str()),
        (
            vec!["5 graded".into(), "0 missing".into()],
            "name,HW\nkim,\nlee,\n"
        )
    );
}

#[test]
fn an_ambiguous_row_prints_the_line_that_settles_it() {
    let lab = assignment();
    lab.write("in/Kim, A/a.sh", "true")
        .write("in/Kim, A/b.sh", "cat")
        .write("out/overrides.csv", "note,file,student\n");
    lab.run("grade in --out out")
        .says("\n    ,b.sh,\"Kim, A\"\n");
    lab.write("out/overrides.csv", "note,file,student\n,b.sh,\"Kim, A\"")
        .run("grade --out out")
        .says("10 / 10");
}

#[test]
fn moodle_gets_a_feedback_zip_and_a_plagiarism_checker_each_students_own_sources() {
    let lab = assignment();
    lab.write("support/given.sh", "true")
        .write("in/A Kim_21_assignsubmission_file/given.sh", "true");
    lab.write("in/A Kim_21_assignsubmission_file/main.sh", "cat")
        .write("in/B Lee_22_assignsubmission_file/main.sh", "cat");
    lab.run("grade in --out out --provide support --run 'sh main.sh'")
        .exits(0);
    let zip =
        zip::ZipArchive::new(std::fs::File::open(lab.path("out/moodle-feedback.zip")).unwrap())
            .unwrap();
    assert!(["A Kim_21", "B Lee_22"].iter().all(|who| {
        zip.index_for_name(&format!("{who}_assignsubmission_file_feedback.html"))
            .is_some()
    }));
    std::fs::remove_dir_all(lab.path("in/B Lee_22_assignsubmission_file")).unwrap();
    lab.run("grade in --out out --provide support --run 'sh main.sh'")
        .exits(0);
    assert_eq!(
        files(&lab.path("out/sources")),
        [".harness", "A_Kim/main.sh"].map(|name| lab.path("out/sources").join(name))
    );
}
