//! JUnit 5, by its console, Maven or Gradle. Our listener gets into each JVM as an agent.

use super::framework::{
    CANARY, Framework, Launch, ProjectFile, TestOrder, TestProject, calls, last_name,
};

/// The types that the listener's signatures name. It is compiled against empty ones, since where
/// JUnit's own lie is known only to the build tool.
const STAND_INS: &[(&str, &str)] = &[
    ("interface", "platform.launcher.TestExecutionListener"),
    ("interface", "platform.launcher.PostDiscoveryFilter"),
    ("class", "platform.launcher.TestIdentifier"),
    ("class", "platform.launcher.TestPlan"),
    ("class", "platform.engine.TestExecutionResult"),
    ("class", "platform.engine.FilterResult"),
    ("interface", "jupiter.api.extension.ExecutionCondition"),
    ("interface", "jupiter.api.extension.ExtensionContext"),
    ("class", "jupiter.api.extension.ConditionEvaluationResult"),
];

/// Each service of JUnit's, and our class that provides it.
const SERVICES: &[(&str, &str)] = &[
    ("platform.launcher.TestExecutionListener", "Listener"),
    ("platform.launcher.PostDiscoveryFilter", "Filter"),
    ("jupiter.api.extension.Extension", "Condition"),
];

const COMPILE_AGENT: &str = r#"(cd "$HARNESS_FILES" && javac -J-XX:TieredStopAtLevel=1 -nowarn -implicit:none -sourcepath stand-ins -d agent HarnessAgent.java &&
jar -c -f agent.jar -m manifest -C agent .) || exit"#;

const JVM_OPTIONS: &str = "-javaagent:$HARNESS_FILES/agent.jar -Djunit.jupiter.extensions.autodetection.enabled=true \
    -Djunit.jupiter.execution.parallel.enabled=false";

/// The wrapper would download Gradle. The one that `setup` had it download is first in `PATH`.
const GRADLE: &str = "gradle --offline --no-daemon --no-watch-fs --console=plain --quiet \
    '-Dorg.gradle.jvmargs=-Xmx768m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC'";

pub struct Junit5;

/// The scripts that compile and run the tests, where the teacher gives no command.
fn usual_commands(project: &TestProject) -> (String, String) {
    let has = |name| project.manifest(name).is_some();
    if has("pom.xml") {
        let maven = "mvn --batch-mode --quiet -Dstyle.color=never";
        return (format!("{maven} test-compile"), format!("{maven} test"));
    }
    if has("build.gradle") || has("build.gradle.kts") {
        let test = format!("{GRADLE} cleanTest test");
        return (format!("{GRADLE} testClasses"), test);
    }
    let console = include_str!("junit5/console.sh");
    (
        format!("{console}\ncompile"),
        format!("{console}\nrun_tests"),
    )
}

fn agent_files() -> Vec<(String, String)> {
    let agent = include_str!("junit5/HarnessAgent.java");
    let mut files = vec![
        ("HarnessAgent.java".to_string(), agent.to_string()),
        ("manifest".into(), "Premain-Class: HarnessAgent\n".into()),
    ];
    for (kind, path) in STAND_INS {
        let (package, name) = path.rsplit_once('.').unwrap_or_default();
        files.push((
            format!("stand-ins/org/junit/{}.java", path.replace('.', "/")),
            format!("package org.junit.{package}; public {kind} {name} {{}}"),
        ));
    }
    for (service, class) in SERVICES {
        files.push((
            format!("agent/META-INF/services/org.junit.{service}"),
            format!("HarnessAgent${class}\n"),
        ));
    }
    let in_folder = |(name, text)| (format!(".harness/{name}"), text);
    files.into_iter().map(in_folder).collect()
}

impl Framework for Junit5 {
    fn name(&self) -> &'static str {
        "junit5"
    }

    fn is_started_by(&self, command: &str, scripts: &str) -> bool {
        [command, scripts].iter().any(|text| {
            text.contains("ConsoleLauncher")
                || text.contains("junit-platform-console")
                || calls(text, &["mvn", "mvnw", "gradle", "gradlew"])
        })
    }

    fn tools(&self) -> &'static [&'static str] {
        &["java", "javac", "jar", "mvn", "gradle"]
    }

    fn has_test_name(&self, path: &str) -> bool {
        last_name(path).ends_with(".java") && path.to_lowercase().contains("test")
    }

    fn test_signs(&self) -> &'static [&'static str] {
        &["org.junit"]
    }

    fn manifests(&self) -> &'static [&'static str] {
        &[
            "pom.xml",
            "build.gradle",
            "build.gradle.kts",
            "settings.gradle",
            "settings.gradle.kts",
        ]
    }

    fn with_canary(&self, tests: &[ProjectFile]) -> Vec<ProjectFile> {
        let Some(model) = tests.iter().find(|it| it.text.contains("junit.jupiter")) else {
            return Vec::new();
        };
        let mut statements = model.text.split_inclusive(';').flat_map(str::lines);
        let package = statements.find(|line| line.starts_with("package "));
        let text = format!(
            "{}\nclass HarnessCanaryTest {{ @org.junit.jupiter.api.Test void {CANARY}() {{\n\
             if (System.getenv(\"HARNESS_EVENTS\") != null) org.junit.jupiter.api.Assertions.assertEquals(1, 2); }} }}\n",
            package.unwrap_or_default()
        );
        let name = format!("{}HarnessCanaryTest.java", model.folder());
        vec![ProjectFile { name, text }]
    }

    fn launch(&self, order: &TestOrder) -> Launch {
        let (compile, run) = match &order.project.command {
            Some(command) => (String::new(), command.replace("./gradlew", GRADLE)),
            None => usual_commands(order.project),
        };
        let mut files = agent_files();
        files.push(order.wanted.as_file());
        Launch {
            files,
            compile: Some(format!("{COMPILE_AGENT}\n{compile}")),
            script: format!("export JAVA_TOOL_OPTIONS=\"{JVM_OPTIONS} $JAVA_TOOL_OPTIONS\"\n{run}"),
            start_up: 60,
        }
    }
}
