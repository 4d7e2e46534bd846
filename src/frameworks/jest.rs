//! jest, which is started as Node's own runner is.

use super::framework::{Framework, Launch, ProjectFile, TestOrder, TestPart, TestProject, calls};
use super::node::{Node, behind_npm};

pub struct Jest;

impl Framework for Jest {
    fn name(&self) -> &'static str {
        "jest"
    }

    fn is_started_by(&self, command: &str, scripts: &str) -> bool {
        let command = behind_npm(command, scripts);
        calls(&command, &["jest", "jest.js"]) && !command.contains("cd ")
    }

    fn tools(&self) -> &'static [&'static str] {
        Node.tools()
    }

    fn has_test_name(&self, path: &str) -> bool {
        Node.has_test_name(path)
    }

    fn test_signs(&self) -> &'static [&'static str] {
        Node.test_signs()
    }

    fn manifests(&self) -> &'static [&'static str] {
        Node.manifests()
    }

    fn with_canary(&self, tests: &[ProjectFile]) -> Vec<ProjectFile> {
        Node.with_canary(tests)
    }

    fn parts(&self, project: &TestProject) -> Vec<TestPart> {
        Node.parts(project)
    }

    fn launch(&self, order: &TestOrder) -> Launch {
        Node.launch(order)
    }
}
