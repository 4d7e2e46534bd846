//! End-to-end tests that give the same results on every system. `.ci/windows` runs them under Wine.

mod probe;

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;

const REPO: &str = env!("CARGO_MANIFEST_DIR");
/// One language is compiled to the probe, and in the other the probe obeys the source.
const LANGUAGES: &str = "language.built.compile = './probe compile {source} {output}'\n\
    language.orders = { compile = './probe compile {source} unused', run = './probe source {source}' }\n";

struct Lab(tempfile::TempDir);

impl Lab {
    fn new() -> Self {
        let lab = Self(
            tempfile::Builder::new()
                .prefix("연습 폴더 ")
                .tempdir()
                .unwrap(),
        );
        fs::create_dir(lab.path("tmp")).unwrap();
        fs::copy(
            std::env::current_exe().unwrap(),
            lab.path(&format!("probe{EXE_SUFFIX}")),
        )
        .unwrap();
        lab.write("harness.toml", format!("sandbox = 'off'\n{LANGUAGES}"));
        lab
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn case(&self, id: impl std::fmt::Display, input: &str, answer: &str) -> &Self {
        self.write(&format!("cases/{id}.in"), input)
            .write(&format!("cases/{id}.out"), answer)
    }

    /// The words are split at blanks, but for those after a `|`, which are one.
    fn command(&self, args: &str) -> Command {
        let (mut command, mut parts) =
            (Command::new(env!("CARGO_BIN_EXE_harness")), args.split('|'));
        command
            .args(parts.next().unwrap().split_whitespace())
            .args(parts)
            .current_dir(self.0.path());
        command.envs(["TMPDIR", "TMP"].map(|name| (name, self.path("tmp"))));
        command
            .env("HARNESS_CACHE_DIR", self.path("cache"))
            .env_remove("GITHUB_ACTIONS")
            .stdin(Stdio::null());
        command
    }

    /// Gives all that it printed.
    #[track_caller]
    fn run(&self, args: &str, code: i32) -> String {
        let output = self.command(args).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "harness {args}\n{said}");
        said
    }

    /// Gives the cases, and what it printed.
    #[track_caller]
    fn judge(&self, args: &str, verdicts: &str) -> (Vec<Value>, String) {
        let said = self.run(
            &format!("--json r.json {args}"),
            i32::from(verdicts.split(' ').any(|one| one != "AC")),
        );
        let report: Value = serde_json::from_str(&self.read("r.json")).unwrap();
        let cases = report["runs"][0]["cases"].as_array().unwrap().clone();
        let got: Vec<_> = cases
            .iter()
            .map(|case| case["verdict"].as_str().unwrap())
            .collect();
        assert_eq!(got.join(" "), verdicts, "{said}");
        (cases, said)
    }

    fn is_held(&self, name: &str) -> bool {
        File::open(self.path(name)).unwrap().try_lock().is_err()
    }
}

/// The deadline only turns a hang into a failure.
#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    assert!((0..2000).any(|_| holds() || (std::thread::sleep(Duration::from_millis(10)), false).1));
}

fn both_engines_pass_the_shipped_cases() {
    let output = Lab::new().command("-q").current_dir(REPO).output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success() && said.contains("magical-forest") && said.contains("new-game-2"),
        "{said}"
    );
}

fn each_verdict_is_given() {
    let lab = Lab::new();
    let orders = [
        "say 3",
        "say 4",
        "exit 7",
        "null",
        "spin",
        "touch 200\nsleep 500",
        "child touch 200, sleep 500",
        "flood 9",
        "fill 9",
        "reserve 200\nsay 3",
        "abort",
    ];
    orders
        .iter()
        .enumerate()
        .for_each(|(nth, orders)| _ = lab.case(format!("문제/{nth}"), orders, "3\n"));
    let limits =
        "-s probe -t 1s -m 100 --output-limit 1 --disk-limit 4 --compare exact --no-diagnosis";
    let (cases, _) = lab.judge(limits, "AC WA RE RE TLE MLE MLE OLE OLE AC RE");
    assert_eq!(
        (&cases[2]["id"], &cases[2]["message"]),
        (&"문제/2".into(), &"exit code 7".into())
    );
    for (nth, words) in [(3, "a bad memory access"), (10, "a failed assert")] {
        assert!(cases[nth]["message"].as_str().unwrap().contains(words));
    }
    assert_eq!(lab.path("tmp").read_dir().unwrap().count(), 0);
}

fn a_built_program_has_a_large_stack_unless_it_is_limited() {
    let lab = Lab::new();
    lab.case(1, "recurse 30\nsay deep", "deep")
        .write("main.built", "");
    lab.judge("main.built -t 20s", "AC");
    // Wine ends a thread whose stack is full with no crash, so there it is a wrong answer.
    lab.run("main.built -t 20s --stack-limit 1", 1);
    lab.write("main.built", "typo");
    assert!(
        lab.judge("main.built", "CE")
            .1
            .contains("main.built:1: error")
    );
}

fn no_process_outlives_its_case_or_a_killed_harness() {
    let lab = Lab::new();
    lab.case(
        1,
        &format!("orphan {}\nsay 1", lab.path("first").display()),
        "1",
    )
    .judge("-s probe", "AC");
    eventually(|| !lab.is_held("first"));
    lab.case(
        1,
        &format!("orphan {}\nsleep 30000", lab.path("second").display()),
        "",
    );
    let mut harness = lab
        .command("-s probe -t 60s")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually(|| lab.path("second.held").exists());
    let was_held = lab.is_held("second");
    harness.kill().and_then(|()| harness.wait()).unwrap();
    assert!(was_held);
    eventually(|| !lab.is_held("second"));
}

fn paths_and_arguments_arrive_as_they_were_typed() {
    let lab = Lab::new();
    lab.case("sub/1", "", "a b|say \"hi\"||가");
    let folder = Path::new("cases").join("sub");
    let solver = Path::new(".").join("probe");
    lab.judge(
        &format!(
            r#"{} -s|{} arguments "a b" 'say "hi"' "" 가"#,
            folder.display(),
            solver.display()
        ),
        "AC",
    );
    lab.case("sub/1", "text\n", "text\n").judge(
        "--input-file input.txt --output-file output.txt -s|probe copy",
        "AC",
    );
    let (_, said) = lab.judge("-s|probe 'say no'", "WA");
    assert!(
        said.contains("rerun: harness") && !said.contains("cases\\"),
        "{said}"
    );
}

fn a_conversation_is_judged_at_any_length() {
    let lab = Lab::new();
    lab.case(1, "1500", "");
    let judge = |solver: &str, verdicts| {
        lab.judge(
            &format!("-t 20s --interactor|probe interact|-s|probe {solver}"),
            verdicts,
        )
        .1
    };
    judge("'answer 1500'", "AC");
    assert!(judge("'answer 1400' 'add 1'", "WA").contains("interactor > 1400 1"));
    judge("'answer 1400' null", "RE");
    lab.case(1, "3", "").case(2, "4", "");
    judge("'answer 3' 'exit 0'", "AC WA");
    assert!(
        lab.judge(
            "-t 0.3s --interactor|probe interact|-s|probe 'read 1' 'read 2'",
            "TLE TLE"
        )
        .1
        .contains("flush")
    );
}

fn a_class_gets_the_same_gradebook() {
    let lab = Lab::new();
    lab.case("sum/1", "1 2", "3").case("sum/2", "2 2", "4");
    let mut zip = zip::ZipWriter::new(File::create(lab.path("class.zip")).unwrap());
    for (name, orders) in [
        ("김민준/main.orders", "add 0"),
        ("aux/what?.orders", "say 3"),
        ("crash/main.orders", "null"),
        ("loop/main.orders", "spin"),
        ("typo/main.orders", "typo"),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(orders.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    lab.run("grade class.zip --out out -t 1s --sandbox auto", 0);
    lab.write("out/overrides.csv", "student,adjust\ncrash,+1\n");
    assert!(
        lab.run("grade class.zip --out out -t 1s --sandbox auto", 0)
            .contains("judged 0 cases")
    );
    let rows = [
        "\u{FEFF}student,score,max_score,id,late,status,sum,automatic_score,note,reason,diagnosis",
        "aux,1,2,,no,graded,1,1,,,",
        "crash,1,2,,no,graded,0,0,,,",
        "loop,0,2,,no,graded,0,0,,,",
        "typo,0,2,,no,graded,0,0,,,",
        "김민준,2,2,,no,graded,2,2,,,\r\n",
    ];
    assert_eq!(lab.read("out/gradebook.csv"), rows.join("\r\n"));
    assert_eq!(lab.path("out/feedback").read_dir().unwrap().count(), 5);
}

fn the_other_commands_work() {
    let lab = Lab::new();
    lab.write("question", "say 5\r\n")
        .write("cases/1.in", "say 5\n");
    lab.run("bless -s probe", 0);
    assert_eq!(lab.read("cases/1.out"), "5\n");
    lab.run("add --input question --answer cases/1.out", 0);
    lab.judge("-s probe --junit r.xml --html r.html", "AC AC");
    for (args, code, words) in [
        ("list", 0, "2"),
        ("report r.json", 0, "2 of 2 passed"),
        ("try -s|probe 'say hello'", 0, "hello"),
        ("init new-game-2", 0, "new-game-2"),
        ("gen new-game-2 --out made --count 3", 0, "3"),
        ("audit made --engine new-game-2", 1, "red-no-reverse"),
        (
            "stress --no-diagnosis -s probe --gen|probe arguments",
            1,
            "RE",
        ),
        ("doctor", 0, "sandbox"),
    ] {
        let said = lab.run(args, code);
        assert!(said.contains(words), "{args}: {said}");
    }
}

#[cfg(any(not(target_os = "linux"), feature = "portable"))]
fn with_no_sandbox_a_run_says_so_or_refuses() {
    let lab = Lab::new();
    assert!(
        lab.case(1, "", "")
            .judge("-s probe --sandbox auto", "AC")
            .1
            .contains("can't protect files")
    );
    assert!(
        lab.run("-s probe --sandbox required", 2)
            .contains("the sandbox is required")
    );
}

fn main() {
    if !std::env::current_exe()
        .unwrap()
        .file_name()
        .unwrap()
        .to_string_lossy()
        .starts_with("portable")
    {
        return probe::main();
    }
    macro_rules! trials {
        ($($(#[$only:meta])* $test:ident,)*) => {
            vec![$($(#[$only])* Trial::test(stringify!($test), || { $test(); Ok(()) }),)*]
        };
    }
    let trials = trials![
        both_engines_pass_the_shipped_cases,
        each_verdict_is_given,
        a_built_program_has_a_large_stack_unless_it_is_limited,
        no_process_outlives_its_case_or_a_killed_harness,
        paths_and_arguments_arrive_as_they_were_typed,
        a_conversation_is_judged_at_any_length,
        a_class_gets_the_same_gradebook,
        the_other_commands_work,
        #[cfg(any(not(target_os = "linux"), feature = "portable"))]
        with_no_sandbox_a_run_says_so_or_refuses,
    ];
    // A child that is forked while another test copies the probe would keep that copy from being run.
    libtest_mimic::run(
        &Arguments {
            test_threads: Some(1),
            ..Arguments::from_args()
        },
        trials,
    )
    .exit()
}
