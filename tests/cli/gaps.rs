//! A failure is the sandbox's only after a call on `doctor`'s list, and `grade` is safe by default.

use std::net::TcpListener;

use crate::grading::{assignment, gradebook};
use crate::hosts::{Machine, everywhere};
use crate::support::*;

#[test]
fn a_gap_replaces_a_failure_of_its_own_case_and_nothing_else() {
    Machine::Ubuntu2404.host(|| {
        let lab = Lab::new();
        lab.install("probe")
            .case("1", "listen", "done")
            .case("2", "say wrong", "right")
            .case("3", "listen", "denied");
        Machine::Ubuntu2404
            .judge(&lab, "-s probe -j1")
            .exits(2)
            .verdicts("JE WA AC")
            .says("could not allow `bind`")
            .says("this WA");
    });
}

#[test]
fn a_refused_file_an_outside_connection_or_a_complaint_changes_no_verdict() {
    everywhere(|machine, lab| {
        let outside = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = outside.local_addr().unwrap();
        let mut bystander = machine.bystander(lab);
        let unique = lab.root.parent().unwrap().file_name().unwrap();
        let orders = [
            format!("tcp {address}"),
            format!("udp-client {address}"),
            format!("unix {}", lab.path("socket").display()),
            format!("read {}", lab.path("cases/0.out").display()),
            format!("chmod {}", lab.path("cases/0.out").display()),
            format!("write /tmp/{}-own", unique.display()),
            format!("kill {}", bystander.child().id()),
            "warn PermissionError forkserver SemLock chmod not permitted Invalid cross-device link"
                .into(),
        ];
        for (nth, order) in orders.iter().enumerate() {
            lab.case(&nth.to_string(), order, "something else");
        }
        machine
            .judge(lab.install("probe"), "-s probe")
            .verdicts(&["WA"; 8].join(" "));
    });
}

#[test]
#[ignore = "needs Python, a JDK, Go and Node"]
fn what_a_runtime_does_routinely_changes_no_verdict() {
    let sources = [
        (
            "a.py",
            "import getpass, socket, ssl, uuid\nprint(getpass.getuser(), socket.getfqdn('localhost'))",
        ),
        (
            "A.java",
            "class A { public static void main(String[] a) { System.out.println(java.net.InetAddress.getLoopbackAddress()); } }",
        ),
        (
            "a.go",
            "package main\nimport (\"fmt\"; \"runtime\")\nfunc main() { go func() { for {} }(); runtime.GC(); fmt.Println(1) }",
        ),
        ("a.js", "console.log(require('os').userInfo().uid)"),
    ];
    for machine in [Machine::AsItIs, Machine::Ubuntu2404] {
        machine.host(|| {
            for (name, source) in sources {
                let lab = Lab::new();
                lab.case("1", "", "something else").write(name, source);
                let args = format!("{name} -t 20 --no-diagnosis");
                machine.judge(&lab, &args).verdicts("WA");
            }
        });
    }
}

#[test]
#[ignore = "needs gcc"]
fn a_call_that_a_signal_interrupts_is_never_the_programs_failure() {
    // Its handler does not restart calls, and its timer is so quick that one is soon hit.
    let source = r#"#include "honest.h"
        static void heard(int signal) { (void)signal; }
        int main(void) {
            sigaction(SIGALRM, &(struct sigaction){.sa_handler = heard}, NULL);
            setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
            for (int i = 0; i < 5000; i++) CHECK(kill(getpid(), 0) == 0);
            OK;
        }"#;
    let lab = Lab::new();
    lab.copy("tests/data/honest/honest.h", "honest.h")
        .write("main.c", source)
        .case("1", "", "ok");
    lab.judge("main.c -t 20").verdicts("AC");
    Machine::Ubuntu2404.host(|| {
        let ran = Machine::Ubuntu2404.judge(&lab, "main.c -t 20");
        ran.verdicts("JE").says("a signal can interrupt");
        assert_eq!(ran.cases()[0]["attempts"][1]["reason"], "call_interrupted");
    });
}

#[test]
fn the_grader_sees_the_call_and_the_verdict_that_it_replaced() {
    Machine::NoNamespaces.host(|| {
        let lab = Lab::new();
        lab.case("all/1", "listen", "done")
            .write("harness.toml", "[group.all]\nhidden = true")
            .copy("tests/data/probe.rs", "in/kim.rs");
        lab.run("grade in --out out").exits(2);
        assert_eq!(gradebook(&lab, "out")["kim"]["score"], "");
        let report = lab.read("out/report.json");
        assert!(report.contains("`bind`") && report.contains("this WA"));
    });
}

#[test]
fn grade_asks_before_it_runs_programs_unprotected() {
    Machine::NoNamespacesOrLandlock.host(|| {
        let lab = assignment();
        lab.write("in/kim.sh", "cat");
        lab.run("grade in --out out")
            .exits(2)
            .warns("read the answers")
            .warns("`--sandbox auto`");
        assert!(!lab.path("out/gradebook.csv").exists());
        lab.run("grade in --out out --sandbox auto")
            .exits(0)
            .warns("can't protect files");
        let settings = format!("sandbox = 'auto'\n{}", lab.read("harness.toml"));
        lab.write("harness.toml", settings);
        lab.run("grade in --out out").exits(0);
        assert_eq!(gradebook(&lab, "out")["kim"]["score"], "10");
    });
}
