//! Lays the marks and comments of `marking.json` over a report, and works the scores out again.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::marking::{MARKING, Mark, Marking, same_file};
use super::score_sum::add_up;
use crate::model::{AppliedItem, Points, Report, SubmissionVersion, manual_parts};
use crate::text::{brief, show, show_name};

fn by_version<'m, T>(
    entries: &'m [T],
    version: impl Fn(&'m T) -> &'m SubmissionVersion,
) -> HashMap<&'m SubmissionVersion, Vec<&'m T>> {
    let mut found: HashMap<_, Vec<_>> = HashMap::new();
    for entry in entries {
        found.entry(version(entry)).or_default().push(entry);
    }
    found
}

impl Marking {
    /// Returns the places of the runs that changed.
    pub fn apply(&self, report: &mut Report) -> Vec<usize> {
        let parts = manual_parts(&report.suites);
        let marks = by_version(&self.marks, |mark| &mark.on);
        let comments = by_version(&self.comments, |comment| &comment.on);
        let mut changed = Vec::new();
        for (place, run) in report.runs.iter_mut().enumerate() {
            let before = run.student.clone();
            let Some(student) = &mut run.student else {
                continue;
            };
            let (Some(version), Some(basis)) = (&student.version, &student.basis) else {
                continue;
            };
            let own_marks = marks.get(version).map_or(&[][..], Vec::as_slice);
            let mut points = BTreeMap::new();
            student.rubric.clear();
            for part in &parts {
                let title = part.title();
                if !basis.typed_marks.contains_key(&title)
                    && let Some(items) = self.items_of(own_marks, &title)
                {
                    let off: Points = items.iter().map(|item| item.points_off).sum();
                    points.insert(title, part.max_score.minus(off));
                    student.rubric.extend(items);
                }
            }
            student.comments.clear();
            for saved in comments.get(version).into_iter().flatten() {
                let mut comment = saved.comment.clone();
                comment.text = show_name(&comment.text);
                let sources = run.programs.iter().flat_map(|program| &program.sources);
                let judged = sources.map(|source| source.path.clone());
                let paths = Vec::from_iter(BTreeSet::from_iter(judged));
                if let Some(place) = same_file(&comment.file, &paths) {
                    comment.file.clone_from(&paths[place]);
                }
                student.comments.push(comment);
            }
            add_up(run, &parts, &points);
            if run.student != before {
                changed.push(place);
            }
        }
        changed
    }

    /// The items that `marks` apply in a part, or `None` if the part is not marked.
    fn items_of(&self, marks: &[&Mark], part: &str) -> Option<Vec<AppliedItem>> {
        let own = marks.iter().filter(|mark| mark.part == part);
        let ids: Vec<_> = own.map(|mark| mark.item).collect();
        let items = self.items.iter().filter(|it| ids.contains(&Some(it.id)));
        let applied = items.map(|item| AppliedItem {
            part: show(part),
            text: show_name(&item.text),
            points_off: item.points_off,
        });
        (!ids.is_empty()).then(|| applied.collect())
    }

    /// Names the students of `report` whose entries were all made for files that they have since replaced.
    pub fn stale_warning(&self, report: &Report) -> Option<String> {
        let marks = self.marks.iter().map(|mark| &mark.on);
        let comments = self.comments.iter().map(|comment| &comment.on);
        let edits = self.edits.iter().map(|edit| &edit.on);
        let saved: Vec<_> = marks.chain(comments).chain(edits).collect();
        let saved = by_version(&saved, |version| version);
        let names: BTreeSet<_> = saved.keys().map(|version| &version.submission).collect();
        let mut stale = Vec::new();
        for run in &report.runs {
            if let Some(version) = run.student.as_ref().and_then(|it| it.version.as_ref())
                && names.contains(&version.submission)
                && !saved.contains_key(version)
            {
                stale.push(run.name.as_str());
            }
        }
        (!stale.is_empty()).then(|| {
            format!(
                "the files of {} have changed since they were marked, so their marks in {MARKING} do not count; run `harness review` to carry the marks over",
                brief(stale.join(", "), 200)
            )
        })
    }
}
