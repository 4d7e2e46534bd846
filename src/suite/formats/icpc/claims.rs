//! What a package says of its submissions: by their folders, and in `submissions.yaml`.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde_json::Value;

use super::files::ProblemYaml;
use crate::model::Verdict::{self, Ac, Mle, Ole, Pc, Re, Tle, Wa};
use crate::suite::jury::{Claim, TimeBound};
use crate::text::show;

const USE_FOR_LIMIT: &str = "use_for_time_limit";

/// Ours for one of the format's. Judges count too much output as any of the three failures.
fn verdicts(names: &[&str]) -> Result<Vec<Verdict>> {
    let mut all = Vec::new();
    for name in names {
        all.extend_from_slice(match *name {
            "AC" => &[Ac, Pc],
            "WA" => &[Wa, Ole],
            "TLE" => &[Tle, Ole],
            "RTE" => &[Re, Mle, Ole],
            _ => bail!("{} is not a verdict; write AC, WA, TLE or RTE", show(name)),
        });
    }
    Ok(all)
}

/// What a submission's folder says by its name.
fn usual(kind: &str, problem: &ProblemYaml) -> Result<Claim> {
    let (permitted, required): (&[&str], &[&str]) = match (kind, problem.is_legacy()) {
        ("accepted", _) => (&["AC"], &[]),
        ("rejected", _) => (&[], &["RTE", "TLE", "WA"]),
        ("wrong_answer", _) => (&["AC", "WA"], &["WA"]),
        ("time_limit_exceeded", true) => (&["AC", "WA", "TLE"], &["TLE"]),
        ("time_limit_exceeded", false) => (&["AC", "TLE"], &["TLE"]),
        ("run_time_error", true) => (&[], &["RTE"]),
        ("run_time_error", false) => (&["AC", "RTE"], &["RTE"]),
        ("brute_force", _) => (&["AC", "RTE", "TLE"], &["RTE", "TLE"]),
        ("partially_accepted", _) => return Ok(Claim::some(Claim::FAILURES)),
        _ => (&[], &[]),
    };
    let mut claim = Claim::some(&verdicts(required)?);
    claim.permitted = verdicts(permitted)?;
    claim.bound = usual_bound(&claim, problem);
    Ok(claim)
}

/// The legacy format times its accepted submissions. The current one times all that may not time out.
fn usual_bound(claim: &Claim, problem: &ProblemYaml) -> Option<TimeBound> {
    let Claim {
        permitted,
        required,
        ..
    } = claim;
    if problem.is_legacy() {
        (*permitted == [Ac, Pc]).then_some(TimeBound::Lower)
    } else if !permitted.is_empty() && !permitted.contains(&Tle) {
        Some(TimeBound::Lower)
    } else {
        (*required == [Tle, Ole]).then(|| TimeBound::Upper(problem.timeout_margin()))
    }
}

/// `claim`, with the keys of `stated` in place of its own.
fn restated(mut claim: Claim, stated: &Value, problem: &ProblemYaml) -> Result<Claim> {
    for (key, own) in [
        ("permitted", &mut claim.permitted),
        ("required", &mut claim.required),
    ] {
        if let Some(names) = stated[key].as_array() {
            let names = names.iter().map(|name| name.as_str().unwrap_or_default());
            *own = verdicts(&names.collect::<Vec<_>>())?;
        }
    }
    let score = &stated["score"];
    claim.score = score
        .as_f64()
        .map(|exact| (exact, exact))
        .or(score[0].as_f64().zip(score[1].as_f64()));
    claim.message = match &stated["message"] {
        Value::Null => None,
        Value::String(text) if text.is_empty() => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    };
    claim.bound = match &stated[USE_FOR_LIMIT] {
        Value::Null | Value::Bool(true) => usual_bound(&claim, problem),
        Value::Bool(false) => None,
        word if word == "lower" => {
            if claim.permitted.is_empty() {
                claim.permitted = verdicts(&["AC", "WA", "RTE"])?;
            }
            Some(TimeBound::Lower)
        }
        word if word == "upper" => {
            if claim.required.is_empty() {
                claim.required = verdicts(&["TLE"])?;
            }
            Some(TimeBound::Upper(problem.timeout_margin()))
        }
        other => bail!(
            "`{USE_FOR_LIMIT}` is {}; write true, false, lower or upper",
            show(other.to_string())
        ),
    };
    Ok(claim)
}

/// The claims about the submission called `name`, and the file that it starts in.
pub fn claims<'a>(
    name: &str,
    problem: &ProblemYaml,
    stated: &'a BTreeMap<String, Value>,
) -> Result<(Vec<Claim>, Option<&'a str>)> {
    let kind = name.split('/').next().unwrap_or_default();
    let mut by_folder = usual(kind, problem)?;
    if let Some(keys) = stated.get(kind) {
        by_folder = restated(by_folder, keys, problem)?;
    }
    let mut claims = vec![by_folder];
    let mut entry = None;
    for (glob, keys) in stated {
        let matcher = globset::GlobBuilder::new(glob)
            .literal_separator(true)
            .build()?
            .compile_matcher();
        if !matcher.is_match(name) && !matcher.is_match(kind) {
            continue;
        }
        if glob != kind {
            let claim = restated(Claim::default(), keys, problem)?;
            // With no verdicts beside it, the key can only be about those that the folder implies.
            if keys[USE_FOR_LIMIT] == false
                && claim.permitted.is_empty()
                && claim.required.is_empty()
            {
                claims[0].bound = None;
            }
            claims.push(claim);
        }
        entry = keys["entrypoint"].as_str().or(entry);
        let for_cases = keys
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, keys)| keys.is_object() && *key != "authors");
        for (cases, own) in for_cases {
            let mut claim = restated(Claim::default(), own, problem)?;
            if keys[USE_FOR_LIMIT] == false && own[USE_FOR_LIMIT].is_null() {
                claim.bound = None;
            }
            // Only the whole score is known.
            if cases != "secret" {
                claim.score = None;
            }
            claims.push(claim.on(cases)?);
        }
    }
    claims.retain(|claim| {
        !claim.permitted.is_empty()
            || !claim.required.is_empty()
            || claim.score.is_some()
            || claim.message.is_some()
    });
    Ok((claims, entry))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn which_submissions_bound_the_time_limit() {
        let (lower, upper) = (Some(TimeBound::Lower), Some(TimeBound::Upper(1.5)));
        // The version, the submission, `submissions.yaml`, and its bound on the case secret/big.
        #[rustfmt::skip]
        let table = [
            ("legacy", "accepted/a", "{}", lower),
            ("legacy", "wrong_answer/a", "{}", None),
            ("legacy", "time_limit_exceeded/a", "{}", None),
            ("2025-09", "accepted/a", "{}", lower),
            ("2025-09", "wrong_answer/a", "{}", lower),
            ("2025-09", "run_time_error/a", "{}", lower),
            ("2025-09", "time_limit_exceeded/a", "{}", upper),
            ("2025-09", "brute_force/a", "{}", None),
            ("2025-09", "rejected/a", "{}", None),
            ("2025-09", "wrong_answer/a", "wrong_answer: {permitted: [AC, WA, TLE]}", None),
            ("2025-09", "wrong_answer/a", "wrong_answer: {use_for_time_limit: false}", None),
            ("2025-09", "accepted/a", "accepted/a: {use_for_time_limit: false}", None),
            ("2025-09", "accepted/a", "accepted/b: {use_for_time_limit: false}", lower),
            ("2025-09", "accepted/a", "accepted/a: {permitted: [AC], use_for_time_limit: false}", lower),
            ("2025-09", "rejected/a", "rejected/a: {use_for_time_limit: lower}", lower),
            ("2025-09", "rejected/a", "rejected/a: {use_for_time_limit: upper}", upper),
            ("2025-09", "rejected/a", "rejected/a: {secret/big: {permitted: [AC]}}", lower),
            ("2025-09", "rejected/a", "rejected/a: {sample: {permitted: [AC]}}", None),
        ];
        for (version, name, stated, wanted) in table {
            let problem = format!("problem_format_version: {version}");
            let problem = serde_saphyr::from_str(&problem).unwrap();
            let keys = serde_saphyr::from_str(stated).unwrap();
            let (claims, _) = claims(name, &problem, &keys).unwrap();
            let meant = claims.iter().filter(|it| it.is_about("data/secret/big"));
            let bound = meant.filter_map(|claim| claim.bound).next();
            assert_eq!(bound, wanted, "{version} {name} {stated}");
        }
    }
}
