//! pytest, which loads our plugin however it is started.

use super::framework::{Framework, Launch, TestOrder, calls, last_name, quoted};

pub struct Pytest;

impl Framework for Pytest {
    fn name(&self) -> &'static str {
        "pytest"
    }

    fn is_started_by(&self, command: &str, scripts: &str) -> bool {
        let names = ["pytest", "py.test", "pytest-3"];
        calls(command, &names) || calls(scripts, &names)
    }

    fn tools(&self) -> &'static [&'static str] {
        &["python3"]
    }

    fn has_test_name(&self, path: &str) -> bool {
        last_name(path).strip_suffix(".py").is_some_and(|stem| {
            let last_word = stem.rsplit('_').next().unwrap_or_default();
            stem.starts_with("test_") || ["test", "tests"].contains(&last_word)
        })
    }

    fn test_signs(&self) -> &'static [&'static str] {
        &["def test", "assert", "unittest", "pytest"]
    }

    fn launch(&self, order: &TestOrder) -> Launch {
        let tests = quoted(order.project.tests.iter().map(|file| &*file.name));
        let by_name = format!("python3 -m pytest -q --rootdir . {tests}");
        let command = order.project.command.as_ref().unwrap_or(&by_name);
        let options = "-p harness_pytest -p no:cacheprovider --continue-on-collection-errors";
        let plugin = include_str!("python/harness_pytest.py");
        let options = format!("export PYTEST_ADDOPTS=\"{options} $PYTEST_ADDOPTS\"");
        with_plugin(
            order,
            "harness_pytest",
            plugin,
            &format!("{options}\n{command}"),
        )
    }
}

/// Runs `script` where Python can import our module `name`.
pub(super) fn with_plugin(order: &TestOrder, name: &str, code: &str, script: &str) -> Launch {
    let shared = include_str!("python/harness_events.py");
    let path = "export PYTHONPATH=\"$HARNESS_FILES${PYTHONPATH:+:$PYTHONPATH}\"";
    Launch {
        files: vec![
            order.wanted.as_file(),
            (".harness/harness_events.py".into(), shared.into()),
            (format!(".harness/{name}.py"), code.into()),
        ],
        compile: None,
        script: format!("{path}\n{script}"),
        start_up: 10,
    }
}
