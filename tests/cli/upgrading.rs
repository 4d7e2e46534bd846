//! Grading folders that earlier releases made for students in Python and C.
//! tests/data/README.md says how they were made.

use crate::formats::holds_all_of;
use crate::grading::gradebook;
use crate::support::*;

const RELEASES: [&str; 2] = ["542d4df", "4ce4c93"];
const GRADE: &str = "grade class --out grades --roster roster.csv --fill Score";

/// The stand-in tools give the versions in the stored keys. What they build passes no case.
fn stored(release: &str) -> Lab {
    let lab = Lab::new();
    lab.copy(&format!("tests/data/format-1-{release}"), "");
    lab.script(
        "../bin/python3",
        r#"[ "$1" != --version ] || echo 'Python 3.0.0'"#,
    );
    lab.script(
        "../bin/gcc",
        r#"[ "$1" != --version ] || echo 'gcc 1.0.0'
        while [ $# != 0 ]; do
            [ "$1" != -o ] || { echo '#!/bin/sh' > "$2"; chmod +x "$2"; }
            shift
        done"#,
    );
    lab
}

fn run(lab: &Lab, args: &str) -> Ran {
    let path = format!("{}:/usr/bin:/bin", lab.path("../bin").display());
    finish(
        lab.with_own_cache(&format!("{args} --sandbox off"))
            .env("PATH", path),
    )
}

#[test]
fn results_overrides_and_filled_cells_are_kept() {
    for release in RELEASES {
        let lab = stored(release);
        let report = lab.json("grades/report.json");
        let roster = lab.read("roster.csv");
        run(&lab, GRADE).exits(0).says("judged 0 cases now");
        assert_eq!(lab.read("roster.csv"), roster, "{release}");
        let new_report = lab.json("grades/report.json");
        for nth in 0..3 {
            let [new, old] = [&new_report, &report].map(|report| &report["runs"][nth]["cases"]);
            assert!(
                old.is_array() && holds_all_of(new, old),
                "{release}: {new} {old}"
            );
        }
        let book = gradebook(&lab, "grades");
        let scores = ["kim", "lee", "park"].map(|name| &book[name]["score"]);
        assert_eq!(scores, ["10", "7", "10"], "{release}");

        // The folder knows which cells it filled, so it changes those and keeps a person's.
        lab.write("roster.csv", roster.replace("park,10", "park,9"));
        lab.write("grades/overrides.csv", "student,adjust\nlee,3\npark,-2\n");
        run(&lab, GRADE).says("judged 0 cases now");
        assert_eq!(
            lab.read("roster.csv"),
            "name,Score\nkim,10\nlee,8\npark,9\n",
            "{release}"
        );
    }
}

#[test]
fn a_changed_language_still_regrades_its_students() {
    for release in RELEASES {
        let lab = stored(release);
        lab.add_settings("[language.c]\ncompile = 'gcc -o {output} {sources}'\n");
        run(&lab, GRADE).says("judged 2 cases now");
    }
}

/// That release stored absolute paths, so the sample is first made to say that it was graded here.
#[test]
fn the_command_that_4ce4c93_remembered_is_repeated() {
    let lab = stored("4ce4c93");
    let command = lab.read("grades/state/command.json");
    assert!(command.contains("\"/tmp/course/class\""));
    let here = command.replace("/tmp/course", lab.root.to_str().unwrap());
    lab.write("grades/state/command.json", here);
    lab.write("grades/overrides.csv", "student,adjust\nlee,3\n");
    // A copy of the folder would lead back to this one's roster.
    finish(
        &mut lab.shell("cp -R . ../copy && cd ../copy && harness grade --out grades --fill Score"),
    )
    .exits(2)
    .warns("may have been copied");
    run(&lab, "grade --out grades --fill Score")
        .exits(0)
        .says("judged 0 cases now");
    assert_eq!(
        lab.read("roster.csv"),
        "name,Score\nkim,10\nlee,8\npark,10\n"
    );
}
