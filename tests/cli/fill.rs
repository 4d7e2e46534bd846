//! `--fill` is safe to upload unread, and no score goes to the wrong person.

use crate::grading::{assignment, gradebook};
use crate::support::*;

pub const FILL: &str = "grade in --out out --roster r.csv --fill";

/// Those whose file name holds `full` score 10, and the others 3.3333.
pub fn class(names: &[&str], roster: &str) -> Lab {
    let lab = assignment();
    for name in names {
        lab.write(
            format!("in/{name}"),
            if name.contains("full") {
                "cat"
            } else {
                "echo 1"
            },
        );
    }
    lab.write("r.csv", roster);
    lab
}

/// Each `{before|after}` in `roster` is a cell that must change so.
#[track_caller]
pub fn fills(names: &[&str], roster: &str, options: &str) -> Ran {
    let cell = regex::Regex::new(r"\{(.*?)\|(.*?)\}").unwrap();
    let lab = class(names, &cell.replace_all(roster, "$1"));
    let ran = lab.run(&format!("{FILL} {options}"));
    assert_eq!(lab.read("r.csv"), cell.replace_all(roster, "$2"), "{ran}");
    ran
}

pub const CANVAS: &str = "Student,ID,HW (7)\n    Points Possible,,100.00\n";

#[test]
fn scores_are_scaled_to_the_rosters_maximum() {
    let work = ["kima_11_1_full.sh", "leeb_12_2_a.sh"];
    let roster = format!("{CANVAS}\"Kim, A\",11,{{|100}}\n\"Lee, B\",12,{{|33.3333}}\n");
    fills(&work, &roster, "HW").says("scaled from 10 points to its maximum of 100");
    let moodle = "Identifier,Full name,Grade,Maximum Grade\nParticipant 5,A Kim,{|20},20.00\n";
    fills(&["A Kim_5_assignsubmission_file_/full.sh"], moodle, "Grade");
}

#[test]
fn what_somebody_typed_is_kept_unless_forced() {
    let work = ["kima_11_1_full.sh"];
    let roster = format!("{CANVAS}Kim A,11,85\nLee B,12,EX\nPark C,13,N/A\nYun D,14,{{|0}}\n");
    fills(&work, &roster, "HW")
        .says("kept: Kim A has 85, not 100")
        .says("kept: Lee B has EX");
    fills(
        &work,
        &format!("{CANVAS}Kim A,11,{{85|100}}\n"),
        "HW --force",
    )
    .says("from 85 to 100");
}

#[test]
fn our_own_cells_follow_a_regrade() {
    let lab = class(&["kim.sh"], "name,HW\nkim,\n");
    lab.run(&format!("{FILL} HW")).exits(0);
    lab.write("in/kim.sh", "cat")
        .run("grade in --out out")
        .exits(0);
    lab.run(&format!("{FILL} HW"))
        .says("filled: kim from 3.3333 to 10");
    lab.write("in/kim/other.sh", "true")
        .run(&format!("{FILL} HW"))
        .says("no score: kim");
    assert_eq!(lab.read("r.csv"), "name,HW\nkim,\n");
}

#[test]
fn a_roster_that_is_saved_during_the_grading_keeps_its_edits() {
    let lab = class(&[], "name,HW,Remark\nkim,,\n");
    lab.write(
        "in/kim.sh",
        format!(
            "printf 'name,HW,Remark\\nkim,,ill\\n' > {}; cat",
            lab.path("r.csv").display()
        ),
    );
    lab.run(&format!("{FILL} HW --sandbox off -j1")).exits(0);
    assert_eq!(lab.read("r.csv"), "name,HW,Remark\nkim,10,ill\n");
}

#[test]
fn no_zero_is_given_while_work_is_unmatched_and_a_shared_name_is_nobodys() {
    let roster = "name,id,HW\nfull,1,{|10}\nLee,2,\n";
    fills(&["full.sh", "le.sh"], roster, "HW")
        .says("not matched: le")
        .says("no score: Lee");
    fills(&["kim.sh"], "name,id,HW\nKim,1,\nkim,2,\n", "HW").says("not matched: kim");
}

#[test]
fn a_moodle_groups_id_is_never_a_participants() {
    let header = "Identifier,Full name,Group,Grade\n";
    let roster = format!(
        "{header}Participant 1,A Kim,Team 1,{{|10}}\nParticipant 2,B Lee,Team 1,{{|10}}\nParticipant 3,C Park,Team 2,{{|0}}\n"
    );
    fills(
        &["Team 1_3_assignsubmission_file/full.sh"],
        &roster,
        "Grade",
    );
    fills(
        &["Team 1_A Kim_3_assignsubmission_file/full.sh"],
        &roster,
        "Grade",
    );
    let no_groups = "Identifier,Full name,Grade\nParticipant 3,C Park,\n";
    fills(
        &["Team 1_3_assignsubmission_file/full.sh"],
        no_groups,
        "Grade",
    )
    .says("not matched: Team 1");
}

#[test]
fn moodles_worksheet_is_read_in_any_language() {
    let work = ["A Kim_123_assignsubmission_file_/full.sh"];
    let german =
        "ID;Vollständiger Name;Bewertung;Bestwertung\nTeilnehmer/in123;A Kim;{|2,5};2,50\n";
    fills(&work, german, "Bewertung");
    fills(
        &work,
        "식별자,이름,성적,최고 성적\n참가자 123,A Kim,{|50},50.00\n",
        "성적",
    );
}

#[test]
fn canvas_groups_anonymous_work_texts_and_links_get_their_own_rows() {
    let names = [
        "teamone_11_1_full.sh",
        "anon_Ab3dE_501_full.sh",
        "leeb_12_text.html",
        "parkc_13_link.html",
    ];
    let lab = class(
        &names,
        &format!("{CANVAS}Kim A,11,\nLee B,12,\nPark C,13,\nYun D,501,\n"),
    );
    lab.run(&format!("{FILL} HW"))
        .says("teamone may be a group's submission")
        .says("not matched: anon_Ab3dE");
    assert_eq!(
        lab.read("r.csv"),
        format!("{CANVAS}Kim A,11,100\nLee B,12,\nPark C,13,\nYun D,501,\n")
    );
    let book = gradebook(&lab, "out");
    assert!(
        ["Lee B", "Park C"]
            .iter()
            .all(|name| book[*name]["reason"].contains("a text or a link"))
    );
}

#[test]
fn names_and_ids_survive_spreadsheets_and_sites() {
    fills(&["20231234/full.sh"], "id,HW\n20231234.0,{|10}\n", "HW");
    fills(
        &["hw1-12345/full.sh", "hw1-kim/a.sh"],
        "username,HW\n12345,{|10}\nkim,{|3.3333}\n",
        "HW",
    );
    let lab = class(&["Anne\u{A0}Marie.sh", "می\u{200C}نا.sh"], "");
    lab.write("r.csv", b"name,id\n\xC5sa,1\n")
        .run("grade in --out out --roster r.csv")
        .exits(0);
    let names: Vec<_> = gradebook(&lab, "out").into_keys().collect();
    assert_eq!(names, ["Anne\u{A0}Marie", "Åsa", "می\u{200C}نا"]);
}

#[test]
fn other_columns_in_the_overrides_are_ignored_and_a_misspelling_is_named() {
    let lab = class(&["kim.sh"], "");
    lab.write("out/overrides.csv", "student,section,score\nkim,B,5")
        .run("grade in --out out")
        .never("warning");
    assert_eq!(gradebook(&lab, "out")["kim"]["score"], "5");
    lab.write("out/overrides.csv", "student,scroe\nkim,5")
        .run("grade in --out out")
        .warns("did you mean `score`");
}

#[test]
fn gradescope_gets_no_score_for_ambiguous_work() {
    let lab = class(&["a.sh", "full.sh"], "");
    lab.run("grade in --out out --gradescope results.json")
        .exits(2);
    let results = lab.json("results.json");
    assert!(
        results.get("score").is_none()
            && results["output"]
                .as_str()
                .unwrap()
                .contains("a.sh, full.sh")
    );
}

#[test]
fn a_rosters_group_shares_only_what_has_its_name_and_gets_no_zero_by_guess() {
    let roster = "name,group,HW\nAnn,Team 1,{|10}\nBob,Team 1,{|10}\nCy,Team 2,{|0}\nDi,,{|0}\n";
    fills(&["Team 1/full.sh"], roster, "HW");
    let roster =
        "name,group,HW\nAnn,Team 1,{|10}\nBob,Team 1,\nCy,Team 2,{|0}\nDi,,{|0}\nEd,,{|10}\n";
    fills(&["Ann/full.sh", "Ed/full.sh"], roster, "HW").says("Ann of their group has handed in");

    let lab = class(
        &["team1_11_555_full.sh"],
        "name,id,group,HW\nAnn,11,Team 1,\nBob,12,Team 1,\n",
    );
    lab.write("out/overrides.csv", "student,score\nTeam 1,4\n");
    lab.run(&format!("{FILL} HW")).exits(0);
    assert!(
        lab.read("r.csv")
            .ends_with("Ann,11,Team 1,4\nBob,12,Team 1,4\n")
    );
}
