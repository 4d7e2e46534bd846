//! A stored result never outlives its cause.

use std::fs;

use crate::grading::{assignment, gradebook};
use crate::support::*;

const GRADE: &str = "grade in --out out";

/// Everything that a gradebook depends on. Each part has a few states, which give different scores.
#[derive(Default)]
struct Course([usize; 10]);

impl Course {
    fn save(&self, lab: &Lab) {
        let [
            input,
            answer,
            checker,
            module,
            limit,
            points,
            work,
            table,
            overridden,
            roster,
        ] = self.0;
        lab.case(
            "echo/all/1",
            ["a", "b", "c"][input],
            ["a", "b", "A"][answer],
        );
        lab.case("echo/all/2", "long".repeat(300), "long".repeat(300));
        let test = ["same $2 $3", "! same $2 $3", "true"][checker];
        lab.write("jury/check.sh", format!(". $(dirname $0)/same.sh; {test}"));
        let compare = ["diff -w $1 $2", "diff -wi $1 $2", "[ -s $1 ]"][module];
        lab.write(
            "jury/same.sh",
            format!("same() {{ {compare} > /dev/null; }}"),
        );
        let (limit, points) = (["1MiB", "1KiB", "1B"][limit], [10, 20, 7][points]);
        let top = format!(
            "checker = 'sh jury/check.sh'\nallow-read = 'table'\noutput-limit = '{limit}'\n"
        );
        lab.write(
            "harness.toml",
            format!("{top}{SH}[suite.echo.group.all]\npoints = {points}"),
        );
        lab.write("in/kim.sh", ["cat", "echo b", "if"][work])
            .write("table", ["a", "b", ""][table]);
        lab.write("in/lee.sh", format!("cat {}", lab.path("table").display()));
        let row = ["", "kim,3,", "lee,,-1"][overridden];
        lab.write("overrides.csv", format!("student,score,adjust\n{row}"));
        lab.write(
            "roster.csv",
            [
                "name\nkim\nlee",
                "name\nkim\nlee\npark",
                "name,id\nkim,7\nlee,8",
            ][roster],
        );
    }
}

#[test]
fn after_any_edits_a_regrade_equals_a_grading_from_nothing() {
    let (lab, mut rng, mut course) = (Lab::new(), fastrand::Rng::with_seed(5), Course::default());
    let mut books = std::collections::HashSet::new();
    for step in 0..120 {
        // Every third step starts again, since some states fail everyone and would mask the others.
        if step % 3 == 0 {
            course = Course::default();
        }
        let part = rng.usize(..course.0.len());
        course.0[part] = (course.0[part] + rng.usize(1..3)) % 3;
        course.save(&lab);
        _ = fs::remove_dir_all(lab.path("fresh"));
        let [kept, fresh] = ["kept", "fresh"].map(|out| {
            lab.run(&format!(
                "grade in --out {out} --roster roster.csv --overrides overrides.csv"
            ))
            .exits(0);
            lab.read(&format!("{out}/gradebook.csv"))
        });
        assert_eq!(kept, fresh, "step {step}, in the state {:?}", course.0);
        books.insert(kept);
    }
    assert!(books.len() > 20);
}

#[test]
fn overrides_for_another_assignment_are_not_applied_in_silence() {
    let lab = assignment();
    lab.write("in/kim.sh", "cat")
        .write("out/overrides.csv", "student,adjust\nkim,-2");
    lab.run(GRADE).exits(0).never("warning");
    lab.write("next/1.in", "9")
        .write("next/1.out", "9")
        .write("roster.csv", "name\nkim");
    lab.run(&format!("{GRADE} --cases next"))
        .warns("was written for other cases or submissions, and has rows for kim");
    lab.run(&format!(
        "{GRADE} --cases next --roster roster.csv --fill x"
    ))
    .exits(2);
    lab.run(&format!(
        "{GRADE} --cases next --overrides out/overrides.csv"
    ))
    .exits(0)
    .never("warning");
}

#[test]
fn the_page_of_a_student_who_is_gone_goes_too() {
    let lab = assignment();
    lab.write("in/kim.sh", "cat")
        .write("out/feedback/mine.html", "notes")
        .run(GRADE)
        .exits(0);
    fs::rename(lab.path("in/kim.sh"), lab.path("in/lee.sh")).unwrap();
    lab.run(GRADE).exits(0);
    assert_eq!(
        files(&lab.path("out/feedback")),
        ["lee", "mine"].map(|name| lab.path(format!("out/feedback/{name}.html")))
    );
}

#[test]
#[ignore = "needs gcc"]
fn a_failure_against_the_teachers_driver_is_the_students_and_follows_the_driver() {
    let lab = assignment();
    lab.add_settings("[language.c]\ncompile = 'gcc -o {output} {sources} lib/driver.c'");
    lab.write("in/kim.c", "int answer() { return 0; }");
    lab.write(
        "lib/driver.c",
        "int solve(); int main() { return solve(); }",
    )
    .run(GRADE)
    .exits(0)
    .says("3 CE");
    assert_eq!(gradebook(&lab, "out")["kim"]["score"], "0");
    lab.write(
        "lib/driver.c",
        "int answer(); int main() { return answer(); }",
    )
    .run(GRADE)
    .says("3 WA");
}
