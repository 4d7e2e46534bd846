//! The flags of ICPC's default output validator.

use anyhow::{Context, Result, bail};

use crate::text::show;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct IcpcFlags {
    pub case_sensitive: bool,
    pub space_change_sensitive: bool,
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl IcpcFlags {
    pub fn parse(words: &[String]) -> Result<Self> {
        let mut flags = Self::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let mut tolerance = || {
                let value = words
                    .next()
                    .and_then(|value| value.parse().ok())
                    .filter(|value| (0.0..f64::MAX).contains(value));
                value.map(Some).with_context(|| {
                    format!("the ICPC flag {word} needs a number after it, such as 1e-6")
                })
            };
            match word.as_str() {
                "case_sensitive" => flags.case_sensitive = true,
                "space_change_sensitive" => flags.space_change_sensitive = true,
                "float_absolute_tolerance" => flags.absolute = tolerance()?,
                "float_relative_tolerance" => flags.relative = tolerance()?,
                "float_tolerance" => {
                    flags.absolute = tolerance()?;
                    flags.relative = flags.absolute;
                }
                _ => bail!(
                    "`{}` is not a flag of ICPC's default comparison; the flags are case_sensitive, \
                     space_change_sensitive, float_tolerance, float_absolute_tolerance and float_relative_tolerance",
                    show(word)
                ),
            }
        }
        Ok(flags)
    }
}
