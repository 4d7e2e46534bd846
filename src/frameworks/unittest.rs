//! Python's unittest, which a module of ours starts.

use super::framework::{Framework, Launch, TestOrder, quoted};
use super::pytest::{Pytest, with_plugin};

const MODULE: &str = " -m unittest";

pub struct Unittest;

impl Framework for Unittest {
    fn name(&self) -> &'static str {
        "unittest"
    }

    fn is_started_by(&self, command: &str, _scripts: &str) -> bool {
        format!("{command} ").contains(&format!("{MODULE} "))
    }

    fn tools(&self) -> &'static [&'static str] {
        Pytest.tools()
    }

    fn has_test_name(&self, path: &str) -> bool {
        Pytest.has_test_name(path)
    }

    fn test_signs(&self) -> &'static [&'static str] {
        Pytest.test_signs()
    }

    fn launch(&self, order: &TestOrder) -> Launch {
        let script = match &order.project.command {
            Some(command) => command.replace(MODULE, " -m harness_unittest"),
            None => {
                let tests = quoted(order.project.tests.iter().map(|file| &*file.name));
                format!("python3 -m harness_unittest --files {tests}")
            }
        };
        let module = include_str!("python/harness_unittest.py");
        with_plugin(order, "harness_unittest", module, &script)
    }
}
