//! Stress, shrinking, traces, diagnosis, `gen` and `audit`.

use crate::support::*;

const FOREST: &str = "cached-depth row-one-fits starts-at-row-zero never-onto-exit exit-to-exit any-neighbour one-hop \
    no-hop east-first rotation-swapped no-rotation shallow-roll row-two-overflows no-clear overflow-stays no-loop \
    east-west-swapped";
const GAME: &str = "red-overwrites-direction red-no-reverse red-reverses-all bottom-only moves-alone end-of-turn-check \
    exactly-four blue-no-step blue-flips-back blue-flips-carried blue-then-white";

fn lab() -> Lab {
    let lab = Lab::shipped();
    lab.install("misread");
    lab
}

/// Each misreading or phase, with a `?` if it is only likely.
fn diagnosis(ran: &Ran) -> Vec<String> {
    let name = |found: &serde_json::Value| {
        format!(
            "{}{}",
            found["mistake"].as_str().unwrap(),
            if found["certain"] == true { "" } else { "?" }
        )
    };
    ran.report["runs"][0]["diagnosis"]
        .as_array()
        .unwrap()
        .iter()
        .map(name)
        .collect()
}

/// `count` is the place of the number of golems or pieces in an input.
fn catches_shrinks_and_names(
    engine: &str,
    solver: &str,
    misreadings: &str,
    count: usize,
    most: usize,
) {
    let lab = lab();
    lab.run(&format!(
        "stress --engine {engine} -s './misread {solver}' --runs 300"
    ))
    .exits(0)
    .says("no failure on 300 inputs");
    for misreading in misreadings.split(' ') {
        let solver = format!("-s './misread {solver} {misreading}'");
        let stress = lab.run(&format!(
            "stress --engine {engine} {solver} --save {misreading}"
        ));
        let input = lab.read(&format!("{misreading}/1.in"));
        assert!(
            input
                .split_whitespace()
                .nth(count)
                .unwrap()
                .parse::<usize>()
                .unwrap()
                <= most,
            "{stress}"
        );
        let turns = lab
            .read(&format!("{misreading}/1.out"))
            .trim()
            .parse::<u32>();
        assert!(
            engine != "new-game-2" || turns.is_ok_and(|turns| turns <= 12),
            "{stress}"
        );
        finish(&mut lab.shell(stress.exits(1).after("rerun: ")))
            .exits(1)
            .says("(1 WA)");
        assert_eq!(
            diagnosis(lab.judge(&format!("cases/{engine} {solver}")).exits(1)),
            [misreading]
        );
    }
}

#[test]
fn each_misreading_of_the_forest_is_caught_shrunk_and_named() {
    catches_shrinks_and_names("magical-forest", "forest", FOREST, 2, 8);
}

#[test]
fn each_misreading_of_the_game_is_caught_shrunk_and_named() {
    catches_shrinks_and_names("new-game-2", "game", GAME, 1, 5);
}

#[test]
fn pairs_are_told_apart_and_nonsense_gets_no_misreading() {
    let lab = lab();
    let of = |solver: &str| diagnosis(&lab.judge(&format!("cases/magical-forest -s '{solver}'")));
    assert_eq!(
        of("./misread forest east-first no-clear"),
        ["east-first", "no-clear"]
    );
    assert_eq!(
        of("./misread forest slip-exit-entered"),
        ["the spirit's walk"]
    );
    assert_eq!(of("echo 5"), ["the basics"]);
    for solver in ["./misread forest", "false"] {
        assert_eq!(of(solver), [""; 0], "{solver}");
    }
}

/// `phases` has each phase's misreadings and slips.
fn says_nothing_false(engine: &str, solver: &str, phases: &[(&str, &str)]) {
    const SOLVERS: usize = 30;
    let (lab, mut rng) = (lab(), fastrand::Rng::with_seed(16));
    let (mut wrong, mut told) = (0, 0);
    for nth in 0..SOLVERS {
        let mut pick = |&(phase, bugs): &(&str, &str)| {
            (
                phase.to_owned(),
                rng.choice(Vec::from_iter(bugs.split(' ')))
                    .unwrap()
                    .to_owned(),
            )
        };
        let mut planted: Vec<_> = phases.iter().map(&mut pick).collect();
        rng.shuffle(&mut planted);
        let (phases, bugs): (Vec<_>, Vec<_>) = planted.into_iter().take(2 + nth % 2).unzip();
        let ran = lab.judge(&format!(
            "cases/{engine} -s './misread {solver} {}'",
            bugs.join(" ")
        ));
        let said = diagnosis(&ran);
        println!("{bugs:?}: {said:?}");
        assert!(
            said.iter()
                .all(|name| bugs.contains(name) || phases.contains(name)),
            "{bugs:?}: {ran}"
        );
        wrong += usize::from(ran.code == Some(1));
        told += usize::from(!said.is_empty());
    }
    println!("{engine}: {told} of {wrong} get a misreading or a phase");
    assert!(wrong * 10 >= SOLVERS * 9 && told * 10 >= wrong * 8);
}

#[test]
fn forests_with_several_bugs_are_told_nothing_false() {
    let phases = [
        (
            "landing",
            "east-first shallow-roll slip-fall slip-no-east slip-narrow",
        ),
        (
            "turning the exit",
            "rotation-swapped no-rotation slip-one-way",
        ),
        (
            "the spirit's walk",
            "cached-depth one-hop slip-first-depth slip-never-up slip-exit-entered",
        ),
        (
            "overflow or the top rows",
            "row-one-fits no-clear slip-overflow-scores",
        ),
    ];
    says_nothing_false("magical-forest", "forest", &phases);
}

#[test]
fn games_with_several_bugs_are_told_nothing_false() {
    let phases = [
        ("moving", "bottom-only moves-alone slip-under slip-flips"),
        (
            "red squares",
            "red-no-reverse red-overwrites-direction slip-red-under",
        ),
        (
            "blue squares and the edge",
            "blue-no-step blue-flips-carried slip-wall",
        ),
        ("ending", "end-of-turn-check exactly-four slip-three"),
    ];
    says_nothing_false("new-game-2", "game", &phases);
}

#[test]
fn a_seed_gives_the_same_failure_at_any_number_of_jobs() {
    let lab = lab();
    let [one, eight] = [1, 8].map(|jobs| {
        lab.run(&format!(
            "stress --engine magical-forest -s './misread forest cached-depth' --seed 9 -j{jobs}"
        ))
    });
    assert_eq!(
        one.exits(1)
            .says("is the first to be scored wrongly")
            .stdout,
        eight.stdout
    );
}

#[test]
fn run_shrinks_a_failing_case_and_suggests_an_engine() {
    let lab = lab();
    let solver = "-s './misread forest one-hop'";
    lab.run(&format!(
        "cases/magical-forest/25-largest-forest.in {solver} --shrink"
    ))
    .exits(1)
    .says("shrunk:")
    .says("input of 4 golems");
    std::fs::rename(lab.path("cases/magical-forest"), lab.path("download")).unwrap();
    lab.run(&format!("download {solver}"))
        .exits(1)
        .says("--engine magical-forest")
        .never("diagnosis");
}

#[test]
fn any_generator_and_reference_can_be_used_and_a_validator_lets_it_shrink() {
    let lab = Lab::new();
    lab.script("gen", "echo 20; seq $1 $(($1 + 19))")
        .script("sum", "awk 'NR > 1 { s += $1 } END { print s + 0 }'");
    lab.script(
        "wrong",
        "awk 'NR > 1 && $1 < 30 { s += $1 } END { print s + 0 }'",
    );
    lab.script("valid", "awk 'NR == 1 { n = $1 } END { exit n != NR - 1 }'");
    let stress = "stress --against ./sum --gen ./gen --runs 30";
    lab.run(&format!("{stress} -s ./sum")).exits(0);
    lab.run(&format!("{stress} -s ./wrong"))
        .exits(1)
        .says("fails input 11 of seed 1");
    lab.run(&format!(
        "{stress} -s ./wrong --validator ./valid --save found"
    ))
    .exits(1);
    assert_eq!(
        [lab.read("found/1.in"), lab.read("found/1.out")],
        ["1\n30\n", "30\n"]
    );
    lab.run("stress -s ./sum --against false --gen ./gen")
        .exits(2)
        .warns("the reference failed");
    lab.run("stress -s ./sum --against ./sum --gen false")
        .exits(2)
        .warns("the generator failed");
}

#[test]
fn a_trace_draws_the_steps_that_were_asked_for() {
    let lab = lab();
    for (engine, case) in [
        ("magical-forest", "20-mixed-forest"),
        ("new-game-2", "19-ends-late"),
    ] {
        let solve = |options| {
            lab.run(&format!(
                "solve {engine} cases/{engine}/{case}.in {options}"
            ))
        };
        let (all, some, drawn) = (
            solve("--plain"),
            solve("--plain --steps 2-3"),
            solve("--trace --steps 2-3"),
        );
        assert!(all.stdout.ends_with(&format!(
            "\n{}",
            lab.read(&format!("cases/{engine}/{case}.out"))
        )));
        assert!(
            some.stdout
                .lines()
                .all(|line| all.stdout.contains(line) && drawn.stdout.contains(line))
        );
        assert!(
            some.stdout.len() < all.stdout.len()
                && some.stdout.lines().count() * 3 < drawn.stdout.lines().count()
        );
    }
}

#[test]
fn generated_cases_are_seeded_and_a_cover_catches_every_misreading() {
    let lab = lab();
    lab.run("audit")
        .exits(0)
        .says("catch all of 28 known mistakes");
    for (engine, solver) in [("magical-forest", "forest"), ("new-game-2", "game")] {
        for (out, seed) in [("a", 1), ("b", 1), ("c", 2)] {
            lab.run(&format!(
                "gen {engine} --out {solver}/{out} --count 12 --seed {seed}"
            ))
            .exits(0);
        }
        let [a, b, c] = ["a", "b", "c"].map(|out| lab.read(&format!("{solver}/{out}/010.in")));
        assert!(a == b && a != c);
        lab.run(&format!("{solver} -s './misread {solver}'"))
            .exits(0)
            .says("36 of 36 passed");
        lab.run(&format!("gen {engine} --out {solver}/a --seed 2"))
            .exits(2)
            .warns("exists");
        lab.run(&format!("gen {engine} --out small/{engine} --cover"))
            .exits(0);
        assert!(files(&lab.path("small").join(engine)).len() <= 2 * 8);
    }
    lab.run("audit small").exits(0);
    lab.run("audit cases/new-game-2/02-never-ends.in")
        .exits(1)
        .says("gets through");
}

#[test]
fn a_known_wrong_solvers_note_reaches_those_who_match_it() {
    let lab = Lab::new();
    lab.case("abs/1", "1", "1")
        .case("abs/2", "-2", "2")
        .script("zero", "sed 's/^0/1/; s/-//'");
    let wrong = "[suite.abs.wrong]\nsign = { solver = 'cat', note = 'Mind the sign.' }\nzero = { solver = 'zero', note = 'x' }";
    lab.write("harness.toml", format!("{SH}{wrong}"))
        .write("in/kim.sh", "read n; echo $n")
        .write("in/lee.sh", "echo 1");
    assert_eq!(
        diagnosis(lab.judge("in/kim.sh").says("Mind the sign.")),
        ["sign"]
    );
    lab.run("grade in --out out")
        .exits(0)
        .says("mistakes: sign (1)");
    assert!(
        lab.read("out/feedback/kim.html").contains("Mind the sign.")
            && !lab.read("out/feedback/lee.html").contains("Mind")
    );
    lab.run("audit")
        .exits(1)
        .says("sign  caught by 1 case")
        .says("zero  gets through");
}

#[test]
fn grade_names_and_counts_the_classs_misreadings() {
    let lab = lab();
    let source = std::fs::read_to_string(format!("{REPO}/tests/data/misread.rs")).unwrap();
    let source = source.replace(
        "std::env::args().skip(1).collect()",
        r#"vec!["exactly-four".into()]"#,
    );
    lab.write("in/kim.rs", &source).write("in/lee.rs", &source);
    lab.run("grade in --cases cases/new-game-2 --out out")
        .exits(0)
        .says("mistakes: exactly-four (2)");
    assert!(
        lab.read("out/feedback/kim.html")
            .contains("jump to five or six")
    );
}

#[test]
fn a_raw_case_is_shrunk_from_its_own_bytes() {
    let lab = Lab::new();
    lab.write(
        "harness.toml",
        "raw = true\nagainst = 'echo 0'\nvalidator = 'true'",
    );
    lab.case("1", "\u{FEFF}1\n2\n3\n", "0\n");
    // It is wrong only while the input has its byte order mark.
    lab.script("solver", "grep -c '\u{FEFF}'; true");
    lab.run("-s solver --shrink")
        .exits(1)
        .never("can't be shrunk")
        .says("1, shrunk:");
}
