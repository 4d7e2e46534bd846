//! The settings that can change a verdict.

use super::Fingerprint;
use crate::config::{
    Allowed, Assignment, Equality, IcpcFlags, InputSource, Language, Matching, Protocol, Rules,
    Settings,
};
use crate::model::Limits;

/// It is the same on any machine.
pub fn of_settings(settings: &Settings) -> Fingerprint {
    let Settings {
        checker,
        interactor,
        protocol,
        checker_points,
        checker_limits,
        input,
        output_file,
        disk_limit,
        time_scale,
        raw,
        // Each build has the files and values behind these.
        allowed: Allowed { read, write, env },
        // These choose the programs and the cases, which have fingerprints of their own.
        solver: _,
        reference: _,
        patterns: _,
        submission: _,
        skip: _,
        rules: _,
        groups: _,
        // A build has its language as that was used, and no refusal is stored.
        build_options: _,
        admission: _,
        // A build has the provided files, and each unit test its command.
        assignment:
            Assignment {
                build,
                run,
                provide: _,
                included: _,
                build_time_limit: _,
                setup: _,
                unit_tests: _,
                test_list: _,
            },
        // These only explain a verdict.
        engine: _,
        wrong: _,
    } = settings;
    let protocol = match protocol {
        Protocol::Testlib => "testlib",
        Protocol::Icpc => "icpc",
        Protocol::Cms => "cms",
        Protocol::Oj => "oj",
        Protocol::Cph => "cph",
    };
    let mut fields = Fingerprint::of("settings");
    if checker.is_some() || interactor.is_some() {
        fields
            .add("checker", checker.is_some())
            .add("interactor", interactor.is_some())
            .add("protocol", protocol)
            .add("checker-points", checker_points)
            .add("checker-limits", of_limits(checker_limits));
    }
    fields
        .add("build", build)
        .add("run", run)
        .add("input-file", settings.input_file())
        .add("input-by-name", *input == Some(InputSource::Auto))
        .add("output-file", output_file)
        .add("disk-limit", disk_limit)
        .add("time-scale", time_scale)
        .add("raw", raw)
        .add("allow-read", read.len())
        .add("allow-write", write.len())
        .add("allow-env", env)
        .finish()
}

pub fn of_rules(
    Rules {
        limits,
        by_the_clock,
        matching,
        ignore_case,
        checker_args,
        group_args,
        trim_for_checker,
        passes,
        full_score,
        doubt,
        // It only refuses a case, and no refusal is stored.
        is_call: _,
    }: &Rules,
) -> Fingerprint {
    let mut fields = Fingerprint::of("rules");
    match matching {
        Matching::Whole(equality) => fields.add("whole", of_equality(equality)),
        Matching::Trimmed => fields.add("compare", "trimmed"),
        Matching::TrimmedLines => fields.add("compare", "trimmed lines"),
        Matching::Contains => fields.add("compare", "contains"),
        Matching::Substring => fields.add("compare", "substring"),
        Matching::Regex => fields.add("regex", [true]),
        Matching::JavaScriptRegex => fields.add("compare", "JavaScript regex"),
        Matching::Numbers(tolerance) => fields.add("numbers", tolerance),
        Matching::Json(tolerance) => fields.add("json", [tolerance]),
        Matching::AnyOrder(tolerance) => fields.add("any-order", [tolerance]),
        Matching::Marks => fields.add("compare", "marks"),
    };
    fields
        .add("limits", of_limits(limits))
        .add("by-the-clock", by_the_clock)
        .add("ignore-case", ignore_case)
        .add("checker-args", checker_args)
        .add("group-args", group_args)
        .add("trim-for-checker", trim_for_checker)
        .add("passes", passes)
        .add("full-score", full_score)
        .add("doubt", doubt.is_some())
        .finish()
}

fn of_equality(equality: &Equality) -> Fingerprint {
    let mut fields = Fingerprint::of("comparison");
    match equality {
        Equality::Exact => fields.add("compare", "exact"),
        Equality::Lines => fields.add("compare", "lines"),
        Equality::Tokens => fields.add("compare", "tokens"),
        Equality::LineTokens => fields.add("compare", "line tokens"),
        Equality::Unwrapped => fields.add("compare", "unwrapped"),
        Equality::Tolerance(tolerance) => fields.add("tolerance", tolerance),
        Equality::Icpc(IcpcFlags {
            case_sensitive,
            space_change_sensitive,
            absolute,
            relative,
        }) => fields.add(
            "icpc",
            (case_sensitive, space_change_sensitive, absolute, relative),
        ),
    };
    fields.finish()
}

fn of_limits(
    Limits {
        time,
        memory,
        output,
        stack,
    }: &Limits,
) -> Fingerprint {
    Fingerprint::of("limits")
        .add("time", time.as_micros())
        .add("memory", memory)
        .add("output", output)
        .add("stack", stack)
        .finish()
}

pub fn of_language(language: &Language) -> Fingerprint {
    let Language {
        compile,
        run,
        env,
        time_multiplier,
        extra_time,
        memory_multiplier,
        extra_memory,
        out_of_memory,
        // A dialect is in the commands, and the compiler's version decides on an older one.
        dialects: _,
        older: _,
        // It is the same program either way, and a dynamic one stands in whenever that link fails.
        prefers_static: _,
        // These find the sources and the tools, and a build has what they found.
        name: _,
        extensions: _,
        include_pattern: _,
        include_files: _,
        headers: _,
        entry: _,
        version: _,
        tools: _,
        locate: _,
        // A build that runs out of time is never stored.
        compile_time_limit: _,
        sample: _,
        install: _,
    } = language;
    Fingerprint::of("language")
        .add("compile", compile)
        .add("run", run)
        .add("env", env)
        .add("time-multiplier", time_multiplier)
        .add("extra-time", extra_time.as_micros())
        .add(
            "memory-multiplier",
            Some(memory_multiplier).filter(|factor| **factor != 1.0),
        )
        .add("extra-memory", extra_memory)
        .add("out-of-memory", out_of_memory)
        .finish()
}
