//! The programs of whoever set a problem, and what they say of them.

use std::sync::Arc;
use std::time::Duration;

use globset::GlobSet;
use tempfile::TempDir;

use super::{Case, Generation};
use crate::config::{Spec, SuiteOptions};
use crate::model::{CaseResult, Points, Verdict};
use crate::text::show;
use crate::text::units::decimal;

#[derive(Clone, Default)]
pub struct Jury {
    /// Gives the answers.
    pub reference: Option<Spec>,
    /// Each takes a seed after its own arguments.
    pub generators: Vec<Generation>,
    pub validators: Vec<Spec>,
    /// The exit code for a valid input, if not either of 0 and 42.
    pub valid_code: Option<i32>,
    pub solutions: Vec<Solution>,
    /// Where no time limit is given.
    pub timing: Option<Timing>,
    /// The validators and solutions that can't be run, each with why.
    pub left_out: Vec<String>,
    /// Holds the programs that had constants filled in.
    pub _copies: Option<Arc<TempDir>>,
}

/// The time limit is the slowest accepted run, times `multiplier`, rounded up to a `step`.
#[derive(Clone)]
pub struct Timing {
    pub multiplier: f64,
    pub step: Duration,
    /// All of them, since a selection must not change the limit.
    pub cases: Vec<Case>,
}

#[derive(Clone)]
pub struct Solution {
    pub name: String,
    pub program: Spec,
    pub claims: Vec<Claim>,
}

/// What a package says that a solution gets.
#[derive(Clone, Default)]
pub struct Claim {
    /// The ids that it is about, if not all.
    pub cases: Option<GlobSet>,
    /// Any, if there are none.
    pub permitted: Vec<Verdict>,
    /// Some case gets one of these.
    pub required: Vec<Verdict>,
    /// The least and the most.
    pub score: Option<(f64, f64)>,
}

impl Jury {
    /// With the user's programs and time limit in place of its own.
    pub fn under(mut self, options: &SuiteOptions) -> Self {
        self.reference = options.against.clone().or(self.reference);
        if let Some(generator) = &options.generator {
            self.generators = vec![Generation::new(generator.clone(), Vec::new())];
        }
        if let Some(validator) = &options.validator {
            (self.validators, self.valid_code) = (vec![validator.clone()], None);
        }
        self.timing = self.timing.filter(|_| options.time_limit.is_none());
        self
    }
}

impl Solution {
    pub fn is_accepted(&self) -> bool {
        let is_pass = |verdict: &Verdict| matches!(verdict, Verdict::Ac | Verdict::Pc);
        self.claims.iter().any(|claim| {
            claim.cases.is_none()
                && !claim.permitted.is_empty()
                && claim.permitted.iter().all(is_pass)
        })
    }
}

impl Claim {
    pub const FAILURES: &[Verdict] = &[
        Verdict::Wa,
        Verdict::Pc,
        Verdict::Tle,
        Verdict::Mle,
        Verdict::Ole,
        Verdict::Re,
    ];

    pub fn only(permitted: &[Verdict]) -> Self {
        Self {
            permitted: permitted.into(),
            ..Self::default()
        }
    }

    pub fn some(required: &[Verdict]) -> Self {
        Self {
            required: required.into(),
            ..Self::default()
        }
    }

    /// It fails so somewhere, and in no other way.
    pub fn fails_by(required: &[Verdict]) -> Self {
        Self {
            permitted: [&[Verdict::Ac], required].concat(),
            ..Self::some(required)
        }
    }

    /// For the cases that `glob` matches, or that lie in a folder which it does.
    pub fn on(self, glob: &str) -> Result<Self, globset::Error> {
        let globs = [format!("**/{glob}"), format!("**/{glob}/**")].map(|glob| {
            globset::GlobBuilder::new(&glob)
                .literal_separator(true)
                .build()
        });
        let cases = GlobSet::new(globs.into_iter().collect::<Result<Vec<_>, _>>()?)?;
        Ok(Self {
            cases: Some(cases),
            ..self
        })
    }

    /// How the results go against it, if they do.
    pub fn breach(&self, results: &[CaseResult], score: Points) -> Option<String> {
        let is_meant = |result: &&CaseResult| {
            self.cases
                .as_ref()
                .is_none_or(|cases| cases.is_match(&result.id))
        };
        let meant: Vec<_> = results.iter().filter(is_meant).collect();
        let any_of = |verdicts: &[Verdict]| {
            verdicts
                .iter()
                .map(Verdict::to_string)
                .collect::<Vec<_>>()
                .join(" or ")
        };
        let is_barred = |result: &&&CaseResult| {
            !self.permitted.is_empty() && !self.permitted.contains(&result.verdict)
        };
        if let Some(CaseResult {
            id,
            verdict,
            message,
            ..
        }) = meant.iter().find(is_barred)
        {
            let why = if message.is_empty() {
                String::new()
            } else {
                format!(" ({message})")
            };
            return Some(format!(
                "{} is {verdict}{why}, and may only be {}",
                show(id),
                any_of(&self.permitted)
            ));
        }
        if !self.required.is_empty()
            && !meant.is_empty()
            && !meant
                .iter()
                .any(|result| self.required.contains(&result.verdict))
        {
            let place = self
                .cases
                .iter()
                .map(|_| format!(" such as {}", show(&meant[0].id)))
                .collect::<String>();
            return Some(format!(
                "no case{place} is {}, and one should be",
                any_of(&self.required)
            ));
        }
        let (least, most) = self.score?;
        let range = if least == most {
            decimal(least, 4)
        } else {
            format!("{} to {}", decimal(least, 4), decimal(most, 4))
        };
        (!(least - 1e-4..=most + 1e-4).contains(&score.as_f64()))
            .then(|| format!("it scores {score}, and should score {range}"))
    }
}
