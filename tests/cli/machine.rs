//! The machine's trouble gives the true verdict or `JE`, and nothing of it is stored.

use std::os::unix::process::CommandExt;
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};

use crate::grading::{assignment, gradebook};
use crate::hosts::Machine;
use crate::support::*;

/// Copies the source, after doing what the file `../mood` says. No key covers that file, so it
/// stands for the machine's state, and is in reach only with the sandbox off.
pub fn moody_compiler(lab: &Lab) -> String {
    let mood = lab.path("../mood");
    lab.write("../mood", "").script(
        "tools/cc",
        &format!("eval \"$(cat {})\"; cp $1 $2", mood.display()),
    );
    "[language.sh]\ncompile = './tools/cc {source} {output}'\nrun = 'sh {output}'\nsample = 'true'\n".into()
}

fn under(lab: &Lab, limits: &str, args: &str) -> Ran {
    let ran = finish(&mut lab.shell(&format!(
        "{limits}; exec harness {args} --json ../report.json"
    )));
    let report =
        fs::read(lab.path("../report.json")).map(|json| serde_json::from_slice(&json).unwrap());
    Ran {
        report: report.unwrap_or_default(),
        ..ran
    }
}

#[test]
fn a_compiler_that_is_killed_or_cannot_fork_is_not_the_students_fault() {
    let troubles = [
        "kill -TERM $$",
        "kill -KILL $$",
        "echo \"cc: $1: Cannot fork\" >&2; exit 2",
        "exit 1",
    ];
    for trouble in troubles {
        let lab = assignment();
        lab.write("harness.toml", moody_compiler(&lab))
            .write("in/kim.sh", "cat");
        let grade = || finish(&mut lab.with_own_cache("grade in --out out --sandbox off"));
        lab.write("../mood", trouble);
        grade().exits(2).says("unjudged");
        assert_eq!(gradebook(&lab, "out")["kim"]["score"], "", "{trouble}");
        lab.write("../mood", "");
        grade().exits(0).says("3 of 3 passed");
    }
}

#[test]
fn a_damaged_build_is_made_again() {
    let lab = Lab::new();
    lab.case("1", "", "1")
        .write("main.rs", "fn main() { println!(\"1\") }");
    for _ in 0..2 {
        lab.judge_with(&mut lab.with_own_cache("main.rs"))
            .verdicts("AC");
        let built = files(&lab.path("../cache"))
            .into_iter()
            .find(|path| path.ends_with("harness-output"));
        fs::File::options()
            .write(true)
            .open(built.unwrap())
            .unwrap()
            .set_len(5000)
            .unwrap();
    }
}

#[test]
fn a_low_limit_is_named_by_the_verdict_and_by_doctor() {
    let lab = Lab::new();
    lab.install("probe");
    for (limit, orders) in [
        ("-s 8192", "recurse 64"),
        ("-v 300000", "touch 400"),
        ("-f 2000", "fill 8"),
    ] {
        let (name, answer) = (&limit[1..2], if orders == "fill 8" { "done" } else { "" });
        lab.case("1", orders, answer)
            .judge("-s probe")
            .verdicts("AC");
        let ran = under(&lab, &format!("ulimit {limit}"), "-s probe -j1");
        assert!(
            ran.exits(2)
                .verdicts("JE")
                .stdout
                .contains(&format!("{name}`")),
            "{ran}"
        );
        finish(&mut lab.shell(&format!("ulimit {limit}; harness doctor"))).says("`ulimit -");
    }
    lab.case("1", "recurse 64", "");
    under(&lab, "ulimit -Ss 8192; ulimit -Sv 300000", "-s probe").verdicts("AC");
    lab.case("1", "say 1", "2");
    under(&lab, "ulimit -s 8192", "-s probe").verdicts("WA");
}

#[test]
fn too_few_processes_give_no_false_verdict_and_no_panic() {
    let lab = Lab::new();
    lab.install("probe")
        .case("1", "threads 30; say 1", "1")
        .write("harness.toml", SH)
        .write(
            "../in/kim.sh",
            "for i in $(seq 30); do sleep 1 & done; wait; echo 1",
        )
        .write(
            "../in/lee.sh",
            "for i in $(seq 31); do sleep 1 & done; wait; echo 1",
        )
        .executable("../harness", fs::read(HARNESS).unwrap());
    // The limit counts all of a user's threads and does not bind root, so root takes an unused id.
    let user = rustix::process::geteuid()
        .is_root()
        .then_some(60_000 + std::process::id() % 5000);
    for entry in walkdir::WalkDir::new(lab.root.parent().unwrap()) {
        std::os::unix::fs::lchown(entry.unwrap().path(), user, user).unwrap();
    }
    let commands = ["-s probe", "grade ../in --out ../out"];
    for (most, args) in (1..=10)
        .chain([20])
        .flat_map(|most| commands.map(|args| (most, args)))
    {
        let mut command = lab.program(
            "bash",
            &format!("-c 'ulimit -u {most}; exec ../harness {args}'"),
        );
        user.inspect(|&user| _ = command.uid(user).gid(user));
        let ran = finish(command.env("HARNESS_CACHE_DIR", lab.path("../cache")));
        assert!(
            ran.exits(2).to_string().contains("ulimit -u"),
            "{most}: {ran}"
        );
    }
}

#[test]
#[ignore = "needs unshare, and leave to mount in a user namespace"]
fn a_full_temporary_folder_is_not_the_solvers_fault() {
    let lab = Lab::new();
    lab.install("probe").case("1", "fill 16", "done");
    // The harness can make no namespace of its own in there, so its scratch folder is on this disk.
    let script = format!(
        "mount -t tmpfs -o size=$0 tmpfs $TMPDIR; echo 0 > /proc/sys/user/max_user_namespaces; exec {HARNESS} -s probe"
    );
    let with = |room: &str| finish(lab.program("unshare", "-Urm sh -ec").args([&script, room]));
    with("4m").exits(2).says("the temporary folder is full");
    with("64m").exits(0);
}

/// Stops the harness alone, as Ctrl-Z does, once `begun` exists and for longer than any limit.
fn suspended(lab: &Lab, args: &str) -> Ran {
    let mut running = Running::piped(&mut lab.with_own_cache(&format!("{args} --sandbox off")));
    eventually("it has begun", || lab.path("begun").exists());
    let harness = Pid::from_child(running.child());
    kill_process(harness, Signal::STOP).unwrap();
    lab.write("stopped", "");
    thread::sleep(Duration::from_secs(4));
    running.signal(Signal::CONT)
}

fn wait_until_stopped(lab: &Lab) -> String {
    let root = lab.root.display();
    format!("touch {root}/begun; for i in $(seq 500); do [ -e {root}/stopped ] || sleep 0.01; done")
}

#[test]
fn a_suspended_compile_is_no_compile_error() {
    let lab = Lab::new();
    lab.write(
        "harness.toml",
        moody_compiler(&lab) + "compile-time-limit = 1",
    )
    .write("main.sh", "cat");
    let warnings =
        "case $1 in main*) WAIT; seq 100000 >&2;; esac".replace("WAIT", &wait_until_stopped(&lab));
    suspended(
        lab.case("1", "1", "1").write("../mood", warnings),
        "main.sh",
    )
    .exits(0);
}

#[test]
fn a_suspended_conversation_is_no_timeout() {
    let lab = Lab::new();
    lab.write("cases/1.in", "")
        .script("solver", "read n; echo $n");
    lab.script(
        "jury",
        &format!("{}; echo 1; read n; [ $n = 1 ]", wait_until_stopped(&lab)),
    );
    suspended(&lab, "-s solver --interactor jury -t 300ms").exits(0);
}

#[test]
#[ignore = "keeps the machine busy, which would slow the other tests"]
fn a_long_conversation_on_a_busy_machine_is_no_timeout() {
    let lab = Lab::new();
    lab.install("probe")
        .write("cases/1.in", "")
        // The load has to end well before the probe's alarm.
        .write("spin", "spin 1200");
    lab.script(
        "jury",
        "i=0; while [ $i -lt 15000 ]; do echo say 1; read n; i=$((i + 1)); done",
    );
    let spin = || {
        Running::start(
            lab.program(lab.path("probe"), "")
                .stdin(fs::File::open(lab.path("spin")).unwrap()),
        )
    };
    let _load: Vec<_> = (0..20).map(|_| spin()).collect();
    lab.judge("-s probe --interactor jury -t 1").verdicts("AC");
}

#[test]
#[ignore = "needs a JDK"]
fn a_version_managers_java_is_the_one_that_runs() {
    let lab = Lab::new();
    let real = finish(&mut lab.shell("dirname $(readlink -f $(command -v javac))"))
        .exits(0)
        .stdout
        .trim()
        .to_string();
    // A shim needs the user's own settings, which the sandbox keeps from it.
    lab.write("../selected", real);
    for tool in ["java", "javac"] {
        let body = format!(
            "exec $(cat {})/{tool} \"$@\"",
            lab.path("../selected").display()
        );
        lab.script(&format!("../manager/shims/{tool}"), &body);
    }
    let source = "class Main { public static void main(String[] a) { System.out.println(1); } }";
    lab.case("1", "", "1").write("Main.java", source);
    finish(&mut lab.shell("PATH=$(cd ../manager/shims; pwd):$PATH harness Main.java -t 10"))
        .exits(0);
}

#[test]
fn doctor_names_what_the_sandbox_lacks_and_what_it_cannot_close() {
    let lab = Lab::new();
    lab.run("doctor")
        .says("open to a solver")
        .says("POSIX message queue")
        .never("can't listen on the loopback");
    Machine::NoNamespaces.host(|| {
        _ = lab
            .run("doctor")
            .says("can't listen on the loopback")
            .says("command lines")
    });
}

#[test]
#[ignore = "needs Maven"]
fn maven_with_nothing_downloaded_gives_no_score() {
    let lab = Lab::new();
    let pom = "<project><modelVersion>4.0.0</modelVersion>\
               <groupId>a</groupId><artifactId>a</artifactId><version>1</version></project>";
    let settings = "build = 'mvn -o -q compile'\nrun = 'java -cp target/classes A'";
    let source = "class A { public static void main(String[] a) { System.out.println(1); } }";
    lab.case("1", "", "1")
        .write("harness.toml", settings)
        .write("in/kim/pom.xml", pom)
        .write("in/kim/src/main/java/A.java", source);
    // First with no repository, then with an empty one.
    for file in ["../home/notes", "../home/.m2/repository/notes"] {
        let mut grade = lab.write(file, "").command("grade in --out out");
        finish(grade.env("HOME", lab.path("../home")))
            .exits(2)
            .says("Maven is offline");
        assert_eq!(gradebook(&lab, "out")["kim"]["score"], "");
    }
}
