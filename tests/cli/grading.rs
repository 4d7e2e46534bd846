//! What `grade` hands back, the grader's last word, and never losing work.

use std::collections::{BTreeMap, HashMap};

use rustix::process::Signal;

use crate::support::*;

const GRADE: &str = "grade in --out out";

/// Echo the input: 10 points over three cases.
pub fn assignment() -> Lab {
    let lab = Lab::new();
    (1..=3).for_each(|nth| {
        _ = lab.case(
            &format!("echo/all/{nth}"),
            format!("{nth}\n"),
            format!("{nth}\n"),
        )
    });
    lab.write(
        "harness.toml",
        format!("{SH}[suite.echo.group.all]\npoints = 10\n"),
    );
    lab
}

pub fn gradebook(lab: &Lab, out: &str) -> BTreeMap<String, HashMap<String, String>> {
    let text = lab.read(&format!("{out}/gradebook.csv"));
    assert!(text.starts_with("\u{FEFF}student,score,max_score,") && text.ends_with("\r\n"));
    let rows =
        csv::Reader::from_reader(text.as_bytes()).into_deserialize::<HashMap<String, String>>();
    rows.map(Result::unwrap)
        .map(|row| (row["student"].clone(), row))
        .collect()
}

fn small_class() -> Lab {
    let lab = assignment();
    lab.write("in/kim.sh", "cat").write("in/lee.sh", "echo 1");
    lab
}

#[test]
fn a_regrade_does_only_what_changed() {
    let lab = small_class();
    lab.run(GRADE).exits(0).says("judged 6 cases now");
    lab.run(GRADE).says("judged 0 cases now").never("changed");
    lab.write("in/park.sh", "cat")
        .run(GRADE)
        .says("judged 3 cases now");
    lab.write("cases/echo/all/2.out", "1\n")
        .run(GRADE)
        .says("judged 3 cases now")
        .says("kim from 10 to 6.6667");
    lab.write("harness.toml", lab.read("harness.toml").replace("10", "30"));
    lab.run(GRADE)
        .says("judged 0 cases now")
        .says("lee from 6.6667 to 20");
    lab.write("in/lee.sh", "true")
        .run(GRADE)
        .says("judged 3 cases now")
        .says("lee from 20 to 0");
    lab.run(&format!("{GRADE} -t 3s"))
        .says("judged 9 cases now");
}

#[test]
fn feedback_shows_nothing_of_hidden_groups_classmates_or_the_graders_messages() {
    let lab = small_class();
    lab.case("echo/hid/1", "secret-input", "secret-answer")
        .write("in/kim.sh", "tee /dev/stderr");
    lab.add_settings("[suite.echo.group.hid]\nhidden = true");
    lab.script(
        "check",
        "cmp -s - $2 && exit 42; echo secret-note > $3judgemessage.txt; exit 43",
    );
    for checker in ["", "--checker check --protocol icpc"] {
        lab.run(&format!("{GRADE} {checker}")).exits(0);
        let (kim, lee) = (
            lab.read("out/feedback/kim.html"),
            lab.read("out/feedback/lee.html"),
        );
        assert!(
            kim.contains("Score: 10 / 11") && kim.contains("hidden case") && lee.contains("input:")
        );
        assert!(!kim.contains("secret") && !lee.contains("secret") && !kim.contains("lee"));
        assert!(lab.read("out/report.html").contains("secret-answer"));
    }
    lab.run(GRADE).exits(0);
    lab.run(&format!("{GRADE} --student kim"))
        .exits(0)
        .says("secret-answer")
        .says("blake3")
        .says("judged 4 cases now");
    assert_eq!(gradebook(&lab, "out").len(), 2);
    lab.run(&format!("{GRADE} --student kym"))
        .exits(2)
        .warns("the nearest is kim");
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn a_program_cannot_read_classmates_grades_or_the_graders_files() {
    let lab = small_class();
    let (root, staging) = (lab.root.display(), lab.path("../tmp"));
    let targets = [
        format!("{root}/in/kim.sh"),
        format!("{root}/out/state/journal"),
        format!("{root}/harness.toml"),
        format!("{}/*/*/kim.sh", staging.display()),
    ];
    for (nth, target) in targets.iter().enumerate() {
        lab.write(
            format!("in/peek{nth}.sh"),
            format!("cat {target} > /dev/null && cat"),
        );
    }
    for (sandbox, score) in [("required", "0"), ("off", "10")] {
        lab.run(&format!("{GRADE} --sandbox {sandbox}")).exits(0);
        let book = gradebook(&lab, "out");
        (0..targets.len()).for_each(|nth| {
            assert_eq!(
                book[&format!("peek{nth}")]["score"],
                score,
                "{}",
                targets[nth]
            )
        });
    }
}

#[test]
fn overrides_choose_set_and_adjust_on_every_regrade() {
    let lab = small_class();
    lab.write("in/two/a.sh", "true").write("in/two/b.sh", "cat");
    lab.write(
        "mine.csv",
        "student,file,score,adjust,note\ntwo,b.sh,,,\nkim,,,-2,late\nlee,,7,,\"appeal, upheld\"\n",
    );
    for options in ["--overrides mine.csv", ""] {
        lab.run(&format!("{GRADE} {options}")).exits(0);
        let book = gradebook(&lab, "out");
        let row = |name: &str| {
            ["score", "automatic_score", "note"].map(|column| book[name][column].as_str())
        };
        assert_eq!(
            ["two", "kim", "lee"].map(row),
            [
                ["10", "10", ""],
                ["8", "10", "late"],
                ["7", "3.3333", "appeal, upheld"]
            ]
        );
    }
    lab.write("mine.csv", "student,score\nkim,1\nnobody,2\n")
        .run(GRADE)
        .exits(2)
        .warns("mine.csv, line 3");
}

#[test]
fn the_report_records_what_was_built_and_how() {
    let lab = assignment();
    lab.write("in/kim/src/main.rs", "fn main() {}")
        .run(GRADE)
        .exits(0);
    let program = &lab.json("out/report.json")["runs"][0]["programs"][0];
    assert_eq!(program["sources"][0]["path"], "kim/src/main.rs");
    assert_eq!(
        program["sources"][0]["blake3"],
        blake3::hash(b"fn main() {}").to_string()
    );
    assert!(
        ["compile_command", "compiler_version"]
            .iter()
            .all(|key| program[key].as_str().unwrap().starts_with("rustc"))
    );
}

#[test]
fn the_gradescope_example_writes_results() {
    let lab = Lab::shipped();
    finish(&mut lab.shell(
        "mkdir -p ag/source ag/results; cp -R cases harness.toml examples/gradescope/* ag/source",
    ))
    .exits(0);
    lab.write("ag/source/harness.toml", lab.read("harness.toml") + SH)
        .executable("ag/source/harness", std::fs::read(HARNESS).unwrap());
    lab.write("ag/submission/new-game-2.sh", "echo -1");
    finish(
        lab.shell("sh ag/source/run_autograder")
            .env("AUTOGRADER", lab.path("ag")),
    )
    .exits(0);
    let results = lab.json("ag/results/results.json");
    let never_ending = files(&lab.path("cases/new-game-2"))
        .into_iter()
        .filter(|path| std::fs::read(path).unwrap() == b"-1\n");
    assert_eq!(results["score"], never_ending.count());
    assert_eq!(results["tests"].as_array().unwrap().len(), 47);
    assert_eq!(results["tests"][0]["visibility"], "visible");
}

fn larger_class() -> Lab {
    let lab = assignment();
    (0..40).for_each(|nth| {
        _ = lab.write(
            format!("in/s{nth}.sh"),
            format!("sleep 0.02; echo {}", nth % 5),
        )
    });
    lab.run("grade in --out whole").exits(0);
    lab
}

/// Kills the grader whenever the journal has grown by a random amount, then lets it finish.
pub fn kill_and_resume(lab: &Lab, args: &str) {
    let size = |out: &str| {
        lab.path(out)
            .join("state/journal")
            .metadata()
            .map_or(0, |file| file.len())
    };
    let mut rng = fastrand::Rng::with_seed(6);
    let mut moments: Vec<_> = (0..10).map(|_| rng.u64(..size("whole") * 3 / 4)).collect();
    moments.sort_unstable();
    for moment in moments {
        let (before, mut running) = (size("out"), Running::piped(&mut lab.command(args)));
        while size("out") <= moment.max(before) && running.child().try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(rng.u64(1..20)));
        }
    }
    lab.run(args).exits(0);
    assert_eq!(
        lab.read("out/gradebook.csv"),
        lab.read("whole/gradebook.csv")
    );
}

pub fn shard_and_merge(lab: &Lab, options: &str) {
    (1..=3).for_each(|shard| {
        _ = lab
            .run(&format!(
                "grade in --out part{shard} --shard {shard}/3 {options}"
            ))
            .exits(0)
    });
    lab.run("report part1 part2/report.json part3 --out merged")
        .exits(0);
    assert_eq!(
        lab.read("merged/gradebook.csv"),
        lab.read("whole/gradebook.csv")
    );
}

#[test]
fn a_killed_grader_goes_on_where_it_stopped() {
    let lab = larger_class();
    kill_and_resume(&lab, GRADE);
    assert_eq!(
        lab.read("out/state/journal").lines().count(),
        lab.read("whole/state/journal").lines().count()
    );
}

#[test]
fn an_interrupt_or_a_full_disk_gives_no_false_score() {
    let lab = larger_class();
    finish(&mut lab.shell("ulimit -f 8; harness grade in --out out"))
        .exits(2)
        .warns("run the same command to continue");
    let (before, running) = (
        lab.read("out/state/journal").len(),
        Running::piped(lab.command(GRADE).arg("-j1")),
    );
    eventually("more is saved", || {
        lab.read("out/state/journal").len() > before
    });
    running.signal(Signal::INT).exits(130).says("no score yet");
    assert_eq!(gradebook(&lab, "out")["s39"]["score"], "");
    lab.run(GRADE).exits(0).never("judged 120 cases");
    assert_eq!(
        lab.read("out/gradebook.csv"),
        lab.read("whole/gradebook.csv")
    );
}

#[test]
fn two_graders_on_one_folder_take_turns() {
    let lab = larger_class();
    let mut judged = [1, 2]
        .map(|_| Running::piped(&mut lab.command(GRADE)))
        .map(|one| one.finish().exits(0).after("judged ")[..3].to_string());
    judged.sort();
    assert_eq!(judged, ["0 c", "120"]);
    assert_eq!(
        lab.read("out/gradebook.csv"),
        lab.read("whole/gradebook.csv")
    );
}

#[test]
fn shards_merge_into_the_same_gradebook() {
    let lab = larger_class();
    shard_and_merge(&lab, "");
    lab.write("in/late.sh", "cat")
        .run("grade in --out part2 --shard 2/3")
        .exits(0);
    lab.run("report part1 part2 part3")
        .exits(2)
        .warns("different submissions");
}

#[test]
fn feedback_names_no_hidden_case_and_gives_no_advice_meant_for_the_grader() {
    let lab = assignment();
    lab.case("echo/hid/negative-zero", "1", "2")
        .add_settings("[suite.echo.group.hid]\nhidden = true");
    lab.case("echo/all/4", "1 2", "1\n2")
        .write("in/kim.sh", "cat")
        .run(GRADE)
        .exits(0);
    let (page, report) = (
        lab.read("out/feedback/kim.html"),
        lab.read("out/report.html"),
    );
    assert!(page.contains("only white space differs"));
    for private in ["negative-zero", "--compare"] {
        assert!(
            !page.contains(private) && report.contains(private),
            "{private}"
        );
    }
    lab.script(
        "check",
        "echo 0; echo 'ADMIN_MESSAGE: it is 42' >&2; echo 'too small' >&2",
    );
    lab.run(&format!("{GRADE} --checker check --protocol cms"))
        .exits(0);
    assert!(
        !lab.read("out/feedback/kim.html").contains("it is 42")
            && lab.read("out/report.html").contains("it is 42")
    );
}

#[test]
fn a_packages_secret_data_is_hidden_unless_it_asks_for_full_feedback() {
    let lab = Lab::new();
    lab.write("harness.toml", SH)
        .write("in/kim.sh", "cat")
        .write("p/problem.yaml", "name: Echo");
    lab.write("p/data/secret/1.in", "classified")
        .write("p/data/secret/1.ans", "1");
    for (settings, shown) in [("hint: none", false), ("full_feedback: true", true)] {
        lab.write("p/data/secret/test_group.yaml", settings)
            .run("grade in --cases p --out out")
            .exits(0);
        assert_eq!(
            lab.read("out/feedback/kim.html").contains("classified"),
            shown
        );
    }
}

#[test]
fn a_diagnosis_never_gives_a_hidden_case_as_its_example() {
    let lab = Lab::shipped();
    let solver = lab.install("misread").path("misread");
    lab.add_settings(&format!("{SH}[suite.new-game-2.group.hid]\nhidden = true"));
    lab.write(
        "in/kim.sh",
        format!("{} game exactly-four", solver.display()),
    );
    let example = |input: &str| {
        lab.case("new-game-2/hid/1", input, "1");
        lab.run("grade in --cases cases/new-game-2 --out out --allow-read misread")
            .exits(0);
        lab.json("out/report.json")["runs"][0]["diagnosis"][0]["example"]["input"]
            .as_str()
            .map(String::from)
    };
    assert_eq!(example(&example("").unwrap()), None);
}

#[test]
fn a_merged_report_keeps_the_compilers_log() {
    let lab = assignment();
    lab.write("main.sh", "if");
    (1..=2).for_each(|nth| _ = lab.run(&format!("main.sh --shard {nth}/2 --json {nth}.json")));
    lab.run("report 2.json 1.json").exits(1).says("compiler:");
}
