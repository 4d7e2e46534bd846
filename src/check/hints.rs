//! Says so when a wrong output is nearly right.

use std::io;

use super::{Output, agrees};
use crate::config::{Comparison, IcpcFlags};
use crate::text::{Blob, decode, nfc};

const SMALL: u64 = 1 << 20;

pub fn for_mismatch(mode: Comparison, answer: &Blob, output: &Output) -> io::Result<Vec<String>> {
    let any_case = Comparison::Icpc(IcpcFlags::default());
    let strict_spaces = super::words::spaces_count(mode);
    let looser = [
        (
            strict_spaces,
            Comparison::Lines,
            "only line ends or trailing blanks differ: --compare lines would pass",
        ),
        (
            strict_spaces || mode == Comparison::Lines,
            Comparison::Tokens,
            "only white space differs: --compare tokens would pass",
        ),
        (
            mode != any_case,
            any_case,
            "only upper and lower case differ",
        ),
        (
            true,
            Comparison::Tolerance(1e-9),
            "the numbers are close: --tolerance 1e-9 would pass",
        ),
        (
            true,
            Comparison::Tolerance(1e-6),
            "the numbers are close: --tolerance 1e-6 would pass",
        ),
        (
            true,
            Comparison::Tolerance(1e-3),
            "the numbers are close: --tolerance 1e-3 would pass",
        ),
    ];
    for (applies, mode, hint) in looser {
        if applies && agrees(mode, answer, output)? {
            return Ok(vec![hint.into()]);
        }
    }
    if answer.len().max(output.blob.len()) > SMALL {
        return Ok(Vec::new());
    }
    let text =
        |blob: &Blob| io::Result::Ok(Blob::from(nfc(&decode(&blob.read(0..SMALL)?).0).as_str()));
    let (expected, got) = (text(answer)?, text(&output.blob)?);
    // Bytes that decode to nothing sensible all decode alike.
    let readable = !expected.is_empty()
        && !String::from_utf8_lossy(&expected.read(0..3 * SMALL)?).contains('\u{FFFD}');
    let hint = "the text is the same, but its encoding or Unicode form is not: use UTF-8 with no BOM for both";
    Ok(
        if readable && agrees(Comparison::Lines, &expected, &got.into())? {
            vec![hint.into()]
        } else {
            Vec::new()
        },
    )
}
