//! Times and sizes, as people write and read them.

use std::time::Duration;

pub const MIB: u64 = 1 << 20;

fn split(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let at = text
        .find(|c: char| !c.is_ascii_digit() && c != '.')
        .unwrap_or(text.len());
    Some((text[..at].parse().ok()?, text[at..].trim().to_lowercase()))
}

pub fn parse_time(text: &str) -> Result<Duration, String> {
    let seconds = split(text).and_then(|(number, unit)| match unit.as_str() {
        "" | "s" | "sec" | "secs" | "second" | "seconds" | "초" => Some(number),
        "ms" | "msec" | "millisecond" | "milliseconds" => Some(number / 1000.0),
        "m" | "min" | "minute" | "minutes" => Some(number * 60.0),
        _ => None,
    });
    match seconds {
        Some(seconds @ 0.001..=86_400.0) => {
            Ok(Duration::from_millis((seconds * 1000.0).round() as u64))
        }
        Some(_) => Err("a time must be between 1ms and a day".into()),
        None => Err("write a time such as 2s, 1.5s or 500ms".into()),
    }
}

pub fn parse_size(text: &str) -> Result<u64, String> {
    let bytes = split(text).and_then(|(number, unit)| {
        let shift = match unit.as_str() {
            "b" => 0,
            "k" | "kb" | "kib" => 10,
            "" | "m" | "mb" | "mib" | "megabytes" => 20,
            "g" | "gb" | "gib" => 30,
            _ => return None,
        };
        Some((number * (1u64 << shift) as f64) as u64)
    });
    match bytes {
        Some(bytes) if (1..=1 << 40).contains(&bytes) => Ok(bytes),
        Some(_) => Err("a size must be between 1B and 1024GiB; a bare number is MiB".into()),
        None => Err("write a size such as 256MiB, 1GiB or 64KiB".into()),
    }
}

/// A number to `places` decimals, with no zeros at the end.
pub fn decimal(number: f64, places: usize) -> String {
    let text = format!("{number:.places$}");
    if places == 0 {
        text
    } else {
        text.trim_end_matches('0').trim_end_matches('.').into()
    }
}

/// To the microsecond, as reports hold it.
pub fn as_millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

pub fn millis(ms: f64) -> String {
    match ms {
        ..9.95 => format!("{ms:.1} ms"),
        ..999.5 => format!("{ms:.0} ms"),
        _ => format!("{} s", decimal(ms / 1000.0, 2)),
    }
}

pub fn time(time: Duration) -> String {
    millis(time.as_secs_f64() * 1000.0)
}

pub fn size(bytes: u64) -> String {
    let (unit, shift) = match bytes {
        ..0x400 => return super::count(bytes, "byte"),
        0x400..MIB => ("KiB", 10),
        MIB..0x4000_0000 => ("MiB", 20),
        _ => ("GiB", 30),
    };
    format!(
        "{} {unit}",
        decimal(bytes as f64 / (1u64 << shift) as f64, 1)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings() {
        for text in ["2", "2s", "2 sec", "2000ms", "2.0 S"] {
            assert_eq!(parse_time(text), Ok(Duration::from_secs(2)), "{text}");
        }
        for text in ["256", "256M", "256 MB", "256MiB", "0.25g"] {
            assert_eq!(parse_size(text), Ok(256 * MIB), "{text}");
        }
        for text in [
            "",
            "0",
            "-1",
            "nan",
            "1e9",
            "1,5",
            "2 parsecs",
            "99999999999999999999",
        ] {
            assert!(
                parse_time(text).is_err() && parse_size(text).is_err(),
                "{text}"
            );
        }
    }

    #[test]
    fn a_shown_limit_parses_back() {
        proptest::proptest!(crate::testing::seeded(1000), |(hundredths in 1..3000u64, mib in 1..1024u64)| {
            let limit = Duration::from_millis(hundredths * 10);
            assert_eq!(parse_time(&time(limit)), Ok(limit));
            let limit = mib * MIB;
            assert_eq!(parse_size(&size(limit)), Ok(limit));
        });
    }
}
