//! What users have stored opens whole. The files in `tests/data/format-1` must never be regenerated.

use serde_json::Value;

use crate::support::*;

fn stored() -> Lab {
    let lab = Lab::new();
    lab.copy("tests/data/format-1", "");
    lab
}

/// Fields may have been added since.
pub fn holds_all_of(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => old
            .iter()
            .all(|(key, old)| new.get(key).is_some_and(|new| holds_all_of(new, old))),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds_all_of(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn a_stored_report_opens_whole() {
    let lab = stored();
    lab.run("report grades/report.json --out again").exits(0);
    assert!(holds_all_of(
        &lab.json("again/report.json"),
        &lab.json("grades/report.json")
    ));
    assert_eq!(
        lab.read("again/gradebook.csv"),
        lab.read("grades/gradebook.csv")
    );
}

#[test]
fn a_stored_grading_state_needs_nothing_judged_again() {
    let lab = stored();
    let before = lab.json("grades/report.json");
    lab.run("grade class --out grades --sandbox off")
        .exits(0)
        .says("judged 0 cases now")
        .never("changed");
    assert!(holds_all_of(
        &lab.json("grades/report.json")["runs"],
        &before["runs"]
    ));
}

#[test]
fn a_newer_format_is_refused_and_left_alone() {
    let lab = stored();
    for (name, args) in [
        ("grades/report.json", "report grades"),
        ("grades/state/journal", "grade class --out grades"),
    ] {
        let newer = lab.read(name).replacen(r#""format":1"#, r#""format":2"#, 1);
        lab.write(name, &newer).run(args).exits(2).warns("format 2");
        assert_eq!(lab.read(name), newer);
    }
}

#[test]
fn a_report_with_any_number_changed_is_rendered_or_refused() {
    let (lab, mut rng) = (stored(), fastrand::Rng::with_seed(2));
    let whole = lab.read("grades/report.json");
    let numbers: Vec<_> = regex::Regex::new(r":[0-9.]+")
        .unwrap()
        .find_iter(&whole)
        .map(|found| found.range())
        .collect();
    for place in numbers {
        let mut text = whole.clone();
        text.replace_range(
            place,
            rng.choice([":0", ":-1", ":18446744073709551615", ":1e300", ":null"])
                .unwrap(),
        );
        let ran = lab
            .write("r.json", text)
            .run("report r.json -v --out again --junit r.xml");
        assert!(
            ran.code == Some(0) || ran.exits(2).stderr.contains("r.json"),
            "{ran}"
        );
    }
}

/// Release 542d4df graded two students, one of whom does not compile, on one case in each of five suites.
#[test]
fn only_what_the_old_keys_cannot_vouch_for_is_judged_again_and_only_once() {
    let lab = Lab::new();
    lab.copy("tests/data/format-1-judges", "");
    let (before, book) = (
        lab.json("grades/report.json"),
        lab.read("grades/gradebook.csv"),
    );
    for judged in ["judged 3 cases now", "judged 0 cases now"] {
        lab.run("grade class --out grades --sandbox off")
            .exits(0)
            .says(judged)
            .never("changed");
        assert_eq!(lab.read("grades/gradebook.csv"), book);
    }
    let cases = |report: &Value| report["runs"][1]["cases"].as_array().unwrap().clone();
    let (new, old) = (cases(&lab.json("grades/report.json")), cases(&before));
    let kept = new
        .iter()
        .zip(&old)
        .filter(|(new, old)| holds_all_of(new, old));
    assert_eq!(
        kept.map(|(case, _)| &case["suite"]).collect::<Vec<_>>(),
        ["flags", "named"]
    );
}

#[test]
fn an_old_key_vouches_for_one_migration_only() {
    let lab = stored();
    lab.run("grade class --out grades --sandbox off")
        .says("judged 0 cases now");
    lab.write("class/wrong/wrong.sh", lab.read("class/wrong.sh"))
        .write("class/wrong/helper.py", "");
    std::fs::remove_file(lab.path("class/wrong.sh")).unwrap();
    lab.write("grades/overrides.csv", "student,file\nwrong,wrong.sh\n");
    lab.run("grade class --out grades --sandbox off")
        .says("judged 3 cases now");
}
