//! `harness review`, by the requests that its page sends. `tests/browser/review.py` drives the page itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Command;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::grading::gradebook;
use crate::support::*;

const STYLE: &str = "[suite.sum.group.style]\npoints = 6\nscoring = 'manual'\n";
const RIGHT: &str = "read a b\necho $((a + b))\n";
const WRONG: &str = "read a b\necho $((a - b))\n";

struct Review {
    host: String,
    path: String,
    running: Running,
}

impl Review {
    fn start(lab: &Lab) -> Self {
        Self::start_with(&mut lab.command("review out"))
    }

    fn start_with(command: &mut Command) -> Self {
        let mut running = Running::piped(command);
        let mut line = String::new();
        let stdout = running.child().stdout.as_mut().unwrap();
        BufReader::new(stdout).read_line(&mut line).unwrap();
        let address = line.trim_end().strip_prefix("http://").expect(&line);
        let (host, path) = address.split_at(address.find('/').unwrap());
        assert!(host.starts_with("127.0.0.1:") && path.len() > 32, "{line}");
        Self {
            host: host.into(),
            path: path.into(),
            running,
        }
    }

    /// `head` lacks its last, empty line. Gives the status and the body.
    fn send(&self, head: &str, body: &str) -> (u16, String) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        let request = format!("{head}\r\nConnection: close\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), body.into())
    }

    fn post(&self, request: Value) -> Value {
        let Self { host, path, .. } = self;
        let body = json!({"seen": 0, "request": request}).to_string();
        let head = format!(
            "POST {path} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {}",
            body.len()
        );
        let (_, reply) = self.send(&head, &body);
        serde_json::from_str(&reply).expect(&reply)
    }

    #[track_caller]
    fn saves(&self, request: Value) -> Value {
        let reply = self.post(request);
        assert!(reply["error"].is_null(), "{}", reply["error"]);
        reply["result"].clone()
    }

    #[track_caller]
    fn refuses(&self, request: Value, reason: &str) {
        let error = self.post(request)["error"].to_string();
        assert!(error.contains(reason), "wanted {reason:?}, got {error}");
    }

    fn problems(&self) -> String {
        self.post(Value::Null)["news"]["problems"].to_string()
    }

    fn stop(self) {
        self.running.signal(Signal::INT).exits(130);
    }
}

/// kim is right, lee passes one case of two, and twice has two programs.
fn class(settings: &str, options: &str) -> Lab {
    let lab = Lab::new();
    lab.case("sum/1", "1 0", "1").case("sum/2", "2 3", "5");
    lab.write("harness.toml", format!("{SH}{settings}"));
    lab.write("in/kim.sh", RIGHT).write("in/lee.sh", WRONG);
    lab.write("in/twice/a.sh", RIGHT)
        .write("in/twice/b.sh", WRONG);
    lab.run(&format!("grade in --out out {options}")).exits(0);
    lab
}

/// `fields`, for the submission of that student.
fn on(lab: &Lab, name: &str, mut fields: Value) -> Value {
    let report = lab.json("out/report.json");
    let mut runs = report["runs"].as_array().unwrap().iter();
    let version = &runs.find(|run| run["name"] == name).unwrap()["student"]["version"];
    fields
        .as_object_mut()
        .unwrap()
        .extend(version.as_object().unwrap().clone());
    fields
}

fn item(id: u32, points_off: f64) -> Value {
    json!({"id": id, "part": "sum/style", "text": format!("<b>item {id}"), "points_off": points_off})
}

fn mark(lab: &Lab, name: &str, item: Option<u32>) -> Value {
    on(lab, name, json!({"part": "sum/style", "item": item}))
}

fn adding(entries: Value) -> Value {
    json!({"marking": {"remove": {}, "add": entries}})
}

fn row(student: &str, column: &str, cell: &str) -> Value {
    json!({"rows": {"remove": [], "add": [[["student", student], [column, cell]]]}})
}

fn score(lab: &Lab, name: &str) -> String {
    gradebook(lab, "out")[name]["score"].clone()
}

fn outputs(lab: &Lab, folder: &str) -> Vec<String> {
    let names = [
        "gradebook.csv",
        "report.html",
        "feedback/kim.html",
        "feedback/lee.html",
    ];
    names
        .map(|name| lab.read(&format!("{folder}/{name}")))
        .into()
}

#[test]
fn only_the_printed_address_is_answered() {
    let lab = class("", "");
    let review = Review::start(&lab);
    let Review { host, path, .. } = &review;
    let port = host.split(':').nth(1).unwrap();
    let status = |path: &str, headers: &str| {
        review
            .send(&format!("GET {path} HTTP/1.1\r\n{headers}"), "")
            .0
    };
    let own = format!("Host: {host}");
    assert_eq!(status(path, &own), 200);
    assert_eq!(
        status(path, &format!("{own}\r\nOrigin: http://{host}")),
        200
    );
    for path in ["/", "/report.json", &path[..20], &format!("/x{path}")] {
        assert_eq!(status(path, &own), 403, "{path}");
    }
    for headers in [
        format!("Host: localhost:{port}"),
        format!("Host: example.org:{port}"),
        format!("{own}\r\nOrigin: null"),
        format!("{own}\r\nOrigin: http://{host}.example.org"),
    ] {
        assert_eq!(status(path, &headers), 403, "{headers}");
    }
    assert_eq!(
        status(path, &format!("{own}\r\nContent-Length: 1048577")),
        413
    );
    assert_ne!(&Review::start(&lab).path, path);
    lab.run(&format!("review out --port {port}"))
        .exits(2)
        .warns("--port");
    lab.run("review in").exits(2).warns("harness grade --out");
}

#[test]
fn marks_survive_a_kill_and_every_command_gives_the_same_files() {
    let lab = class(STYLE, "--total 100");
    let review = Review::start(&lab);
    let marks = [
        mark(&lab, "kim", Some(1)),
        mark(&lab, "lee", Some(1)),
        mark(&lab, "lee", Some(2)),
    ];
    let comment = on(
        &lab,
        "lee",
        json!({"file": "lee.sh", "line": 2, "text": "<i>minus?"}),
    );
    review.saves(adding(
        json!({"items": [item(1, 1.0), item(2, 9.0)], "marks": marks, "comments": [comment]}),
    ));
    review.saves(
        json!({"marking": {"remove": {"items": [item(1, 1.0)]}, "add": {"items": [item(1, 2.0)]}}}),
    );
    review.running.signal(Signal::KILL);

    lab.run("report out --out again").exits(0);
    lab.run("grade --out out").says("judged 0 cases now");
    // A part's points never go below zero, and so cost nothing of the cases'.
    assert_eq!(["kim", "lee"].map(|name| score(&lab, name)), ["75", "12.5"]);
    let graded = outputs(&lab, "out");
    assert_eq!(outputs(&lab, "again")[2..], graded[2..]);
    assert_eq!(outputs(&lab, "again")[0], graded[0]);
    for text in [
        "item 2",
        "minus?",
        "That is 1 of 8 points",
        "in all, 12.5 of 100",
    ] {
        assert!(
            graded[3].contains(text) && !graded[2].contains(text),
            "{text}"
        );
    }
    assert!(!graded[3].contains("<b>item") && !graded[3].contains("<i>minus"));

    let review = Review::start(&lab);
    review.saves(adding(json!({"marks": [mark(&lab, "kim", Some(2))]})));
    review.stop();
    assert_eq!(score(&lab, "kim"), "25");
    let reviewed = outputs(&lab, "out");
    lab.run("grade --out out")
        .says("changed: kim from 75 to 25");
    assert!(outputs(&lab, "out") == reviewed);
}

#[test]
fn a_regrading_has_the_last_gradings_options_wherever_review_is_started() {
    let lab = class("", "");
    lab.write("check.sh", "exit 0")
        .write("in/slow/a.sh", "while :; do :; done")
        .write("in/slow/b.sh", "echo");
    lab.run("grade in --out out --checker check.sh --exclude 1 -t 200ms --no-diagnosis")
        .exits(0);
    let review = Review::start_with(lab.command("review ../out").current_dir(lab.path("in")));
    review.saves(row("twice", "file", "b.sh"));
    review.saves(row("slow", "file", "a.sh"));
    assert_eq!(["twice", "slow"].map(|name| score(&lab, name)), ["1", "0"]);
    assert_eq!(
        lab.json("out/report.json")["suites"][0]["time_limit_ms"],
        200
    );
}

#[test]
fn with_other_settings_nothing_is_judged_or_saved_but_marks_go_on() {
    type Change = &'static dyn Fn(&Lab);
    let changes: [(Change, &str); 4] = [
        (
            &|lab| _ = lab.add_settings("[suite.sum]\ntime-limit = '9s'\n"),
            "harness.toml has changed",
        ),
        (
            &|lab| _ = lab.case("sum/2", "2 3", "-1"),
            "the cases or their settings have changed",
        ),
        (
            &|lab| std::fs::rename(lab.path("in"), lab.path("gone")).unwrap(),
            "can't find",
        ),
        (
            &|lab| std::fs::remove_file(lab.path("out/state/command.json")).unwrap(),
            "does not hold the settings",
        ),
    ];
    for (change, reason) in changes {
        let lab = class(STYLE, "");
        let review = Review::start(&lab);
        change(&lab);
        review.refuses(row("twice", "file", "a.sh"), reason);
        assert!(!lab.path("out/overrides.csv").exists());
        review.saves(adding(json!({"marks": [mark(&lab, "lee", None)]})));
        review.stop();
        assert_eq!(["lee", "twice"].map(|name| score(&lab, name)), ["7", ""]);
    }
}

#[test]
fn a_missing_or_another_interpreter_is_not_judged_with() {
    let lab = Lab::new();
    let tool = |version| format!("[ \"$1\" = --version ] && echo {version} || exec sh \"$@\"");
    lab.script("../bin/myshell", &tool("1.0"));
    lab.case("sum/1", "1 0", "1").write("in/kim.my", RIGHT);
    lab.write("harness.toml", "[language.my]\nrun = 'myshell {source}'\n");
    let path = format!("{}:/usr/bin:/bin", lab.path("../bin").display());
    finish(lab.with_own_cache("grade in --out out").env("PATH", &path)).exits(0);
    Review::start(&lab).refuses(row("kim", "note", "x"), "kim can't be judged any more");
    lab.script("../bin/myshell", &tool("2.0"));
    let review = Review::start_with(lab.with_own_cache("review out").env("PATH", &path));
    review.refuses(row("kim", "note", "x"), "the last grading had 1.0");
    assert_eq!(score(&lab, "kim"), "1");
}

#[test]
fn the_overrides_can_be_edited_by_hand_meanwhile_and_a_bad_row_is_never_saved() {
    let lab = class("", "");
    let review = Review::start(&lab);
    let typed = "Student;Adjust;Mine\r\nlee;0,5;private\r\n";
    lab.write("out/overrides.csv", typed);
    eventually("the edit is graded", || score(&lab, "lee") == "1.5");
    review.refuses(row("kim", "score", "lots"), "`lots` is not a number");
    review.refuses(row("twice", "file", "c.sh"), "does not name exactly one");
    assert_eq!(lab.read("out/overrides.csv"), typed);
    review.saves(row("kim", "note", "=2; see me"));
    assert_eq!(
        lab.read("out/overrides.csv"),
        "Student;Adjust;Mine;note\r\nlee;0,5;private\r\nkim;;;\"'=2; see me\"\r\n"
    );
    assert!(
        lab.read("out/feedback/kim.html")
            .contains("</b> =2; see me")
    );

    lab.write("out/overrides.csv", "student,adjust\nnobody,1\n");
    eventually("the page is told", || review.problems().contains("line 2"));
    lab.write("out/overrides.csv", "student,adjust\n");
    eventually("it is mended", || {
        score(&lab, "lee") == "1" && review.problems() == "[]"
    });
}

#[test]
fn an_appeal_is_tried_and_then_accepted_and_the_original_stays() {
    let lab = class("", "");
    let review = Review::start(&lab);
    let source = json!({"source": {"on": on(&lab, "lee", json!({})), "file": "lee.sh"}});
    assert_eq!(review.saves(source.clone()), WRONG);
    let edit = on(
        &lab,
        "lee",
        json!({"file": "lee.sh", "text": RIGHT, "penalty": 0.25}),
    );
    assert!(
        review
            .saves(json!({"try": edit}))
            .to_string()
            .contains("Score: 1.75 / 2")
    );
    assert_eq!(score(&lab, "lee"), "1");
    review.saves(adding(json!({"edits": [edit]})));
    lab.run("grade --out out").says("judged 0 cases now");
    assert_eq!(score(&lab, "lee"), "1.75");
    assert_eq!(
        [lab.read("in/lee.sh"), lab.read("out/sources/lee/lee.sh")],
        [WRONG; 2]
    );
    assert_eq!(review.saves(source), WRONG);
    let feedback = lab.read("out/feedback/lee.html");
    assert!(
        ["a - b", "a + b", "-0.25 for the grader"]
            .iter()
            .all(|text| feedback.contains(text))
    );
    review.saves(json!({"marking": {"remove": {"edits": [edit]}, "add": {}}}));
    assert_eq!(score(&lab, "lee"), "1");
}

#[test]
fn marks_and_edits_do_not_count_for_other_files_and_typed_points_beat_the_rubric() {
    let lab = class(STYLE, "");
    let review = Review::start(&lab);
    let edit = on(
        &lab,
        "lee",
        json!({"file": "lee.sh", "text": RIGHT, "penalty": 0}),
    );
    let marks = [mark(&lab, "kim", Some(1)), mark(&lab, "lee", None)];
    review.saves(adding(
        json!({"items": [item(1, 1.0)], "marks": marks, "edits": [edit]}),
    ));
    review.stop();
    assert_eq!(["kim", "lee"].map(|name| score(&lab, name)), ["7", "8"]);
    // A roster gives other names to the same submissions.
    lab.write(
        "roster.csv",
        "name,id\nMina Kim,kim\nJun Lee,lee\nT,twice\n",
    );
    lab.write("in/lee.sh", "echo 0")
        .write("out/overrides.csv", "student,style\nkim,3\n");
    lab.run("grade --out out --roster roster.csv")
        .warns("the files of Jun Lee have changed");
    assert_eq!(
        ["Mina Kim", "Jun Lee"].map(|name| score(&lab, name)),
        ["5", ""]
    );
    assert!(!lab.read("out/feedback/Mina_Kim.html").contains("item 1"));
    lab.write("in/lee.sh", WRONG).run("grade --out out");
    assert_eq!(score(&lab, "Jun Lee"), "8");
}

#[test]
fn two_servers_and_a_grading_at_once_lose_nothing() {
    let lab = class(STYLE, "");
    let [kim, lee] = ["kim", "lee"].map(|name| mark(&lab, name, None));
    let reviews = [Review::start(&lab), Review::start(&lab)];
    std::thread::scope(|scope| {
        for (review, (first, mark)) in reviews.iter().zip([(0, kim), (100, lee)]) {
            scope.spawn(move || {
                for id in first..first + 20 {
                    let mut mark = mark.clone();
                    mark["item"] = id.into();
                    review.saves(adding(json!({"items": [item(id, 0.125)], "marks": [mark]})));
                    if id % 10 == 0 {
                        review.saves(row("kim", "adjust", "+1"));
                    }
                }
            });
        }
        for _ in 0..3 {
            lab.run("grade --out out").exits(0);
        }
    });
    eventually("the gradebook has it all", || {
        ["kim", "lee"].map(|name| score(&lab, name)) == ["9.5", "4.5"]
    });
}

#[test]
fn a_full_disk_refuses_the_change_and_keeps_the_file() {
    let lab = class(STYLE, "");
    let review = Review::start_with(&mut lab.shell("ulimit -f 4; exec harness review out"));
    review.saves(adding(json!({"items": [item(1, 1.0)]})));
    let saved = lab.read("out/marking.json");
    let many: Vec<_> = (2..200).map(|id| item(id, 1.0)).collect();
    review.refuses(
        adding(json!({"items": many})),
        "can't write out/marking.json",
    );
    assert_eq!(lab.read("out/marking.json"), saved);
    review.saves(adding(json!({"marks": [mark(&lab, "kim", Some(1))]})));
    eventually("the page is told", || {
        review.problems().contains("the marks are saved")
    });
    drop(review);
    lab.run("grade --out out").exits(0);
    assert_eq!(score(&lab, "kim"), "7");
}

#[test]
fn a_damaged_or_newer_marking_stops_the_grading() {
    let lab = class(STYLE, "");
    for (text, reason) in [
        ("{\"format\": 1, \"marks\": [", "line 1"),
        ("{\"format\": 2}", "a newer one"),
    ] {
        lab.write("out/marking.json", text);
        for command in ["grade --out out", "report out", "review out"] {
            lab.run(command)
                .exits(2)
                .warns("marking.json")
                .warns(reason);
        }
    }
}

#[test]
#[ignore = "needs Python"]
fn a_students_program_cannot_reach_the_server() {
    let lab = class("", "");
    let review = Review::start(&lab);
    let (host, port) = review.host.split_once(':').unwrap();
    let program = format!(
        "import socket\ntry:\n    socket.create_connection(('{host}', {port}), 1)\nexcept OSError:\n    print(1)\n"
    );
    lab.write("in/twice/c.py", program);
    review.saves(row("twice", "file", "c.py"));
    assert_eq!(score(&lab, "twice"), if SANDBOXED { "1" } else { "0" });
}

#[test]
fn a_stored_marking_gives_the_stored_gradebook() {
    for command in [
        "report grades --out grades",
        "grade --out grades --sandbox off",
    ] {
        let lab = Lab::new();
        lab.copy("tests/data/format-1-marking", "");
        let stored = lab.read("grades/gradebook.csv");
        lab.run(command).exits(0);
        assert_eq!(lab.read("grades/gradebook.csv"), stored, "{command}");
        let feedback = lab.read("grades/feedback/lee.html");
        for text in ["no error check", "Minus, or plus?", "After the edit"] {
            assert!(feedback.contains(text), "{command}: {text}");
        }
    }
}

#[test]
fn an_edit_follows_its_file_and_ends_when_the_program_is_another() {
    const FIRST: &str = "in/orrdi_104_9005_main.sh";
    let lab = class("", "");
    let edit = |name, file| {
        adding(
            json!({"edits": [on(&lab, name, json!({"file": file, "text": RIGHT, "penalty": 0.5}))]}),
        )
    };
    let review = Review::start(&lab);
    review.saves(row("twice", "file", "b.sh"));
    review.saves(edit("twice", "twice/b.sh"));
    assert_eq!(score(&lab, "twice"), "1.5");
    let choice = |file| json!([[["student", "twice"], ["file", file]]]);
    review.saves(json!({"rows": {"remove": choice("b.sh"), "add": choice("a.sh")}}));
    assert_eq!(score(&lab, "twice"), "2");
    review.stop();

    std::fs::remove_dir_all(lab.path("in")).unwrap();
    lab.write("out/overrides.csv", "student\n")
        .write(FIRST, WRONG)
        .run("grade --out out");
    Review::start(&lab).saves(edit("orrdi", &FIRST[3..]));
    // The same file is uploaded again, and then a report is added.
    std::fs::rename(lab.path(FIRST), lab.path("in/orrdi_104_9105_main.sh")).unwrap();
    lab.run("grade --out out").exits(0);
    assert_eq!(score(&lab, "orrdi"), "1.5");
    lab.write("in/orrdi_104_9106_report.pdf", "%PDF");
    lab.run("grade --out out")
        .warns("the files of orrdi have changed");
    assert_eq!(score(&lab, "orrdi"), "1");
}
