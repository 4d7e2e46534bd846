//! The HTML pages. `tests/browser.py` drives them in Chromium.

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
#[ignore = "needs Chromium, ChromeDriver, axe-core and Python's selenium"]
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
    finish(
        lab.program("python3", "")
            .arg(format!("{REPO}/tests/browser.py")),
    )
    .exits(0);
}
