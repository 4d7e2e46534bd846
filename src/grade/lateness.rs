//! How late a submission is, by the course site's own times.

use std::sync::LazyLock;

use chrono::NaiveDateTime;
use regex::Regex;

/// A time or a status that the site wrote in a way that we can't read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unreadable(pub String);

/// On the site's clock, which has no zone.
pub type SiteTime = Result<NaiveDateTime, Unreadable>;

/// All that a site says about when a submission came.
#[derive(Clone, Default)]
pub struct Timing {
    pub handed_in: Option<SiteTime>,
    /// By the site's own deadline.
    pub days_late: Option<Result<f64, Unreadable>>,
    /// The site may have moved this student's deadline.
    pub has_extension: bool,
}

pub const DAY_SECONDS: f64 = 86_400.0;

impl Timing {
    pub fn days_late(&self, due: Option<NaiveDateTime>) -> Result<f64, Unreadable> {
        let by_site = self.days_late.clone().unwrap_or(Ok(0.0));
        match (&self.handed_in, due) {
            (Some(Ok(time)), Some(due)) if *time <= due => Ok(0.0),
            (Some(time), Some(due)) if !self.has_extension => {
                Ok((time.clone()? - due).num_seconds() as f64 / DAY_SECONDS)
            }
            _ => by_site,
        }
    }
}

/// Reads the times that sites write in English. `03/04/2026` could be in either month, so it is not read.
pub fn read_time(text: &str) -> SiteTime {
    static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^(.*\d{4}.*) (\d{1,2})[:.]?(\d\d) ?([ap]m)?$").expect("a valid pattern")
    });
    const DATES: [&str; 5] = [
        "%B %d %Y",
        "%d %B %Y",
        "%A %d %B %Y",
        "%A %B %d %Y",
        "%Y-%m-%d",
    ];
    let unreadable = || Unreadable(text.into());
    let words = text.replace(',', " ");
    let words = Vec::from_iter(words.split_whitespace()).join(" ");
    let words = words.replace("Sept ", "Sep ");
    let parts = CLOCK.captures(&words).ok_or_else(unreadable)?;
    let (half_day, clock) = match parts.get(4) {
        Some(half_day) => (half_day.as_str(), "%I:%M%p"),
        None => ("", "%H:%M"),
    };
    let time = format!("{} {}:{}{half_day}", &parts[1], &parts[2], &parts[3]);
    let read = |date| NaiveDateTime::parse_from_str(&time, &format!("{date} {clock}")).ok();
    DATES.into_iter().find_map(read).ok_or_else(unreadable)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_sites_write_them_or_not_at_all() {
        for (text, wanted) in [
            ("Sep 14, 2026 1110 PM", "2026-09-14 23:10:00"),
            ("Sep 14, 2026 110 PM", "2026-09-14 13:10:00"),
            ("Sep 4, 2026 1205 AM", "2026-09-04 00:05:00"),
            ("Sept 4, 2026 1205\u{202F}pm", "2026-09-04 12:05:00"),
            ("13 September 2025 310 PM", "2025-09-13 15:10:00"),
            ("14 September, 2026 2310", "2026-09-14 23:10:00"),
            ("Monday, 14 September 2026, 11:10 PM", "2026-09-14 23:10:00"),
            ("Monday, September 14, 2026, 9:05 AM", "2026-09-14 09:05:00"),
            ("2026-09-14 23:10", "2026-09-14 23:10:00"),
            ("03/04/2026 11:10 PM", ""),
            ("Mittwoch, 14. Oktober 2026, 23:10", ""),
            ("Sep 14, 2026", ""),
            ("Sep 31, 2026 1110 PM", ""),
        ] {
            let time = read_time(text).map(|time| time.to_string());
            assert_eq!(time.unwrap_or_default(), wanted, "{text}");
        }
    }

    #[test]
    fn a_deadline_beats_the_sites_word_unless_the_site_gave_an_extension() {
        let due = read_time("2026-09-14 12:00").ok();
        for (time, by_site, has_extension, wanted) in [
            ("2026-09-14 12:00", 3.0, false, Some(0.0)),
            ("2026-09-15 00:00", 0.0, false, Some(0.5)),
            ("2026-09-20 00:00", 0.0, true, Some(0.0)),
            ("2026-09-20 00:00", 1.0, true, Some(1.0)),
            ("yesterday", 0.0, false, None),
        ] {
            let timing = Timing {
                handed_in: Some(read_time(time)),
                days_late: Some(Ok(by_site)),
                has_extension,
            };
            assert_eq!(timing.days_late(due).ok(), wanted, "{time}");
            assert_eq!(timing.days_late(None), Ok(by_site), "{time}");
        }
    }
}
