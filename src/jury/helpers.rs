//! Runs a jury's generators, validators and reference. Each failure names its program.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

use super::printed::{answer_of, run_tool};
use crate::build::{Build, Runnable};
use crate::compare::JudgeProgram;
use crate::config::{Rules, Spec};
use crate::judge::{Built, Judge, Judges, Planned, Plans, PreparedSuite, Solver, Trial, Worker};
use crate::model::Verdict;
use crate::process::{End, Execution, Stop};
use crate::suite::{CaseData, Generation, INPUT_FILE, Suite, ValidatorArgs};
use crate::text::{Blob, brief, clean, show};

/// A suite's generators, validators and reference, built and ready to run.
pub struct Helpers<'a> {
    judge: &'a Judge,
    suite: &'a Suite,
    reference: Option<Built>,
    /// The validators and the generators.
    others: HashMap<Spec, Built>,
}

/// The plans of a suite's reference and validators, and of some generators.
pub(super) struct HelperPlans {
    pub reference: Option<Planned>,
    pub others: HashMap<Spec, Planned>,
}

pub(super) fn plan_helpers<'s>(
    judge: &Judge,
    suite: &'s Suite,
    with_reference: bool,
    generators: impl Iterator<Item = &'s Spec>,
) -> HelperPlans {
    let mut planning = Plans::new(&judge.builder.planner);
    let reference = planning.of_solver(
        suite.jury.reference.as_ref().filter(|_| with_reference),
        suite,
    );
    let specs = generators.chain(&suite.jury.validators);
    let others = specs.filter_map(|spec| Some((spec.clone(), planning.of(Some(spec), suite)?)));
    HelperPlans {
        reference,
        others: others.collect(),
    }
}

/// The suite's checker and interactor are built alongside, to be ready in the cache.
pub(super) fn build_helpers<'a>(
    judge: &'a Judge,
    suite: &'a Suite,
    plans: HelperPlans,
) -> Helpers<'a> {
    let (specs, others): (Vec<_>, Vec<_>) = plans
        .others
        .into_iter()
        .map(|(spec, plan)| (spec, Some(plan)))
        .unzip();
    let judges = judge.plans.get(&suite.name).cloned().unwrap_or_default();
    let mut built = judge
        .build_all(&[&[plans.reference][..], &others, &judges].concat(), || {})
        .into_iter();
    Helpers {
        judge,
        suite,
        reference: built.next().flatten(),
        others: specs.into_iter().zip(built.flatten()).collect(),
    }
}

fn usable<'b>(role: &str, built: &'b Built) -> Result<(&'b Arc<Build>, &'b Runnable)> {
    let build = built
        .as_ref()
        .map_err(|reason| anyhow!("the {role} can't be used: {reason}"))?;
    match &build.outcome {
        Ok(runnable) => Ok((build, runnable)),
        Err(error) => bail!(
            "the {role} {} does not compile: {}",
            build.info.name,
            error.message
        ),
    }
}

/// How a program ended badly, with its last words.
fn how(execution: &Execution) -> String {
    let end = match execution.stop {
        Some(Stop::Cpu | Stop::Wall) => {
            "it took too long; if it needs more time, raise `checker-time-limit`".into()
        }
        Some(Stop::Memory) => {
            "it used too much memory; if it needs more, raise `checker-memory-limit`".into()
        }
        Some(_) => "it wrote too much or started too many processes".into(),
        None => execution.end.to_string(),
    };
    let said = execution
        .stderr
        .ending()
        .lines
        .into_iter()
        .rfind(|line| !line.trim().is_empty());
    said.map_or_else(
        || end.clone(),
        |line| format!("{end}: {}", brief(line.trim(), 200)),
    )
}

impl<'a> Helpers<'a> {
    /// The reference, the validators and `generators`, built in parallel.
    pub fn build(judge: &'a Judge, suite: &'a Suite, generators: &'a [Generation]) -> Self {
        let generators = generators.iter().map(|generation| &generation.program);
        build_helpers(judge, suite, plan_helpers(judge, suite, true, generators))
    }

    pub fn validators(judge: &'a Judge, suite: &'a Suite) -> Self {
        let plans = plan_helpers(judge, suite, false, std::iter::empty());
        build_helpers(judge, suite, plans)
    }

    /// Fails if any of them can't be run.
    pub fn check(&self) -> Result<()> {
        for (spec, built) in &self.others {
            usable(
                if self.suite.jury.validators.contains(spec) {
                    "validator"
                } else {
                    "generator"
                },
                built,
            )?;
        }
        self.reference
            .iter()
            .try_for_each(|built| usable("reference", built).map(drop))
    }

    fn program(&self, role: &str, spec: &Spec) -> Result<&Runnable> {
        Ok(usable(role, self.others.get(spec).context("the suite is skipped")?)?.1)
    }

    pub fn input(&self, worker: &mut Worker, generation: &Generation) -> Result<Blob> {
        let generator = self.program("generator", &generation.program)?;
        let (execution, stdout) = run_tool(
            worker,
            generator,
            &generation.args,
            Blob::default(),
            Vec::new(),
            &self.suite.settings,
        )?;
        if !execution.succeeded() {
            bail!(
                "the generator failed: `{}`: {}",
                generation.command(),
                how(&execution)
            );
        }
        let input = match &generation.file {
            Some(name) if worker.helper.left_path(name.as_ref()).is_none() => bail!(
                "the generator `{}` left no file {}",
                generation.command(),
                show(name)
            ),
            Some(name) => worker.helper.left_file(name)?.read(0..u64::MAX)?.into(),
            None => stdout,
        };
        Ok(if self.suite.settings.raw {
            input
        } else {
            clean(input)?.0.terminated()?
        })
    }

    /// Why the case's input is not valid, if it is not.
    pub fn objection(
        &self,
        worker: &mut Worker,
        data: &CaseData,
        args: &ValidatorArgs,
    ) -> Result<Option<String>> {
        let jury = &self.suite.jury;
        for spec in &jury.validators {
            let is_named = |name: &String| {
                spec.text.split(['/', '.']).any(|part| part == name)
                    || spec.text.ends_with(&format!("/{name}"))
            };
            let own = args
                .iter()
                .find(|(name, _)| !name.is_empty() && is_named(name))
                .map(|(_, own)| own);
            let own = own.or(args.get("")).map_or(&[][..], Vec::as_slice);
            let files = data
                .invocation
                .files
                .iter()
                .map(|(name, bytes)| (name.into(), bytes.clone()));
            let files = [(INPUT_FILE.into(), data.input())]
                .into_iter()
                .chain(files)
                .collect();
            let (execution, _) = run_tool(
                worker,
                self.program("validator", spec)?,
                own,
                data.input(),
                files,
                &self.suite.settings,
            )?;
            // A shell or a version manager exits so when it can't start the program.
            if matches!(execution.end, End::Exit(126 | 127)) {
                let (name, how) = (show(&spec.text), how(&execution));
                bail!("the validator {name} could not be run: {how}; install what it needs");
            }
            let is_valid = |code| {
                jury.valid_code
                    .map_or([0, 42].contains(&code), |valid| valid == code)
            };
            if execution.stop.is_some()
                || !matches!(execution.end, End::Exit(code) if is_valid(code))
            {
                return Ok(Some(format!(
                    "the validator {} rejects it: {}",
                    show(&spec.text),
                    how(&execution)
                )));
            }
        }
        Ok(None)
    }

    pub fn has_reference(&self) -> bool {
        self.reference.is_some()
    }

    /// With an `interactor`, the answer is what that writes for the checker.
    pub fn answer(
        &self,
        worker: &mut Worker,
        data: &CaseData,
        rules: &Rules,
        interactor: Option<&JudgeProgram>,
    ) -> Result<Blob> {
        let built = self.reference.as_ref().context("the case has no expected output, and there is no reference solution to make one; name one with `against`")?;
        let build = usable("reference", built)?.0;
        let solver = Solver::Program(build.clone());
        // A reference is often a brute force, so it has the checker's limits.
        let limits = crate::model::Limits {
            output: Some(1 << 30),
            ..self.suite.settings.checker_limits
        };
        let lenient = Rules {
            limits,
            ..rules.clone()
        };
        let result = match interactor {
            None => match answer_of(
                self.judge,
                worker,
                &solver,
                self.suite,
                &lenient,
                data.clone(),
            ) {
                Ok(answer) => match &self.suite.settings.output_file {
                    // Every solver that writes nothing would pass.
                    Some(name) if worker.solver.left_path(name.as_ref()).is_none() => bail!(
                        "the reference failed: {} left no file {}",
                        build.info.name,
                        show(name)
                    ),
                    _ => return Ok(answer),
                },
                Err(result) => *result,
            },
            Some(interactor) => {
                let judges = Ok(Judges {
                    checker: None,
                    interactor: Some(interactor.clone()),
                });
                let prepared = PreparedSuite {
                    suite: self.suite,
                    builds: Vec::new(),
                    judges,
                };
                self.judge
                    .attempt(worker, &solver, Trial::new(&prepared, &lenient, data))
                    .result
            }
        };
        if result.verdict != Verdict::Ac {
            bail!(
                "the reference failed: {}: {} {}",
                build.info.name,
                result.verdict,
                result.message
            );
        }
        Ok(JudgeProgram::log(&worker.helper)?.read(0..u64::MAX)?.into())
    }
}
