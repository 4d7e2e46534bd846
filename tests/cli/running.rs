//! The main job, and the commands beside it.

use crate::support::*;

#[test]
fn the_engines_pass_every_shipped_case_and_say_that_it_was_they() {
    let ran = Lab::shipped().judge("");
    ran.exits(0).says("built-in engines: 47 of 47 passed");
    assert_eq!(ran.report["format"], 1);
    assert_eq!(ran.report["complete"], true);
    assert_eq!(ran.report["runs"][0]["score"], 47);
    assert!(ran.cases()[0]["memory_kib"].is_null());
}

#[test]
fn output_is_the_same_at_any_number_of_jobs() {
    let lab = Lab::shipped();
    lab.install("misread");
    let figures = regex::Regex::new(r" +<?[0-9.]+ (ms|s|[KM]iB)|; slowest pass.*").unwrap();
    for options in ["", "--fail-fast", "-v", "--shrink"] {
        let [one, eight] = [1, 8].map(|jobs| {
            let ran = lab.run(&format!(
                "cases/magical-forest -s './misread forest one-hop' -j{jobs} {options}"
            ));
            figures.replace_all(&ran.exits(1).stdout, "").into_owned()
        });
        assert_eq!(one, eight);
    }
}

#[test]
fn the_rerun_command_runs_the_first_failure_alone() {
    let lab = Lab::new();
    lab.case("a/1", "1", "1")
        .case("a/it's [2]", "2", "3")
        .case("b/1", "4", "5")
        .script("my solver", "cat");
    lab.write(
        "tests.zip",
        zip(&[
            ("x/1.in", b"1"),
            ("x/1.out", b"2"),
            ("x/2.in", b"1"),
            ("x/2.out", b"2"),
        ]),
    );
    for args in ["-s './my solver' -t 1s", "tests.zip -s cat"] {
        finish(&mut lab.shell(lab.run(args).exits(1).after("rerun: ")))
            .exits(1)
            .says("1 of 1 failed");
    }
}

#[test]
fn cases_are_listed_in_natural_order_and_can_be_selected() {
    let lab = Lab::new();
    for id in ["b/10", "b/2", "a/x"] {
        lab.case(id, "", "");
    }
    lab.write("more/b/2.in", "")
        .run("--color never --exclude b list")
        .exits(0)
        .says("a/x")
        .never("b/2");
    for (args, ids) in [
        ("", "a/x b/2 b/10"),
        ("cases/b", "b/2 b/10"),
        ("cases/b/10.in cases/a", "a/x b/10"),
        ("--filter 'b/*'", "b/2 b/10"),
        ("--filter 1?", "b/10"),
        ("--exclude b", "a/x"),
        ("cases/b more", "cases/b/2 cases/b/10 more/b/2"),
    ] {
        assert_eq!(
            lab.run(&format!("list {args}"))
                .exits(0)
                .stdout
                .trim()
                .replace('\n', " "),
            ids
        );
    }
}

#[test]
fn fail_fast_skips_the_rest_and_verbosity_changes_only_the_listing() {
    let lab = Lab::new();
    lab.case("good", "1", "1")
        .case("wrong", "2", "3")
        .case("wrong-too", "4", "5");
    lab.judge("-s cat --fail-fast")
        .exits(1)
        .verdicts("AC WA SKIP");
    lab.run("-s cat -q")
        .exits(1)
        .says("expected 3, got 2")
        .never("AC ")
        .never("- 3");
    lab.run("-s cat")
        .says("AC ")
        .says("- 3")
        .says("+ 2")
        .says("input:");
}

#[test]
fn a_long_run_lists_failures_alone() {
    let lab = Lab::new();
    (0..120).for_each(|nth| _ = lab.case(&nth.to_string(), "1", if nth == 7 { "2" } else { "1" }));
    lab.run("-s cat")
        .exits(1)
        .says("WA   7")
        .says("- 2")
        .never("AC ");
}

#[test]
fn colour_is_used_only_when_asked_for_or_on_a_terminal() {
    let lab = Lab::new();
    lab.case("1", "1", "2").run("-s cat").never("\x1b");
    lab.run("-s cat --color always").says("\x1b[");
}

#[test]
fn an_input_that_the_rules_do_not_define_names_file_line_and_value() {
    let lab = Lab::new();
    lab.case("magical-forest/wall", "5 5 1\n17 0\n", "5\n")
        .judge("")
        .exits(2)
        .verdicts("JE");
    lab.run("")
        .says("cases/magical-forest/wall.in, line 2")
        .says("17");
    lab.feed("solve magical-forest", "5 5 1\n3 0\n99\n")
        .exits(2)
        .warns("stdin, line 3")
        .warns("99");
    lab.feed("solve new-game-2", "4 4\n0 0")
        .exits(2)
        .warns("line 2");
    assert_eq!(
        lab.feed("solve magical-forest", "5 5 1\n3 0\n")
            .exits(0)
            .stdout,
        "5\n"
    );
    lab.run("solve forest")
        .exits(2)
        .warns("magical-forest and new-game-2");
}

#[test]
fn no_true_result_wins_over_a_failure() {
    let lab = Lab::new();
    lab.case("1", "1", "2")
        .write("cases/2.in", "shown\n")
        .judge("-s cat")
        .exits(2)
        .verdicts("WA NA")
        .says("shown");
}

#[test]
fn having_nothing_to_judge_is_an_error_that_says_where_it_looked() {
    let lab = Lab::new();
    lab.run("-s cat")
        .exits(2)
        .warns("there are no cases here: no cases/");
    lab.write("cases/notes.md", "")
        .run("-s cat")
        .exits(2)
        .warns("no cases in cases");
    lab.case("1", "", "")
        .run("-s cat --filter zzz")
        .exits(2)
        .warns("no case in cases")
        .warns("zzz");
    lab.run("nowhere -s cat")
        .exits(2)
        .warns("can't find nowhere");
    lab.run("").exits(2).warns("give a solver with -s");
}

#[test]
fn completions_and_the_manual_know_the_options() {
    let lab = Lab::new();
    for shell in ["bash", "zsh", "fish"] {
        lab.run(&format!("completions {shell}"))
            .exits(0)
            .says("time-limit");
    }
    lab.run("man")
        .exits(0)
        .says(".TH harness")
        .says("HARNESS GRADE")
        .says("roster");
    lab.run("list --junit x").exits(2).warns("no meaning");
}
