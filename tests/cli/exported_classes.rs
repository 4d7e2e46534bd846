//! Random classes, exported as each site would. Every cell must hold its student's true score, or be empty and listed.

use fastrand::Rng;

use crate::grading::assignment;
use crate::packing::{ARCHIVES, pack};
use crate::support::*;

/// A given name and a family name, each as the roster has it and as a file's name may.
#[rustfmt::skip]
const NAMES: [[&str; 4]; 14] = [
    ["Zoë", "Zoe", "Núñez", "Nunez"], ["Zoe", "Zoe", "Nunez", "Nunez"], ["Kim", "Kim", "Lee", "Lee"], ["Lee", "Lee", "Kim", "Kim"],
    ["Sean", "Sean", "O'Neil", "ONeil"], ["Jo-Ann", "Jo-Ann", "van der Berg", "van der Berg"], ["민수", "민수", "김", "김"],
    ["Søren", "Soren", "Łuk", "Luk"], ["Al", "Al", "Late", "Late"], ["Team", "Team", "Li", "Li"], ["伟", "伟", "张", "张"],
    ["Ann", "Ann", "Lee", "Lee"], ["Bo", "Bo", "Ek 2", "Ek 2"], ["Ann", "Ann", "Lee Jr.", "Lee Jr"],
];
const GROUPS: [&str; 5] = ["1", "2", "team_1", "Red Team", "Ann Lee"];
/// The scripts pass 0, 1, 2 and 3 of the three cases.
const SCRIPTS: [&str; 4] = ["echo 0", "echo 1", "sed s/3/0/", "cat"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Site {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Classroom,
}

struct Pupil {
    name: [&'static str; 4],
    /// Small, so that a pupil's number is often some group's or some folder's too.
    id: usize,
    group: Option<usize>,
    /// `None` if the work can't be read.
    true_score: Option<usize>,
}

impl Pupil {
    fn username(&self, site: Site) -> String {
        let mark = if site == Site::Classroom { '-' } else { '_' };
        format!("u{mark}{}", self.id)
    }

    fn row(&self, site: Site, has_handed_in: bool) -> Vec<String> {
        let [given, _, family, _] = self.name;
        let id = self.id;
        let group = self.group.map_or("", |group| GROUPS[group]);
        let status = if has_handed_in {
            "Submitted for grading"
        } else {
            "No submission"
        };
        let username = self.username(site);
        let cells = match site {
            Site::Canvas => format!("{family}, {given}|{id}|{group}|"),
            Site::Moodle => format!("Participant {id}|{given} {family}|{status}|{group}||30.00"),
            Site::Blackboard => format!("{family}|{given}|{username}|{group}|"),
            Site::Brightspace => format!("#{id}|{family}|{given}|{group}||#"),
            Site::Classroom => format!("s{id}|{username}|{id}|{given} {family}|{group}||30"),
        };
        cells.split('|').map(String::from).collect()
    }

    /// Where the site puts a file of this pupil's, or of their group's.
    fn entry(&self, site: Site, day: usize, file: &str) -> String {
        let [_, given, _, family] = self.name;
        let group = self.group.map(|group| GROUPS[group]);
        let full_name = format!("{given} {family}");
        let name = group.unwrap_or(&full_name);
        let username = self.username(site);
        let username = group.unwrap_or(&username);
        let inner_id = self.group.map_or(20 - self.id, |group| 30 + group);
        match site {
            Site::Canvas => {
                let name = group.map_or(format!("{family}{given}"), String::from);
                let name = name.to_lowercase().replace([' ', '-'], "");
                format!("{name}_{}_{}_{file}", self.id, 900 + self.id)
            }
            Site::Moodle => {
                let id = self.group.map_or(self.id, |group| group + 1);
                format!("{name}_{id}_assignsubmission_file/{file}")
            }
            Site::Blackboard => format!("HW_1_{username}_attempt_2026-09-{day:02}-10-00-00_{file}"),
            Site::Brightspace => format!("{inner_id}-5 - {name} - Sep {day}, 2026 110 PM/{file}"),
            Site::Classroom => format!("hw1-{username}/{file}"),
        }
    }
}

/// The roster's first rows, the column to fill, and its place.
fn roster_start(site: Site) -> (&'static str, &'static str, usize) {
    match site {
        Site::Canvas => ("Student,ID,Group,HW 1 (7)\nPoints Possible,,,30\n", "HW", 3),
        Site::Moodle => (
            "Identifier,Full name,Status,Group,Grade,Maximum Grade\n",
            "Grade",
            4,
        ),
        Site::Blackboard => (
            "Last Name,First Name,Username,Group,HW 1 [Total Pts: 30 Score] |7\n",
            "HW",
            4,
        ),
        Site::Brightspace => (
            "OrgDefinedId,Last Name,First Name,Group,HW Points Grade <Numeric MaxPoints:30>,End-of-Line Indicator\n",
            "HW",
            4,
        ),
        Site::Classroom => (
            "identifier,github_username,github_id,name,Group,HW,Maximum Grade\n",
            "HW",
            5,
        ),
    }
}

/// A file's name, its bytes, and the score that it deserves if it can be read.
fn work(rng: &mut Rng, site: Site) -> (String, Vec<u8>, Option<usize>) {
    let passes = rng.usize(0..4);
    let script = SCRIPTS[passes].as_bytes();
    let score = Some(10 * passes);
    match rng.usize(0..10) {
        0 => ("hw.rar".into(), b"Rar!".into(), None),
        1 => (
            "hw.tar.gz".into(),
            pack("tar.gz", &[("a.sh", script)])[..30].into(),
            None,
        ),
        2..6 => {
            let kind = rng.choice(ARCHIVES).unwrap();
            (
                format!("hw.{kind}"),
                pack(kind, &[("hw/main.sh", script)]),
                score,
            )
        }
        6 if site == Site::Canvas => ("main-2.sh".into(), script.into(), score),
        7 => ("12_main.sh".into(), script.into(), score),
        _ => ("main.sh".into(), script.into(), score),
    }
}

/// Returns how many cells were filled, and how many there are.
fn check_class(site: Site, seed: u64) -> (usize, usize) {
    let mut rng = Rng::with_seed(seed);
    let mut pupils: Vec<Pupil> = Vec::new();
    let mut download = Vec::new();
    let (start, heading, column) = roster_start(site);
    let mut roster = csv::Writer::from_writer(Vec::from(start));
    let has_groups = seed.is_multiple_of(2);
    for id in 1..=10 {
        let mut pupil = Pupil {
            name: rng.choice(NAMES).unwrap(),
            id,
            group: has_groups.then(|| rng.usize(..GROUPS.len())),
            true_score: Some(0),
        };
        let mate = pupils
            .iter()
            .find(|other| has_groups && other.group == pupil.group);
        let has_handed_in = has_groups || rng.usize(0..5) > 0;
        if let Some(mate) = mate {
            pupil.true_score = mate.true_score;
        } else if has_handed_in {
            let keeps_attempts = matches!(site, Site::Blackboard | Site::Brightspace);
            let days = if keeps_attempts && rng.bool() {
                &[9, 14][..]
            } else {
                &[14]
            };
            for &day in days {
                let (file, bytes, score) = work(&mut rng, site);
                download.push((pupil.entry(site, day, &file), bytes));
                pupil.true_score = score;
            }
        }
        roster.write_record(pupil.row(site, has_handed_in)).unwrap();
        pupils.push(pupil);
    }
    let entries = download
        .iter()
        .map(|(name, bytes)| (name.as_str(), &bytes[..]));
    let lab = assignment();
    lab.write("class.zip", zip(&Vec::from_iter(entries)));
    lab.write("r.csv", roster.into_inner().unwrap());
    // By chance, a whole class may fail alike.
    let ran = lab.run(&format!(
        "grade class.zip --out out --roster r.csv --fill {heading} --force"
    ));
    ran.exits(0);

    let filled = lab.read("r.csv");
    let people = filled.strip_prefix(start).unwrap().as_bytes();
    let mut rows = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(people);
    let cells: Vec<_> = rows
        .records()
        .map(|row| row.unwrap()[column].to_string())
        .collect();
    assert_eq!(cells.len(), pupils.len());
    let listed = ran
        .stdout
        .lines()
        .filter(|line| line.trim().starts_with("no score: "));
    let listed: Vec<_> = listed.collect();
    let mut empty = 0;
    for (pupil, cell) in pupils.iter().zip(&cells) {
        let context = format!("{site:?}, seed {seed}, pupil {}\n{filled}\n{ran}", pupil.id);
        if cell.is_empty() {
            empty += 1;
            assert!(
                listed.iter().any(|line| line.contains(pupil.name[2])),
                "{context}"
            );
        } else {
            assert_eq!(Some(cell.parse().unwrap()), pupil.true_score, "{context}");
        }
    }
    assert_eq!(listed.len(), empty, "{ran}");
    (cells.len() - empty, cells.len())
}

#[test]
fn no_cell_holds_another_number_than_its_students_score() {
    let seeds = std::env::var("HARNESS_SEEDS").map_or(30, |count| count.parse().unwrap());
    for site in [
        Site::Canvas,
        Site::Moodle,
        Site::Blackboard,
        Site::Brightspace,
        Site::Classroom,
    ] {
        let counts: Vec<_> = (0..seeds).map(|seed| check_class(site, seed)).collect();
        let filled: usize = counts.iter().map(|count| count.0).sum();
        let cells: usize = counts.iter().map(|count| count.1).sum();
        // A fifth of the work is unreadable, and Brightspace can't tell namesakes apart.
        let least = if site == Site::Brightspace { 45 } else { 70 };
        assert!(
            100 * filled >= least * cells,
            "{site:?}: only {filled} of {cells}"
        );
    }
}
