//! The teacher's `setup`, which alone has the network.

use std::io::Write;
use std::net::TcpListener;

use crate::grading::gradebook;
use crate::hosts::everywhere;
use crate::support::*;

fn with_setup(command: &str) -> Lab {
    let lab = Lab::new();
    let settings =
        format!("provide = 'support'\nrun = 'sh main.sh'\nsetup = '''{command}'''\n{SH}");
    lab.write("harness.toml", settings)
        .write("support/wanted", "1");
    lab.case("1", "", "fetched");
    lab
}

#[test]
#[ignore = "needs bash"]
fn it_alone_has_the_network_and_students_only_read_what_it_fetched() {
    everywhere(|machine, _| {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let call = format!("cat < /dev/tcp/127.0.0.1/{port}");
        let waiting = listener.try_clone().unwrap();
        let server = std::thread::spawn(move || waiting.accept().unwrap().0.write_all(b"fetched"));
        let setup = format!(
            "test ! -e main.sh; mkdir -p $PIP_TARGET; {call} > $PIP_TARGET/a; cp wanted lock"
        );
        let lab = with_setup(&setup);
        let work = "test -e lock && cat $PYTHONPATH/a";
        lab.write(
            "in/a/main.sh",
            format!("{work}; echo spoilt > $PYTHONPATH/a; bash -c '{call}'; true"),
        )
        .write("in/b/main.sh", work);
        let ran = machine.run(&lab, "grade in -j 1 --out out");
        ran.exits(0).says("mean score 1");
        server.join().unwrap().unwrap();
        listener.set_nonblocking(true).unwrap();
        assert!(listener.accept().is_err());
    });
}

#[test]
fn it_runs_once() {
    let lab = with_setup("true");
    lab.write("in/kim/main.sh", "echo fetched");
    finish(&mut lab.with_own_cache("grade in --out one")).warns("running the setup");
    let again = finish(&mut lab.with_own_cache("grade in --out two"));
    again.exits(0).says("judged 1 case");
    assert!(!again.stderr.contains("running the setup"));
}

#[test]
fn if_it_fails_nobody_is_graded() {
    let lab = with_setup("echo no such package; exit 3");
    lab.write("in/kim/main.sh", "echo fetched");
    let ran = lab.run("grade in --out out");
    ran.exits(2)
        .warns("failed: exit code 3")
        .warns("note: no such package");
    assert_eq!(gradebook(&lab, "out")["kim"]["score"], "");
    lab.judge("-s in/kim")
        .verdicts("JE")
        .says("│ no such package");
    lab.run("kit --out ../kit").exits(2);
}

#[test]
fn a_change_to_its_files_regrades() {
    let lab = with_setup("mkdir -p $PIP_TARGET; cp wanted $PIP_TARGET");
    lab.write("in/kim/main.sh", "cat $PYTHONPATH/wanted");
    lab.run("grade in --out out").says("0 / 1");
    lab.write("support/wanted", "fetched");
    lab.run("grade in --out out").says("kim from 0 to 1");
}

#[test]
#[ignore = "needs Python with pip"]
fn pip_installs_where_the_tests_import_from() {
    let lab = Lab::new();
    let settings = "solver = 'solution'\nprovide = 'support'\nunit-tests = 'unittest'\n\
                    setup = 'python3 -m pip install --no-index --find-links served -r requirements.txt'";
    let wheel = zip(&[
        ("three.py", b"N = 3"),
        // Python's own module of this name must win, as it does over an installed package.
        ("argparse.py", b"raise ImportError"),
        (
            "three-1.dist-info/METADATA",
            b"Metadata-Version: 2.1\nName: three\nVersion: 1\n",
        ),
        (
            "three-1.dist-info/WHEEL",
            b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        ),
        ("three-1.dist-info/RECORD", b""),
    ]);
    lab.write("harness.toml", settings)
        .write("support/served/three-1-py3-none-any.whl", wheel)
        .write("support/requirements.txt", "three")
        .write("support/test_f.py", "import unittest, m\nclass T(unittest.TestCase):\n    def test_f(self): assert m.N == 3")
        .write("solution/m.py", "from three import N");
    lab.judge("").verdicts("AC");
}
