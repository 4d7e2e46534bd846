//! Course sites: one file for each, behind the [`Site`] trait.

mod blackboard;
mod brightspace;
mod canvas;
mod classroom;
mod moodle;
mod plain;
mod site;

pub use site::{Claim, Download, Owner, Site, TopEntry};

use crate::model::CourseSite;

/// The most distinctive names come first. The last site takes whatever is left.
pub const ALL: [&dyn Site; 6] = [
    &moodle::Moodle,
    &blackboard::Blackboard,
    &brightspace::Brightspace,
    &canvas::Canvas,
    &classroom::Classroom,
    PLAIN,
];

/// Files and rosters that a teacher named.
pub const PLAIN: &dyn Site = &plain::Plain;

pub fn of(kind: Option<CourseSite>) -> &'static dyn Site {
    let found = ALL.into_iter().find(|site| site.kind() == kind);
    found.unwrap_or(PLAIN)
}

/// Whose each entry is. `None` is a file that the site itself put in the download.
pub fn owners(download: &Download) -> Vec<Option<Owner>> {
    let mut owners = vec![None; download.entries.len()];
    let mut is_open = vec![true; download.entries.len()];
    for site in ALL {
        let found = site.owners(download);
        let is_its_download = found.iter().any(Option::is_some);
        for (nth, owner) in found.into_iter().enumerate() {
            let is_own_file = is_its_download && site.is_own_file(download.entries[nth].name);
            if is_open[nth] && (owner.is_some() || is_own_file) {
                is_open[nth] = false;
                owners[nth] = owner.map(|owner| Owner {
                    site: site.kind(),
                    ..owner
                });
            }
        }
    }
    owners
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each entry's site, name, id and original name.
    fn read(names: &[&str]) -> Vec<String> {
        let entries = names.iter().map(|name| TopEntry {
            name: name.trim_end_matches('/'),
            is_folder: name.ends_with('/'),
        });
        let download = Download {
            entries: entries.collect(),
            problems: &[],
            has_clones: false,
            roster: None,
        };
        let describe = |owner: Option<Owner>| {
            let Some(owner) = owner else {
                return "-".into();
            };
            let site = of(owner.site).name();
            format!("{site}|{}|{}|{}", owner.name, owner.id, owner.original)
        };
        owners(&download).into_iter().map(describe).collect()
    }

    #[test]
    fn names_that_look_alike_are_told_apart() {
        #[rustfmt::skip]
        let table: &[(&[&str], &[&str])] = &[
            (&["team_1_4711_90001_a.py"], &["Canvas|team_1|4711|a.py"]),
            (&["team_1_LATE_4711_90001_a.py"], &["Canvas|team_1|4711|a.py"]),
            (&["kim_4711_90001_2026_a.py"], &["Canvas|kim|4711|2026_a.py"]),
            (&["kim_7_11_1_a.py"], &["Canvas|kim|7|1_a.py"]),
            (&["hw_1_20231234_kim.py"], &["a plain folder|hw_1_20231234_kim||hw_1_20231234_kim.py"]),
            (&["kim.tar.gz", "lee.py.txt", "j.doe.py"],
             &["a plain folder|kim||kim.tar.gz", "a plain folder|lee||lee.py.txt", "a plain folder|j.doe||j.doe.py"]),
            (&["HW_1_ab_c_attempt_2026-09-14-23-10-05_a_1_2_b.py", "HW_1_12_attempt_2026-09-14-23-10-05.txt"],
             &["Blackboard|ab_c|ab_c|a_1_2_b.py", "Blackboard|12|12|"]),
            // Two assignments in one folder must not pass for two attempts.
            (&["A_ab_attempt_2026-09-14-23-10-05_a.py", "B_ab_attempt_2026-09-21-23-10-05_a.py"],
             &["Blackboard|A_ab|A_ab|a.py", "Blackboard|B_ab|B_ab|a.py"]),
            (&["12-34 - Jo Doe-Li - Sep 14, 2026 1110 PM/", "index.html"], &["Brightspace|Jo Doe-Li|12|", "-"]),
            (&["12-34 - Jo Doe - Sep 14, 2026 1110 PM - a - b.py"], &["Brightspace|Jo Doe|12|a - b.py"]),
            (&["index.html"], &["a plain folder|index||index.html"]),
            (&["1-2 - notes/"], &["a plain folder|1-2 - notes||"]),
        ];
        for (names, wanted) in table {
            assert_eq!(read(names), *wanted);
        }
    }

    #[test]
    fn the_parts_of_a_sites_name_are_read_back() {
        let names = proptest::sample::select(&["kim", "김 민수", "o'neil_jr", "a-b.c"][..]);
        let originals =
            proptest::sample::select(&["Main-1.java", "hw_1_2_final.py", "sol (1).cpp"][..]);
        proptest::proptest!(crate::testing::seeded(500), |(name in names, original in originals, id in "0[0-9]{1,10}", late: bool)| {
            let late = if late { "LATE_" } else { "" };
            for (site, entry) in [
                ("Canvas", format!("{name}_{late}{id}_77_{original}")),
                ("Moodle", format!("{name}_{id}_assignsubmission_file_{original}")),
                ("Brightspace", format!("{id}-5 - {name} - Sep 14, 2026 1110 PM - {original}")),
            ] {
                assert_eq!(read(&[&entry]), [format!("{site}|{name}|{id}|{original}")]);
            }
        });
    }
}
