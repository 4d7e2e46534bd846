//! The report itself, written and read back.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::model::{FORMAT, Report};
use crate::text::{decode, show_path};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, report)?;
    writeln!(out)
}

pub fn read(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let parse = || {
        // PowerShell's `>` would have saved it as UTF-16.
        let text = decode(&std::fs::read(path)?).0;
        // `from_str` would compile a second copy of the whole report's reader.
        let advice = "it is not a whole report; write one with --json";
        let Version { format } = serde_json::from_slice(text.as_bytes()).context(advice)?;
        if format != FORMAT {
            bail!(
                "it is in format {format}, and this harness reads format {FORMAT}; use the harness that wrote it, or a newer one"
            );
        }
        serde_json::from_slice(text.as_bytes()).context(advice)
    };
    parse().with_context(|| format!("can't read {}", show_path(path)))
}
