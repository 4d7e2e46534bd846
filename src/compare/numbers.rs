//! Whether two tokens are numbers that lie close enough.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::{Quad, X87DoubleExtended};

use crate::config::IcpcFlags;

struct Number<'a> {
    text: &'a str,
    value: f64,
}

/// Only finite decimal notation: no `nan`, `inf` or hexadecimal.
fn parse(token: &[u8]) -> Option<Number<'_>> {
    if !token
        .iter()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'))
    {
        return None;
    }
    let text = str::from_utf8(token).ok()?;
    Some(Number {
        value: text.parse().ok()?,
        text,
    })
}

/// An integer's sign and its digits with no leading zeros.
fn integer<'a>(number: &Number<'a>) -> Option<(bool, &'a str)> {
    let digits = number
        .text
        .trim_start_matches(['+', '-'])
        .trim_start_matches('0');
    digits
        .bytes()
        .all(|byte| byte.is_ascii_digit())
        .then(|| (number.text.starts_with('-') && !digits.is_empty(), digits))
}

/// Decides in `f64` wherever rounding can't matter.
fn plainly(expected: f64, got: f64, absolute: f64, relative: f64) -> Option<bool> {
    let (gap, allowed) = (
        (expected - got).abs(),
        absolute.max(relative * expected.abs()),
    );
    let rounding = (expected.abs() + got.abs() + allowed) * 1e-15 + 1e-300;
    ((gap - allowed).abs() > rounding).then_some(gap < allowed)
}

fn wide<F: Float>(text: &str) -> Option<F> {
    text.parse().ok().filter(|number: &F| number.is_finite())
}

fn both<F: Float>(expected: &Number, got: &Number) -> Option<(F, F)> {
    // Digits past these change nothing, and cost quadratic time.
    let short = |number: &Number| {
        if number.text.len() > 400 {
            wide(&format!("{:e}", number.value))
        } else {
            wide(number.text)
        }
    };
    short(expected).zip(short(got))
}

/// A difference of exactly the tolerance passes.
pub fn within(expected: &[u8], got: &[u8], tolerance: f64) -> bool {
    let (Some(expected), Some(got)) = (parse(expected), parse(got)) else {
        return false;
    };
    if let (Some(expected), Some(got)) = (integer(&expected), integer(&got)) {
        return expected == got;
    }
    let closely = || {
        let (expected, got) = both::<Quad>(&expected, &got)?;
        let scale = expected.abs().max(Quad::from_u128(1).value);
        let allowed = (wide::<Quad>(&format!("{tolerance:e}"))? * scale).value;
        Some((expected - got).value.abs() <= (allowed + allowed.scalbn(-40)).value)
    };
    plainly(expected.value, got.value, tolerance, tolerance)
        .or_else(closely)
        .unwrap_or(false)
}

/// `None` when they must be compared as text. ICPC's validator counts in x86's `long double`.
pub fn within_icpc(expected: &[u8], got: &[u8], flags: IcpcFlags) -> Option<bool> {
    flags.absolute.or(flags.relative)?;
    let (expected, got) = (parse(expected)?, parse(got)?);
    let closely = || {
        let (expected, got) = both::<X87DoubleExtended>(&expected, &got)?;
        let gap = (expected - got).value;
        let allows = |tolerance: Option<f64>, error: X87DoubleExtended| {
            let tolerance = tolerance.and_then(|tolerance| wide(&format!("{tolerance:e}")));
            tolerance.is_some_and(|tolerance| error.abs() <= tolerance)
        };
        Some(allows(flags.absolute, gap) || allows(flags.relative, (gap / expected).value))
    };
    let (absolute, relative) = (flags.absolute.unwrap_or(0.0), flags.relative.unwrap_or(0.0));
    plainly(expected.value, got.value, absolute, relative).or_else(closely)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tolerance_is_met_exactly_at_its_edge() {
        proptest::proptest!(crate::testing::seeded(2000), |(expected in -999_999..=999_999i64, gap in -102..=102i64)| {
            let written = |millionths: i64| format!("{millionths}e-6").into_bytes();
            assert_eq!(super::within(&written(expected), &written(expected + gap), 1e-4), gap.abs() <= 100);
        });
    }

    #[test]
    fn spellings_and_extremes() {
        let same = [
            ("007", "+7"),
            ("-0", "0"),
            ("1", "1.0"),
            (".5", "5.e-1"),
            ("1e400", "1.0000001e400"),
            ("0.0", "1e-99999999999"),
        ];
        let different = [
            ("1e400", "2e400"),
            ("1.0", "1e99999999999"),
            ("16.0", "0x10"),
            ("1.0", "1.0.0"),
            ("0.0", "-"),
            ("1e308", "-1e308"),
        ];
        for (pairs, verdict) in [(same, true), (different, false)] {
            for (expected, got) in pairs {
                assert_eq!(
                    super::within(expected.as_bytes(), got.as_bytes(), 1e-6),
                    verdict,
                    "{expected} {got}"
                );
            }
        }
    }
}
