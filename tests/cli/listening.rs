//! `harness listen`, on a loopback port of the test's own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::*;

struct Listener {
    address: String,
    _running: Running,
}

impl Listener {
    fn start(lab: &Lab) -> Self {
        let mut running = Running::piped(&mut lab.command("listen --port 0"));
        let mut line = String::new();
        BufReader::new(running.child().stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let address = line.split([' ', ';']).nth(2).unwrap().to_string();
        assert!(address.starts_with("127.0.0.1:"), "{line}");
        Self {
            address,
            _running: running,
        }
    }

    /// Gives the status code.
    fn send(&self, request: &str) -> String {
        let (mut stream, mut reply) = (TcpStream::connect(&self.address).unwrap(), [0; 12]);
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_exact(&mut reply).unwrap();
        String::from_utf8_lossy(&reply[9..]).into()
    }

    fn post(&self, origin: &str, problem: &Value) -> String {
        let body = problem.to_string();
        self.send(&format!(
            "POST / HTTP/1.1\r\nHost: localhost\r\nOrigin: {origin}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ))
    }
}

const EXTENSION: &str = "chrome-extension://abc";

fn problem(name: &str, answer: &str, size: u32) -> Value {
    json!({
        "name": name, "group": "Site - Round 1", "url": format!("https://example.org/{answer}"), "timeLimit": 1500, "memoryLimit": 256,
        "tests": [{"input": "1\n", "output": answer}], "batch": {"id": "x", "size": size}, "input": {"type": "stdin"},
    })
}

#[test]
fn a_contest_becomes_folders_that_a_bare_harness_judges() {
    let lab = Lab::new();
    lab.write("harness.toml", "template = 'start.rs'")
        .write("start.rs", "fn main() { println!(\"1\") }");
    let listener = Listener::start(&lab);
    assert_eq!(
        listener.post(EXTENSION, &problem("A. 두 수", "1", 2)),
        "200"
    );
    assert_eq!(
        listener.post("moz-extension://abc", &problem("B. Two", "2", 2)),
        "200"
    );
    let ran = lab.judge_with(lab.command("").current_dir(lab.path("site-round-1")));
    assert_eq!(
        ran.verdicts("AC WA").column("id"),
        ["a-두-수/cases/1", "b-two/cases/1"]
    );
    assert_eq!(ran.report["suites"][0]["time_limit_ms"], 1500);
    lab.write(
        "site-round-1/b-two/main.rs",
        "fn main() { println!(\"2\") }",
    );
    assert_eq!(listener.post(EXTENSION, &problem("B. Two", "2", 2)), "200");
    finish(lab.command("").current_dir(lab.path("site-round-1/b-two"))).exits(0);
    listener.post(EXTENSION, &problem("B. Two", "3", 2));
    assert_eq!(lab.read("site-round-1/b-two-2/cases/1.out"), "3");
}

#[test]
fn a_problem_whose_input_is_any_download_uses_stdin_and_stdout() {
    let lab = Lab::new();
    let listener = Listener::start(&lab);
    let mut posted = problem("Cup", "1\n", 1);
    posted["input"] = json!({"type": "regex", "pattern": "cup_.*input[.]txt"});
    posted["output"] = json!({"type": "file", "fileName": "cup_output.txt"});
    assert_eq!(listener.post(EXTENSION, &posted), "200");
    lab.judge("cup -s cat").verdicts("AC");
    posted["name"] = "Farm".into();
    posted["input"] = json!({"type": "file", "fileName": "farm.in"});
    assert_eq!(listener.post(EXTENSION, &posted), "200");
    lab.judge("farm -s 'cat farm.in'").verdicts("WA");
    lab.judge("farm -s 'cp farm.in cup_output.txt'")
        .verdicts("AC");
}

#[test]
fn pages_and_huge_requests_are_refused_and_names_stay_inside() {
    let lab = Lab::new();
    let listener = Listener::start(&lab);
    for origin in ["https://example.org", "null", "http://a-extension://b"] {
        assert_eq!(listener.post(origin, &problem("A", "1", 1)), "403");
    }
    assert_eq!(
        listener.send("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 16777217\r\n\r\n"),
        "413"
    );
    assert_eq!(
        listener.send("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"),
        "405"
    );
    assert_eq!(listener.post(EXTENSION, &json!({"name": "A"})), "400");
    assert!(files(&lab.root).is_empty());
    let mut odd = problem("../../x\nallow-read = '/'", "1", 1);
    odd["input"] = json!({"type": "file", "fileName": "../in"});
    odd["output"] = json!({"type": "file", "fileName": "a.out"});
    assert_eq!(listener.post(EXTENSION, &odd), "200");
    let settings: toml::Table = lab.read("x-allow-read/harness.toml").parse().unwrap();
    assert_eq!(
        Vec::from_iter(settings.keys()),
        ["memory-limit", "output-file", "time-limit"]
    );
    assert_eq!(files(&lab.path("..")).len(), 3);
}

#[test]
#[ignore = "needs Python"]
fn a_baekjoon_problem_has_its_number_and_the_sites_allowance() {
    let lab = Lab::new();
    let mut posted = problem("A+B", "1", 1);
    posted["url"] = "https://www.acmicpc.net/problem/1000".into();
    assert_eq!(Listener::start(&lab).post(EXTENSION, &posted), "200");
    lab.write("1000-a-b/main.py", "print(1)");
    let ran = lab.judge_with(lab.command("").current_dir(lab.path("1000-a-b")));
    ran.verdicts("AC").exits(0);
    assert_eq!(ran.figure("time_limit_ms"), 6500.0);
}
