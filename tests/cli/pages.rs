//! The HTML pages. The scripts in `tests/browser/` drive them in Chromium and Firefox.

use crate::support::*;

#[test]
fn a_long_input_is_shown_to_the_student_unless_it_is_hidden() {
    let long = |word: &str| format!("{word}\n").repeat(100);
    let lab = Lab::new();
    // The student knows the first hidden case by the second one's own name.
    lab.case("sum/secret/a", long("classified"), "sealed")
        .case("sum/secret/hidden-1", long("classified"), "sealed")
        .case("sum/open/1", long("public"), "wanted")
        .write("in/kim.sh", "exit 1 # kim's own")
        .write("in/lee.sh", "echo lee")
        .write(
            "harness.toml",
            format!("{SH}[suite.sum.group.secret]\nhidden = true\n"),
        );
    lab.run("grade in --out out").exits(0);
    let (page, report) = (
        lab.read("out/feedback/kim.html"),
        lab.read("out/report.html"),
    );
    assert!(
        ["public", "60 more lines", "wanted"]
            .iter()
            .all(|text| page.contains(text))
    );
    assert!(
        !["classified", "sealed", "lee", "<script"]
            .iter()
            .any(|text| page.split("</style>").nth(1).unwrap().contains(text))
    );
    assert!(report.contains("classified") && report.contains("s own"));
    lab.run("report out --html again.html").exits(0);
    assert_eq!(lab.read("again.html"), report);
    lab.run("in/kim.sh --html run.html --json run.json")
        .exits(1);
    assert!(!(lab.read("run.html") + &lab.read("run.json")).contains("classified"));
}

#[test]
#[ignore = "needs Chromium, Firefox, their drivers, pdftotext, axe-core and Python's selenium"]
fn the_pages_work_in_a_browser() {
    let lab = Lab::shipped();
    lab.copy("examples/magical-forest/wrong.py", "forest/kim.py");
    lab.run("grade forest --cases cases/magical-forest --out drawn --time-scale 4")
        .exits(0);
    lab.run("cases/magical-forest forest/kim.py --html single.html --time-scale 4")
        .exits(1);
    lab.run(&format!(
        "report {REPO}/tests/data/format-1/grades/report.json --out old"
    ));

    for nth in 1..=5 {
        let lines: String = (nth..if nth == 3 { 100 } else { nth + 1 })
            .map(|n| format!("{n}\n"))
            .collect();
        lab.write(format!("week/echo/{nth}.in"), &lines)
            .write(format!("week/echo/{nth}.out"), lines);
    }
    let mut roster = String::from(
        "name,id\nJosé Núñez,7001\n김민준,7002\nabsent,7003\ntypo,7004\nzipped,7005\ntwice,7006\ncrash,7007\n",
    );
    for nth in 0..60 {
        lab.write(
            format!("in/s{nth}.sh"),
            if nth % 2 == 0 { "cat" } else { "echo 1" },
        );
        roster += &format!("s{nth},{}\n", 8000 + nth);
    }
    let crash = format!(
        "import sys\n{}rows = sys.stdin.readlines()\nprint(rows[5])\n",
        "# filler\n".repeat(80)
    );
    for (name, text) in [
        ("José Núñez.sh", "cat"),
        (
            "김민준.sh",
            "sed 's/^50$/fifty, and then a line that is far too long to fit on the screen of a telephone/'",
        ),
        ("typo.sh", "if then"),
        ("zipped.zip", "PK, but no more"),
        ("twice/a.sh", "cat"),
        ("twice/b.sh", "tac"),
        ("crash.py", &crash),
        (
            "<img src=x onerror=alert(1)>.sh",
            "echo '</script><script>alert(2)</script>' # <!--",
        ),
    ] {
        lab.write(format!("in/{name}"), text);
    }
    lab.write("harness.toml", SH).write("roster.csv", roster);
    lab.run("grade in --cases week --roster roster.csv --out out");
    lab.write(
        "out/overrides.csv",
        "student,adjust,note\ns3,+2,appeal upheld\n",
    )
    .run("grade --out out")
    .says("changed: s3 from 1 to 3");
    a_later_grading(&lab);
    for nth in 1..=210 {
        lab.write(format!("many/{nth}.in"), "1")
            .write(format!("many/{nth}.out"), "1");
    }
    lab.run("many -s cat --html many.html").exits(0);
    drive(&lab, "pages.py");
    drive(&lab, "firefox.py");
}

/// With more students, whose mistake is now the commonest.
fn a_later_grading(lab: &Lab) {
    for nth in 0..31 {
        lab.write(format!("in/t{nth}.sh"), "echo 2");
    }
    let filler = "# filler\n".repeat(120);
    lab.write("in/O'Neil.sh", "cat").write("in/Åsa.sh", "cat");
    lab.write(
        "in/modules/main.py",
        format!("import util\n{filler}util.run()\n"),
    );
    lab.write(
        "in/modules/util.py",
        format!("{filler}def run():\n    return [][0]\n{filler}"),
    );
    lab.write("in/caret.py", format!("x = {}+* 2\n", "1 + ".repeat(30)));
    lab.run("grade in --cases week --out later");
}

fn drive(lab: &Lab, script: &str) {
    finish(&mut lab.shell(&format!("python3 -B '{REPO}/tests/browser/'{script}"))).exits(0);
}

#[test]
#[ignore = "needs Chromium, ChromeDriver, axe-core and Python's selenium"]
fn a_class_is_marked_in_a_browser() {
    let [right, wrong] = ["+", "-"].map(|sign| format!("read a b\necho $((a {sign} b))\n"));
    for hands in ["mouse", "keyboard"] {
        let lab = Lab::new();
        for (nth, b) in [0, 0, 1, 2].into_iter().enumerate() {
            lab.case(
                &format!("sum/{nth}"),
                format!("{nth} {b}\n"),
                format!("{}\n", nth + b),
            );
        }
        let mut roster =
            String::from("name,id\nRenamed,1\nTwice,2\nTexty,3\nPaper,4\nZipped,5\nAbsent,6\n");
        for nth in 0..24 {
            lab.write(format!("in/s{nth:02}.sh"), [&right, &wrong][nth % 2]);
            roster += &format!("s{nth:02},{}\n", 100 + nth);
        }
        lab.write("in/twice/right.sh", &right)
            .write("in/twice/wrong.sh", &wrong);
        lab.write("in/stranger.sh", &right)
            .write("in/texty/answer.txt", &right);
        lab.write("in/paper/report.pdf", "%PDF")
            .write("in/zipped.zip", "PK, but no more");
        let style = "[suite.sum.group.style]\npoints = 6\nscoring = 'manual'\n";
        lab.write(
            "harness.toml",
            format!("total = 100\nlate-penalty = '10%'\n{SH}{style}"),
        );
        lab.write("out/overrides.csv", "student,late,adjust\ns02,1,\n")
            .write("roster.csv", roster);
        lab.run("grade in --roster roster.csv --out out")
            .exits(0)
            .says("harness review out");
        drive(&lab, &format!("review.py {hands}"));
    }
}

#[test]
fn each_side_of_a_diff_has_its_own_line_numbers() {
    let lab = Lab::new();
    lab.case("1", "a\nb\nc\nd\n", "a\nb\nc\nd\n")
        .write("harness.toml", SH);
    lab.write("in/more.sh", "sed '2a\\\nx'")
        .write("in/less.sh", "sed 2d");
    lab.run("grade in --out out").exits(0);
    for (name, got) in [("more", "12345"), ("less", "123")] {
        let page = lab.read(&format!("out/feedback/{name}.html"));
        let numbers = |class| {
            let figure = page
                .split(class)
                .nth(1)
                .unwrap()
                .split("</figure>")
                .next()
                .unwrap();
            String::from_iter(figure.split("value=").skip(1).map(|rest| &rest[..1]))
        };
        assert_eq!(
            [numbers("class=expected>"), numbers("class=got>")],
            ["1234", got]
        );
    }
}

#[test]
fn feedback_has_words_and_the_sum_and_tells_one_crash_once() {
    let lab = Lab::new();
    for nth in 0..9 {
        lab.case(&nth.to_string(), format!("{}\n", nth % 3), "0");
    }
    lab.write("harness.toml", SH)
        .write("out/overrides.csv", "student,adjust\nkim,-1\n");
    lab.write(
        "in/kim.sh",
        "read a; [ $a = 0 ] || { echo oops $a >&2; exit 3; }; echo 0",
    );
    lab.run("grade in --out out").exits(0);
    let page = lab.read("out/feedback/kim.html");
    for (text, times) in [
        ("3 of 9 cases passed. Crashed: 6.", 1),
        (
            "<li>3 of 9 from the cases<li>-1 from the grader<li><b>in all, 2 of 9",
            1,
        ),
        ("oops 1", 1),
        ("oops 2", 1),
        ("and 2 more cases", 2),
        ("sh -n", 0),
    ] {
        assert_eq!(page.matches(text).count(), times, "{text}");
    }
}

#[test]
fn a_runs_page_names_hidden_cases_only_when_they_are_shown() {
    let lab = Lab::new();
    lab.case("sum/secret/overflow", "1", "2")
        .case("sum/open/1", "1", "1");
    lab.write("harness.toml", "[suite.sum.group.secret]\nhidden = true\n");
    let page = lab.run("-s cat --html -").stdout;
    assert!(page.contains("secret/hidden-1") && !page.contains("secret/overflow"));
    lab.run("-s cat --html - --show-hidden")
        .says("secret/overflow");
}
