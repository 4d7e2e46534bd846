//! Each course site's download and roster, with the ordinary inputs that look like something else.

use crate::fill::{CANVAS, FILL, class, fills};
use crate::grading::gradebook;
use crate::support::*;

const MOODLE: &str = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n";
const BLACKBOARD: &str = "Last Name,First Name,Username,Student ID,Total [Total Pts: up to 150 Score] |1,Homework 10 [Total Pts: 50 Score] |2,Homework 1 [Total Pts: 100 Score] |3\n";
const BRIGHTSPACE: &str = "OrgDefinedId,Last Name,First Name,HW1 Points Grade <Numeric MaxPoints:20 Weight:10>,End-of-Line Indicator\n";

fn zip_names(lab: &Lab, name: &str) -> Vec<String> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(lab.path(name)).unwrap()).unwrap();
    let places = 0..zip.len();
    let name = |nth| String::from_utf8(zip.by_index(nth).unwrap().name_raw().into()).unwrap();
    places.map(name).collect()
}

#[test]
fn a_canvas_id_decides_whatever_the_name() {
    let roster = format!("{CANVAS}\"Smith, Robert\",11,{{|100}}\n\"Lee, Bob\",12,{{|0}}\n");
    fills(&["smithbob_11_901_full.sh"], &roster, "HW").never("not matched");

    fills(&["_11_901_full.sh"], &roster, "HW");

    // These are groups, so whoever else has no file may be a member.
    let roster = format!("{CANVAS}\"Smith, Robert\",11,{{|100}}\n\"Lee, Bob\",12,\n");
    for group in ["teamsmith", "smithlee", "smithandlee", "leebob"] {
        fills(&[&format!("{group}_11_901_full.sh")], &roster, "HW")
            .says("may be a group's submission");
    }

    // Somebody who left the course has neither a namesake's row, nor that of an equal SIS id.
    let roster = "Student,ID,SIS User ID,HW (7)\nPoints Possible,,,10\n\"Kim, A\",11,99,\n";
    fills(&["kima_99_901_full.sh"], roster, "HW").says("not matched: kima");
}

#[test]
fn a_canvas_group_may_end_in_a_number() {
    let roster = "Student,ID,Group,HW (7)\nPoints Possible,,,10\n\"Yun, D\",1,,{|0}\n\"Kim, A\",11,team_1,{|10}\n\"Lee, B\",12,team_1,{|10}\n";
    fills(&["team_1_11_901_full.sh"], roster, "HW").says("judged 3 cases now");
    let roster = format!("{CANVAS}\"Yun, D\",1,{{|100}}\n\"Kim, A\",11,{{|0}}\n");
    fills(&["yund_1_11_901_full.sh"], &roster, "HW");
}

#[test]
fn a_new_canvas_column_leaves_no_row_short_and_a_reserved_one_is_refused() {
    let roster = "Student;ID;Current Score{|;Lab}\n    Points Possible;;(read only){|;}\nKim, A;11;5{|;10}\n";
    let work = ["kima_11_901_full.sh"];
    fills(&work, roster, "Lab").says("added the column Lab");
    let lab = class(
        &work,
        "Student,ID,Current Score\nPoints Possible,,\nKim A,11,\n",
    );
    for heading in ["'Current Score'", "'Final Grade'"] {
        lab.run(&format!("{FILL} {heading}"))
            .exits(2)
            .warns("takes no scores");
    }
}

#[test]
fn a_column_is_found_by_whole_words_at_the_start_of_its_title() {
    let work = ["kima_11_901_full.sh"];
    let header = "Student,ID,Lab 10 (1),Lab 1: Sums (2),Lab 2 (3),Lab 2 redo (4)\nPoints Possible,,1,2,3,4\n";
    fills(&work, &format!("{header}Kim A,11,,{{|2}},,\n"), "'lab 1'");
    fills(&work, &format!("{header}Kim A,11,,,{{|3}},\n"), "'Lab 2'");
    fills(&work, &format!("{header}Kim A,11,,,,\n"), "Lab")
        .exits(2)
        .warns("could mean");
}

#[test]
fn canvas_gets_a_feedback_zip_that_names_each_user_and_file() {
    let work = [
        "kima_11_901_full.sh",
        "team_1_12_902_a.sh",
        "anon_Ab3dE_903_a.sh",
        "leeb_13_text.html",
    ];
    let lab = class(&work, "");
    lab.run("grade in --out out").exits(0);
    assert_eq!(
        zip_names(&lab, "out/canvas-feedback.zip"),
        [
            "anon_Ab3dE_903_feedback.html",
            "kima_11_901_feedback.html",
            "team1_12_902_feedback.html"
        ]
    );
    lab.write("other/kim.sh", "cat")
        .run("grade other --out out")
        .exits(0);
    assert!(!lab.path("out/canvas-feedback.zip").exists());
    lab.write("out/blackboard-feedback.zip", "the grader's own")
        .run("grade --out out");
    assert!(lab.path("out/blackboard-feedback.zip").exists());
}

#[test]
fn a_groups_feedback_is_uploaded_only_if_no_member_has_a_private_part() {
    let roster =
        "Identifier,Full name,Group,Grade\nParticipant 1,A Kim,Red,\nParticipant 2,B Lee,Red,\n";
    let lab = class(&["Red_7_assignsubmission_file/full.sh"], roster);
    lab.run("grade in --out out --roster r.csv").exits(0);
    assert_eq!(
        zip_names(&lab, "out/moodle-feedback.zip"),
        ["Red_7_assignsubmission_file_feedback.html"]
    );
    assert_eq!(files(&lab.path("out/sources")).len(), 2);
    lab.write("out/overrides.csv", "student,adjust\nRed,-1\nB Lee,-2\n");
    lab.run("grade --out out").warns("leaves out Red");
    assert!(zip_names(&lab, "out/moodle-feedback.zip").is_empty());
    let book = gradebook(&lab, "out");
    assert_eq!(
        [&book["A Kim"]["score"], &book["B Lee"]["score"]],
        ["9", "7"]
    );
}

#[test]
fn moodles_group_column_decides() {
    let header = "Identifier,Full name,Group,Grade\n";
    let roster =
        format!("{header}Participant 1,A Kim,2,{{|3.3333}}\nParticipant 2,B Lee,1,{{|10}}\n");
    fills(
        &[
            "1_1_assignsubmission_file/full.sh",
            "2_2_assignsubmission_file/a.sh",
        ],
        &roster,
        "Grade",
    );
    let roster = format!(
        "{header}Participant 11,Ann Lee,Ann Lee,{{|10}}\nParticipant 12,Bo Ek,Ann Lee,{{|10}}\n"
    );
    for number in [3, 11] {
        fills(
            &[&format!("Ann Lee_{number}_assignsubmission_file/full.sh")],
            &roster,
            "Grade",
        );
    }
    let roster =
        format!("{header}Participant 5,Ann Lee,Red,{{|0}}\nParticipant 6,Bo Ek,Ann Lee,{{|10}}\n");

    fills(
        &["Ann Lee_5_assignsubmission_file/full.sh"],
        &roster,
        "Grade",
    );
    let older = ["Red-Team-Jo-Ann Kim_1_assignsubmission_file_/full.sh"];
    let roster = format!(
        "{header}Participant 1,Jo-Ann Kim,Red-Team,{{|10}}\nParticipant 2,B Lee,Blue,{{|0}}\n"
    );
    fills(&older, &roster, "Grade");
}

#[test]
fn a_moodle_number_needs_its_name_but_not_its_accents() {
    let header = "Identifier,Full name,Grade\n";
    let work = ["Zoe ONeil Lokke_1_assignsubmission_file/full.sh"];
    fills(
        &work,
        &format!("{header}Participant 1,Zoë O'Neil-Løkke,{{|10}}\n"),
        "Grade",
    );
    fills(
        &work,
        &format!("{header}Participant 1,Zoe Park,\n"),
        "Grade",
    )
    .says("not matched");
}

#[test]
fn only_moodles_own_grade_column_is_filled_and_only_with_points() {
    let work = ["A Kim_1_assignsubmission_file/full.sh"];
    let german =
        "ID,Vollständiger Name,Bewertung,Bestwertung\nTeilnehmer/in1,A Kim,{|5},\"5,00\"\n";
    fills(&work, german, "Grade").says("Allow updating records");
    let english = "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,A Kim,,5.00\n";
    fills(&work, english, "HW")
        .exits(2)
        .warns("give --fill Grade");
    for scale in [
        "Identifier,Full name,Grade,Scale\nParticipant 1,A Kim,,\"Poor\nGood\"\n",
        "ID,Name,Status,Bewertung,Skala,Zuletzt\nTeilnehmer/in1,A Kim,Keine,,\"Gut\nSchlecht\",-\n",
    ] {
        fills(&work, scale, "Grade")
            .exits(2)
            .warns("not graded in points");
    }
    // A teacher's own list, whose logins look like Moodle's participants.
    fills(
        &["student1/full.sh"],
        "login,name,HW\nstudent1,A Kim,{|10}\nstudent2,B Lee,{|0}\n",
        "HW",
    );
}

#[test]
fn moodles_status_makes_work_late_or_holds_it_for_a_person() {
    let work = ["A", "B", "C"].map(|name| {
        format!(
            "{name} Kim_{}_assignsubmission_file/full.sh",
            name.as_bytes()[0]
        )
    });
    let roster = format!(
        "{MOODLE}Participant 65,A Kim,Submitted for grading - 1 day 2 hours late,{{|8}},10.00,-\n\
        Participant 66,B Kim,Draft (not submitted),,10.00,-\n\
        Participant 67,C Kim,Submitted for grading - Graded,{{|10}},10.00,-\n\
        Participant 68,D Kim,Submitted for grading,,10.00,-\n\
        Participant 70,F Kim,No submission - Extension granted until: Friday,,10.00,-\n\
        Participant 69,E Kim,No submission - Assignment is overdue by: 3 days,{{|0}},10.00,-\n"
    );
    fills(
        &work.each_ref().map(String::as_str),
        &roster,
        "Grade --late-penalty 10%",
    )
    .says("it is a draft")
    .says("B Kim,auto")
    .says("the roster shows a submission, but the download has none");
}

#[test]
fn lateness_is_counted_from_the_sites_times_and_an_extension_wins() {
    let times = [
        "2026-09-14-23-59-59",
        "2026-09-15-00-00-00",
        "2026-09-16-00-00-01",
        "2026-09-16-00-00-01",
    ];
    let lab = class(&[], "");
    for (name, time) in ["a", "b", "c", "d"].iter().zip(times) {
        lab.write(format!("in/HW_{name}_attempt_{time}_main.sh"), "cat");
    }
    lab.write("out/overrides.csv", "student,extension\nd,yes\n");
    lab.run("grade in --out out --late-penalty 10%")
        .warns("nobody is late without a deadline");
    let settings = lab.read("harness.toml");
    for due in ["'2026-09-14 23:59'", "2026-09-14T23:59:59"] {
        lab.write("harness.toml", format!("due = {due}\n{settings}"));
        lab.run("grade in --out out").exits(0);
        let scores = Vec::from_iter(
            gradebook(&lab, "out")
                .into_values()
                .map(|row| row["score"].clone()),
        );
        assert_eq!(scores, ["10", "9", "8", "10"]);
    }
    for due in ["'2026-09-14'", "'14/09/2026 23:59'", "2026-09-14T23:59:00Z"] {
        lab.write("harness.toml", format!("due = {due}\n{settings}"));
        lab.run("grade in --out out")
            .exits(2)
            .warns("harness.toml")
            .warns("a date and a time");
    }
}

#[test]
fn moodles_times_meet_the_deadline_unless_moodle_gave_an_extension() {
    let late = "\"Wednesday, 16 September 2026, 9:00 AM\"";
    let rows = [
        format!("Submitted for grading,,10.00,{late}"),
        format!("Submitted for grading - Extension granted until: Friday,,10.00,{late}"),
        "Submitted for grading,,10.00,03/10/2026 09:00".into(),
    ];
    let lab = class(&[], "");
    let mut roster = MOODLE.to_string();
    for (nth, row) in rows.iter().enumerate() {
        roster += &format!("Participant {nth},Kim {nth},{row}\n");
        lab.write(
            format!("in/Kim {nth}_{nth}_assignsubmission_file/a.sh"),
            "cat",
        );
    }
    let settings = format!(
        "due = '2026-09-14 23:59'\nlate-penalty = 1\n{}",
        lab.read("harness.toml")
    );
    lab.write("r.csv", roster).write("harness.toml", settings);
    lab.run("grade in --out out --roster r.csv")
        .says("Kim 2,DAYS");
    let scores = Vec::from_iter(
        gradebook(&lab, "out")
            .into_values()
            .map(|row| row["score"].clone()),
    );
    assert_eq!(scores, ["8", "10", ""]);
}

#[test]
fn blackboards_username_and_latest_attempt_decide() {
    let work = [
        "HW_1_jo_doe_attempt_2026-09-13-10-00-00_a.sh",
        "HW_1_jo_doe_attempt_2026-09-14-10-00-00_full.sh",
        "HW_1_jo_doe_attempt_2026-09-14-10-00-00.txt",
    ];
    let roster = format!(
        "{BLACKBOARD}Doe,Jo,JO_DOE,1,,,{{Needs Grading|100}}\nDoe,Al,doe,jo_doe,,,{{|0}}\nLee,B,lee,3,,,Needs Grading\n"
    );
    fills(&work, &roster, "'Homework 1'").says("whose cell shows a submission");
    let lab = class(&work, &format!("{BLACKBOARD}Doe,Jo,jo_doe,1,,,\n"));
    lab.run(&format!("{FILL} 'Homework 2'"))
        .exits(2)
        .warns("Blackboard would ignore a new one");
    lab.run(&format!("{FILL} Total"))
        .exits(2)
        .warns("does not take points");

    lab.write(
        "out/overrides.csv",
        format!("student,file\njo_doe,{}\n", work[0]),
    );
    lab.run("grade in --out out --roster r.csv").exits(0);
    assert_eq!(gradebook(&lab, "out")["Jo Doe"]["score"], "3.3333");
}

#[test]
fn brightspace_is_matched_by_name_and_never_by_its_folders_numbers() {
    let work = [
        "2-77 - Zoe Nunez - Sep 9, 2026 1110 PM/a.sh",
        "2-77 - Zoe Nunez - Sep 14, 2026 110 PM/full.sh",
        "2-77 - Zoe Nunez - Sep 14, 2026 1110 AM/a.sh",
        "index.html",
    ];
    let roster = format!("{BRIGHTSPACE}#1,Núñez,Zoë,{{|20}},#\n#2,Lee,B,{{|0}},#\n");
    fills(&work, &roster, "HW1").never("not matched");
    let namesakes = format!("{BRIGHTSPACE}#1,Nunez,Zoe,,#\n#2,Nunez,Zoe,,#\n");
    fills(&work, &namesakes, "HW1").says("not matched: Zoe Nunez");
    fills(&work, &namesakes, "HW2")
        .exits(2)
        .warns("Brightspace would ignore a new one");

    let unreadable = [
        "2-7 - Zoe Nunez - 9 oct. 2026 11h10/a.sh",
        "2-7 - Zoe Nunez - 14 déc. 2026 11h10/full.sh",
    ];
    fills(
        &unreadable,
        &format!("{BRIGHTSPACE}#1,Nunez,Zoe,,#\n"),
        "HW1",
    )
    .says("several attempts");
}

#[test]
fn a_roster_that_went_through_a_spreadsheet_is_still_its_sites() {
    let work = ["A Kim_1_assignsubmission_file/full.sh"];
    let late = "Submitted for grading - 5 mins late";
    for roster in [
        format!(
            "Maximum Grade,Grade,Status,Full name,Identifier\n20,{{|18}},{late},A Kim,Participant 1\n"
        ),
        format!("{MOODLE}Participant 1,A Kim,{late},{{|18}},20,-\nTotal,,,,20,\n"),
    ] {
        fills(&work, &roster, "Grade --late-penalty 10%");
    }
    let roster = format!("{CANVAS}Kim A,11,{{|100}}\nTotal,,\n");
    fills(&["kima_11_901_full.sh"], &roster, "HW");
    let roster = format!("{}Doe,Jo,jd,1,,,{{|100}}\n", BLACKBOARD.to_uppercase());
    fills(
        &["HW_jd_attempt_2026-09-14-10-00-00_full.sh"],
        &roster,
        "'Homework 1'",
    );
    let roster = format!("{}#1,Doe,Jo,{{|20}},#\n", BRIGHTSPACE.to_uppercase());
    fills(
        &["2-7 - Jo Doe - Sep 9, 2026 1110 PM/full.sh"],
        &roster,
        "HW1",
    );
}

#[test]
fn classrooms_roster_is_matched_by_username() {
    let roster = "identifier,github_username,github_id,name,HW\ns1,cs-kim,5,A Kim,{|10}\ns2,cs-lee,6,B Lee,{|3.3333}\ns3,,,C Park,{|0}\n";
    fills(&["sums-cs-kim/full.sh", "sums-cs-lee/a.sh"], roster, "HW");
}
