//! Each step of a grading is made to fail in turn. No wrong score may show, and once the fault is
//! gone the same command must give the clean gradebook.

use std::fs;

use crate::grading::gradebook;
use crate::machine::moody_compiler;
use crate::support::*;

const GRADE: &str = "grade in.zip --out out --sandbox off";

/// It sets itself up, and gives the shell commands that go before the harness.
type Fault = fn(&Lab, &mut fastrand::Rng) -> String;

fn with_mood(lab: &Lab, rng: &mut fastrand::Rng, step: &str, deed: &str) -> String {
    // One student's build or check meets it, or everyone's.
    let whom = rng.choice(["*", "*kim*", "*lee*"]).unwrap();
    lab.write(
        "../mood",
        format!("case $0 in *{step}) case $(cat $1 $2 2>&1) in {whom}) {deed};; esac;; esac"),
    );
    String::new()
}

fn damage(lab: &Lab, rng: &mut fastrand::Rng, folder: &str) -> String {
    finish(&mut lab.with_own_cache(GRADE)).exits(0);
    let path = rng.choice(files(&lab.path(folder))).unwrap();
    let file = fs::File::options().write(true).open(path).unwrap();
    file.set_len(rng.u64(..file.metadata().unwrap().len().max(1)))
        .unwrap();
    if folder != "out/state" {
        fs::remove_dir_all(lab.path("out")).unwrap();
    }
    String::new()
}

#[rustfmt::skip]
const FAULTS: &[(&str, Fault)] = &[
    ("unpack: no folder", |_, _| "export TMPDIR=/nonexistent;".into()),
    ("unpack or write: no room", |_, rng| format!("ulimit -f {};", rng.u32(0..12))),
    ("compile: killed", |lab, rng| with_mood(lab, rng, "cc", "kill -TERM $$")),
    ("compile: no fork", |lab, rng| with_mood(lab, rng, "cc", "echo $1: Cannot fork >&2; exit 2")),
    ("compile: the supervisor dies", |lab, rng| with_mood(lab, rng, "cc", "kill -KILL $PPID")),
    ("launch: a damaged build", |lab, rng| damage(lab, rng, "../cache")),
    ("launch: no descriptors", |_, rng| format!("ulimit -n {};", rng.u32(5..24))),
    ("check: killed", |lab, rng| with_mood(lab, rng, "check", "kill -KILL $$")),
    ("read: an answer is changed and put back", |lab, rng| {
        let answer = lab.path("cases/3.out");
        with_mood(lab, rng, "check", &format!("echo spoilt > {}", answer.display()))
    }),
    ("write: a torn journal", |lab, rng| damage(lab, rng, "out/state")),
];

fn class() -> Lab {
    let lab = Lab::new();
    let mood = format!("eval \"$(cat {})\"", lab.path("../mood").display());
    lab.write(
        "harness.toml",
        format!("checker = 'check'\njobs = 1\n{}", moody_compiler(&lab)),
    );
    lab.script(
        "check",
        &format!("{mood}; [ \"$(head -n1 $2)\" = \"$(cat $3)\" ]"),
    );
    (1..=3).for_each(|nth| _ = lab.case(&nth.to_string(), format!("{nth}"), format!("{nth}")));
    let padded = format!("cat; echo kim\n#{}", "x".repeat(3000));
    lab.write(
        "in.zip",
        zip(&[
            ("kim.sh", padded.as_bytes()),
            ("lee.sh", b"echo 1; echo lee"),
            ("park.sh", b"exit 1"),
        ]),
    );
    lab
}

#[test]
fn no_fault_leaves_a_wrong_score_behind() {
    let clean = class();
    finish(&mut clean.with_own_cache(GRADE))
        .exits(0)
        .says("mean score 1.3");
    let (right, mut rng, mut felt) = (gradebook(&clean, "out"), fastrand::Rng::with_seed(12), 0);
    for (name, fault) in FAULTS.iter().flat_map(|fault| [fault; 4]) {
        let lab = class();
        let before = fault(&lab, &mut rng);
        let mut faulty = lab.shell(&format!("{before} exec harness {GRADE}"));
        let ran = finish(faulty.env("HARNESS_CACHE_DIR", lab.path("../cache")));
        felt += usize::from(ran.code != Some(0));
        if ran.code == Some(0) || lab.path("out/gradebook.csv").exists() {
            for (student, row) in gradebook(&lab, "out") {
                let is_withheld = row["score"].is_empty() && ran.code == Some(2);
                assert!(
                    is_withheld || row["score"] == right[&student]["score"],
                    "{name}: {ran}"
                );
            }
        }
        lab.write("../mood", "").write("cases/3.out", "3");
        let ran = finish(&mut lab.with_own_cache(GRADE));
        assert!(gradebook(&lab, "out") == right, "after {name}: {ran}");
    }
    assert!(felt > 20, "only {felt} faults were felt");
}
