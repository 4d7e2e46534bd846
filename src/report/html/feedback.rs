//! One student's page. It has no script, and nothing of hidden groups or of anyone else.

use std::io::{self, Write};

use quick_xml::escape::escape;

use crate::model::{Run, SuiteInfo, Verdict};
use crate::report::{Tone, evidence, listing, summary};
use crate::text::show;

/// So many failures are unfolded from the start.
const OPEN: usize = 3;

pub fn write(run: &Run, suites: &[SuiteInfo], out: &mut dyn Write) -> io::Result<()> {
    let run = run.clone().for_student(suites);
    super::head(&format!("Feedback for {}", run.name), out)?;
    let score =
        run.score.map_or("No score yet".into(), |score| format!("Score: {score} / {}", run.max_score));
    writeln!(
        out,
        "<p class=score>{score}</p>\n<p>{}</p>\n<pre>{}</pre>\n<h2>Cases</h2>",
        summary::tally(&run).1,
        super::remarks(&run).html()
    )?;
    let mut failures = 0;
    for case in &run.cases {
        let (tone, id, time) = (Tone::of(case.verdict), escape(show(&case.id)), listing::time(case));
        let heading = format!(
            "<b class='verdict {tone:?}'>{}</b> {id} <span class=Faint>{}</span>",
            case.verdict,
            escape(time)
        );
        if matches!(case.verdict, Verdict::Ac | Verdict::Skip) {
            writeln!(out, "<div class=case>{heading}</div>")?;
            continue;
        }
        failures += 1;
        let open = if failures <= OPEN { " open" } else { "" };
        writeln!(
            out,
            "<details class=case{open}><summary>{heading}</summary><pre>{}</pre></details>",
            evidence::of_case(case, None).html()
        )?;
    }
    writeln!(
        out,
        "<p class=Faint>AC accepted; WA wrong answer; PC partial credit; TLE, MLE, OLE over the time, memory or output limit; \
         RE crashed; CE did not compile; JE, NA not judged, through no fault of yours; SKIP not run.</p>"
    )
}
