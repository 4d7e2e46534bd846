//! Where the total and the late penalty come from: a flag, the last grading's flag, or harness.toml.

use super::remembered::Remembered;
use crate::config::{Deduction, Factor, Layout, Penalty};
use crate::grade::Policy;

pub struct Scale {
    /// This command's flags, and under them the remembered ones that still apply.
    pub flags: Policy,
    pub settings: Policy,
    /// The part of `flags` that was remembered.
    remembered: Policy,
}

fn policy_of(total: &Option<Factor>, late_penalty: &Option<Penalty>) -> Policy {
    Policy {
        total: total.as_ref().and_then(|total| total.0.try_into().ok()),
        late_penalty: late_penalty.as_ref().map(|cost| cost.0),
        due: None,
    }
}

fn over(upper: Policy, lower: Policy) -> Policy {
    Policy {
        total: upper.total.or(lower.total),
        late_penalty: upper.late_penalty.or(lower.late_penalty),
        due: lower.due,
    }
}

impl Scale {
    pub fn new(
        total: &Option<Factor>,
        late_penalty: &Option<Penalty>,
        layout: &Layout,
        last: &Remembered,
    ) -> Self {
        let given = policy_of(total, late_penalty);
        let mut settings = policy_of(&layout.total, &layout.late_penalty);
        settings.due = layout.due.map(|due| due.0);
        // A key that was set since the last grading is the later word.
        let before = last.settings_policy.unwrap_or(settings);
        let mut remembered = last.policy;
        if given.total.is_some() || settings.total.is_some() && settings.total != before.total {
            remembered.total = None;
        }
        let has_new_penalty =
            settings.late_penalty.is_some() && settings.late_penalty != before.late_penalty;
        if given.late_penalty.is_some() || has_new_penalty {
            remembered.late_penalty = None;
        }
        Self {
            flags: over(given, remembered),
            settings,
            remembered,
        }
    }

    pub fn policy(&self) -> Policy {
        over(self.flags, self.settings)
    }

    /// Names the remembered flags that are in force.
    pub fn note(&self) -> Option<String> {
        let total = self
            .remembered
            .total
            .map(|total| format!("--total {total}"));
        let penalty = self.remembered.late_penalty.map(|cost| match cost {
            Deduction::Points(points) => format!("--late-penalty {points}"),
            Deduction::Percent(percent) => format!("--late-penalty {percent}%"),
        });
        let flags: Vec<_> = total.into_iter().chain(penalty).collect();
        (!flags.is_empty())
            .then(|| format!("remembered from the last grading: {}", flags.join(" ")))
    }
}
