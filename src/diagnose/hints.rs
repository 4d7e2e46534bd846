//! Likely causes of a failure that lie in how the solver was run or in the case, not in the solver's logic.

use std::io;
use std::sync::LazyLock;

use regex::Regex;

use crate::build::Build;
use crate::compare;
use crate::config::Settings;
use crate::engines::{Engine, MAX_INPUT};
use crate::judge::{FailedRun, HintSource, Solver, is_short_input};
use crate::model::Hint;
use crate::process::{Cause, End, Execution, Stop};
use crate::suite::{Case, CaseData, Suite};
use crate::text::{Blob, Excerpt, brief, decode, show_path, tokens, units};

const DENIALS: &[&str] = &[
    "Permission denied",
    "not permitted",
    "EACCES",
    "EPERM",
    "PermissionError",
    "AccessDenied",
    "permission denied",
];
const CAUSES: &[&str] = &[
    "SUMMARY: ",
    "Exception in thread",
    "Error: ",
    "panicked at",
    "panic: ",
    "fatal error: ",
];
const ABSENCES: &[&str] = &[
    "No such file",
    "FileNotFound",
    "NoSuchFile",
    "ENOENT",
    "no such file",
];

/// The hints that every command gives.
pub struct UsualHints;

impl HintSource for UsualHints {
    fn for_run(&self, run: FailedRun) -> Vec<Hint> {
        of_run(run)
    }

    fn for_case(
        &self,
        suite: &Suite,
        case: &Case,
        data: &CaseData,
        solver: &Solver,
    ) -> io::Result<Vec<Hint>> {
        let mut hints = Vec::new();
        let input = data.input();
        if let Some(path) = &case.about.generated
            && !is_short_input(&input)?
        {
            hints.push(Hint::for_grader(format!(
                "the generated input is in {}",
                show_path(path)
            )));
        }
        if !data.is_pair(&suite.settings) {
            return Ok(hints);
        }
        if input.is_binary()? || data.answer().map_or(Ok(false), Blob::is_binary)? {
            hints.push(Hint::for_grader(
                "the case's files hold zero bytes; if they are UTF-16 text, save them as UTF-8",
            ));
        }
        if let Some(engine) = suite.settings.engine
            && !matches!(solver, Solver::Engine(_))
        {
            hints.extend(engines_view(engine, case, data)?.map(Hint::for_grader));
        }
        Ok(hints)
    }

    fn for_compile_error(&self, log: &Excerpt) -> Vec<Hint> {
        of_compiler(log)
    }
}

/// What the suite's engine makes of a case, unless it agrees with the answer file.
fn engines_view(engine: &Engine, case: &Case, data: &CaseData) -> io::Result<Option<String>> {
    let name = engine.name();
    let right = match engine.solve(&data.input().read(0..MAX_INPUT)?) {
        Ok(right) => right.to_string(),
        Err(error) => {
            let input = show_path(&case.path);
            return Ok(Some(format!("{input} breaks the rules of {name}: {error}")));
        }
    };
    Ok(match data.answer().map(compare::digest).transpose()? {
        Some(expected) if expected == right => None,
        Some(_) => Some(format!(
            "the {name} engine answers {right}, so the answer file may be wrong"
        )),
        None => Some(format!("the {name} engine answers {right}")),
    })
}

fn of_run(run: FailedRun) -> Vec<Hint> {
    let FailedRun {
        build,
        execution,
        settings,
        has_files,
        silent,
        sandboxed,
    } = run;
    let says = |any: &[&str]| execution.stderr.mentions_any(any);
    let mut hints = Vec::new();
    if let Some(line) = buried_cause(execution) {
        hints.push(Hint::for_anyone(format!("earlier on stderr: {line}")));
    }
    if !has_files {
        hints.extend(about_files(build, execution, settings, silent));
    }
    if sandboxed && says(DENIALS) {
        let advice = "; allow a path with --allow-read or --allow-write, or give --sandbox off";
        hints.push(Hint::new(
            "the sandbox probably denied it a file or the network",
            advice,
        ));
    }
    let command = &build.info.name;
    if command
        .split(' ')
        .any(|word| ["|", "<", ">", "&&", ";"].contains(&word))
        && !command.contains(" -c ")
    {
        hints.push(Hint::for_grader(
            "the command runs with no shell, so | < > and && are plain words; wrap it in sh -c '…'",
        ));
    }
    if execution.stop == Some(Stop::Memory) {
        hints.push(Hint::for_anyone(
            "the stack counts as memory, so look for endless recursion too",
        ));
    }
    let is_cpython = build
        .plan
        .sources()
        .is_some_and(|sources| sources.language.run[0] == "python3");
    let offers_pypy = settings
        .build_options
        .allowances
        .iter()
        .any(|it| it.name == "pypy3");
    if execution.stop == Some(Stop::Cpu) && offers_pypy && is_cpython {
        hints.push(Hint::for_grader(
            "if you submit it as PyPy3, which is faster, give --dialect pypy3",
        ));
    }
    if let Some(stack) = settings.rules.limits.stack
        && (execution.end.cause() == Some(Cause::BadAccess)
            || says(&["StackOverflow", "call stack size", "overflowed its stack"]))
    {
        hints.push(Hint::for_anyone(format!(
            "the stack is limited to {}, which deep recursion or a large local array can exceed",
            units::size(stack)
        )));
    }
    if silent && settings.build_options.function.is_none() && has_solution(build) {
        hints.push(Hint::new(
            "it prints nothing, and has a function named solution",
            "; give --function solution to have it called",
        ));
    }
    if matches!(execution.end, End::Exit(1..)) && has_void_main(build) {
        hints.push(Hint::for_anyone(
            "`void main` leaves the exit code to chance; write `int main`, and return 0",
        ));
    }
    if says(&["RecursionError"]) {
        hints.push(Hint::for_anyone(
            "Python stops at 1000 nested calls unless you raise its limit with sys.setrecursionlimit",
        ));
    }
    hints
}

/// For what Visual Studio takes, and a judge's compiler does not.
fn of_compiler(log: &Excerpt) -> Vec<Hint> {
    static SECURE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:error|undefined reference).*\b((?:[fs]?scanf|[fs]?printf|gets|fopen|freopen|strcpy|strcat|strtok)_s)\b")
            .expect("a valid pattern")
    });
    let log = log.lines.join("\n");
    let mut hints = Vec::new();
    if let Some(found) = SECURE.captures(&log) {
        let (name, usual) = (&found[1], found[1].trim_end_matches("_s"));
        let usual = if usual == "gets" { "fgets" } else { usual };
        hints.push(Hint::for_anyone(format!(
            "{name} is Visual Studio's own; use {usual}, which takes other arguments for a string or a file"
        )));
    }
    if log
        .lines()
        .any(|line| line.contains("operator>>") && line.contains("char*"))
    {
        hints.push(Hint::new(
            "since C++20, `cin >>` can't read into a `char*` such as `s + 1`",
            "; --dialect cpp17 allows it",
        ));
    }
    if log
        .lines()
        .any(|line| line.contains("main") && line.contains("must return"))
    {
        hints.push(Hint::for_anyone(
            "`void main` is Visual Studio's own; write `int main`",
        ));
    }
    hints
}

fn has_void_main(build: &Build) -> bool {
    let sources = build
        .plan
        .sources()
        .filter(|sources| sources.language.is_like_c());
    sources.is_some_and(|sources| {
        let code = decode(&sources.files[0].bytes).0;
        let tokens = tokens::of(&code, crate::language::of(&sources.language).comments());
        tokens
            .windows(2)
            .any(|pair| (pair[0].text, pair[1].text) == ("void", "main"))
    })
}

fn has_solution(build: &Build) -> bool {
    let files = build
        .plan
        .sources()
        .into_iter()
        .flat_map(|sources| &sources.files);
    files
        .take(1)
        .any(|file| memchr::memmem::find(&file.bytes, b" solution(").is_some())
}

/// An input that the source opens by an absolute path or through `..`, if it opens no other.
fn input_outside_folder(build: &Build) -> Option<String> {
    use crate::language::opened::{OpenedFor, opened_files};
    let sources = build.plan.sources()?;
    let files = sources.files.iter().take(8);
    let comments = crate::language::of(&sources.language).comments();
    let opened = files.flat_map(|file| opened_files(&decode(&file.bytes).0, comments));
    let mut inputs: Vec<_> = opened.filter(|it| it.purpose == OpenedFor::Input).collect();
    if inputs.iter().any(|input| input.is_in_own_folder()) {
        return None;
    }
    Some(inputs.pop()?.name)
}

/// For a case that is one input and one output.
fn about_files(
    build: &Build,
    execution: &Execution,
    settings: &Settings,
    silent: bool,
) -> Vec<Hint> {
    let (says, mut hints) = (
        |any: &[&str]| execution.stderr.mentions_any(any),
        Vec::new(),
    );
    if let Some(name) = input_outside_folder(build) {
        hints.push(Hint::for_anyone(format!(
            "it seems to open {}, which is outside the folder that it runs in; remove that line, since the case comes on stdin",
            brief(name, 80)
        )));
    } else if settings.input_file().is_none()
        && let Some(name) = named_file(build, execution, false)
    {
        let finding =
            format!("it seems to open {name}, but the case comes on stdin; remove that line");
        hints.push(Hint::new(finding, format!(", or give --input-file {name}")));
    } else if says(ABSENCES) {
        hints.push(Hint::for_anyone(
            "the solver runs in an empty temporary folder, so a relative path finds nothing",
        ));
    }
    if silent && let Some(name) = &settings.output_file {
        hints.push(Hint::for_anyone(format!(
            "the output is taken from {name}, which it left missing or empty"
        )));
    } else if silent
        && !says(DENIALS)
        && let Some(name) = named_file(build, execution, true)
    {
        let finding = format!(
            "it seems to write {name}, but the output is taken from stdout; remove that line"
        );
        hints.push(Hint::new(
            finding,
            format!(", or give --output-file {name}"),
        ));
    }
    hints
}

/// Most runtimes name the cause first, and then print more than the end of stderr that is shown.
fn buried_cause(execution: &Execution) -> Option<String> {
    let names_cause = |line: &&str| CAUSES.iter().any(|cause| line.contains(cause));
    if execution
        .stderr
        .ending()
        .lines
        .iter()
        .any(|line| names_cause(&line.as_str()))
    {
        return None;
    }
    let head = execution.stderr.head.read(0..8 << 10).ok()?;
    let text = [head, execution.stderr.tail.clone()].join(&b'\n');
    String::from_utf8_lossy(&text)
        .lines()
        .find(names_cause)
        .map(|line| brief(line.trim(), 200))
}

/// The `input.txt` or `output.txt` that the program's errors or its code name.
fn named_file(build: &Build, execution: &Execution, output: bool) -> Option<String> {
    static NAME: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        ["in", "out"].map(|word| {
            Regex::new(&format!(
                r#"["'`/\x00 ]((?:[a-z_]*{word}put[0-9a-z_]*|{word})\.txt|[0-9a-z_]+\.{word})["'`\x00 :]"#
            ))
            .expect("a valid pattern")
        })
    });
    let find = |text: &str| Some(NAME[usize::from(output)].captures(text)?[1].to_string());
    let in_code = |path: &std::path::Path| {
        let code = Blob::open(path)
            .and_then(|file| file.read(0..256 << 10))
            .ok()?;
        let code = String::from_utf8_lossy(&code);
        // Such a line is often commented out, or switched off for judges.
        let switched = code.contains("ONLINE_JUDGE");
        let live = code.lines().filter(|line| {
            !switched && !line.trim_start().starts_with(['#', '/', '*']) || line.contains('\0')
        });
        live.filter(|line| {
            line.contains(".txt") || line.contains(".in\"") || line.contains(".out\"")
        })
        .find_map(find)
    };
    find(&String::from_utf8_lossy(&execution.stderr.tail))
        .or_else(|| build.plan.own_files().take(8).find_map(in_code))
}
