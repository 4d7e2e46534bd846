//! The programs of whoever set a problem, and what they say of them.

use std::sync::Arc;
use std::time::Duration;

use globset::GlobSet;
use tempfile::TempDir;

use super::{Case, Generation};
use crate::config::{Spec, SuiteOptions};
use crate::model::{CaseResult, Points, Verdict, VerdictReason};
use crate::text::show;
use crate::text::units::{as_millis, decimal};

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

/// The time limit is the slowest run that is a lower bound, times `multiplier`, rounded up to a `step`.
#[derive(Clone)]
pub struct Timing {
    pub multiplier: f64,
    pub step: Duration,
    /// All of them, since a selection must not change the limit.
    pub cases: Vec<Case>,
}

impl Timing {
    /// How many steps the limit has, if the slowest run takes `ms`.
    pub fn steps(&self, ms: f64) -> f64 {
        (ms * self.multiplier / as_millis(self.step))
            .ceil()
            .max(1.0)
    }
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
    /// The validator's message for some case holds this text.
    pub message: Option<String>,
    pub bound: Option<TimeBound>,
}

/// What a solution's slowest run says of the time limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeBound {
    /// A limit that is derived leaves room for that run.
    Lower,
    /// That run takes at least so many times the limit.
    Upper(f64),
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

    /// For a package with no validator of its own, since our comparison words its messages otherwise.
    pub fn forget_messages(&mut self) {
        for claim in self.solutions.iter_mut().flat_map(|it| &mut it.claims) {
            claim.message = None;
        }
    }
}

impl Solution {
    /// The claims whose cases it is timed on, when a limit is derived.
    pub fn lower_bounds(&self) -> impl Iterator<Item = &Claim> {
        let claims = self.claims.iter();
        claims.filter(|claim| claim.bound == Some(TimeBound::Lower))
    }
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

    pub fn is_about(&self, id: &str) -> bool {
        self.cases.as_ref().is_none_or(|cases| cases.is_match(id))
    }

    /// How the results go against it, if they do.
    pub fn breach(&self, results: &[CaseResult], score: Points) -> Option<String> {
        let meant: Vec<_> = results.iter().filter(|it| self.is_about(&it.id)).collect();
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
        if let Some(wanted) = &self.message {
            let mut said = meant.iter().flat_map(|result| &result.judge_message);
            if !meant.is_empty() && !said.any(|message| message.contains(wanted)) {
                return Some(format!("no judgemessage.txt holds \"{}\"", show(wanted)));
            }
        }
        if let Some(TimeBound::Upper(margin)) = self.bound
            && is_barely_late(&meant, margin)
        {
            return Some(format!(
                "it times out, but its slowest case should take {margin} times the limit"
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

/// Whether there are timeouts, and each ended by itself in under `margin` times the limit.
fn is_barely_late(results: &[&CaseResult], margin: f64) -> bool {
    let is_close = |result: &&CaseResult| {
        let times = result.cpu_ms.zip(result.time_limit_ms);
        result.reason == Some(VerdictReason::FinishedLate)
            && times.is_some_and(|(time, limit)| time < limit as f64 * margin)
    };
    let mut late = results.to_vec();
    late.retain(|result| result.verdict == Verdict::Tle);
    !late.is_empty() && late.iter().all(is_close)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solution_that_bounds_the_limit_must_miss_it_by_the_margin() {
        let late = |ms: f64, finished: bool| CaseResult {
            cpu_ms: Some(ms),
            time_limit_ms: Some(1000),
            reason: finished.then_some(VerdictReason::FinishedLate),
            ..CaseResult::new(Verdict::Tle, "")
        };
        let claim = Claim {
            bound: Some(TimeBound::Upper(1.3)),
            ..Claim::some(&[Verdict::Tle])
        };
        for (results, is_breach) in [
            (vec![late(1100.0, true)], true),
            (vec![late(1400.0, true)], false),
            (vec![late(1100.0, true), late(1400.0, true)], false),
            (vec![late(5.0, false)], false),
        ] {
            let breach = claim.breach(&results, Points::default());
            assert_eq!(breach.is_some(), is_breach, "{results:?}");
        }
    }
}
