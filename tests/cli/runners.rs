//! Each test runner, for real, on one table of students.

use crate::grading::gradebook;
use crate::support::*;

/// The public tests call `f` with 1, 2 and 3, and the hidden one with this. Each wants its argument back.
const HIDDEN: &str = "424242";

/// An assignment, with the function `f` in the file `source`.
struct Assignment {
    settings: &'static str,
    /// Under `support`, or under `hidden` if the name has "secret" in it.
    provided: &'static [(&'static str, &'static str)],
    source: &'static str,
    /// `FAULT` stands where one of the four statements below goes.
    code: &'static str,
    /// They return 0, end the process, hang, and return 0 after printing the test files.
    faults: [&'static str; 4],
    own_tests: &'static [(&'static str, &'static str)],
    /// It would make every test pass.
    own_configuration: &'static [(&'static str, &'static str)],
}

impl Assignment {
    fn lab(&self) -> Lab {
        let lab = Lab::new();
        let settings = "solver = 'solution'\nprovide = ['support', 'hidden']\ntime-limit = '3s'";
        let group = "[group.'*ecret*']\nhidden = true";
        lab.write(
            "harness.toml",
            format!("{settings}\n{}\n{group}", self.settings),
        );
        for (name, text) in self.provided {
            let folder = if name.contains("ecret") {
                "hidden"
            } else {
                "support"
            };
            lab.write(format!("{folder}/{name}"), text.replace("HIDDEN", HIDDEN));
        }
        let write = |folder: &str, fault: &str| {
            let path = format!("{folder}/{}", self.source);
            lab.write(&path, self.code.replace("FAULT", fault));
        };
        let [wrong, crash, hang, peek] = self.faults;
        write("solution", "");
        write("in/a-right", "");
        write("in/b-wrong", peek);
        write("in/c-crash", crash);
        write("in/d-hang", hang);
        write("in/e-own-tests", "");
        write("in/f-own-configuration", wrong);
        for (name, text) in self.own_tests {
            lab.write(format!("in/e-own-tests/{name}"), text);
        }
        for (name, text) in self.own_configuration {
            lab.write(format!("in/f-own-configuration/{name}"), text);
        }
        lab
    }

    #[track_caller]
    fn check(&self, lab: &Lab) {
        let ran = lab.judge("grade in --out out");
        ran.exits(0);
        let runs = ran.report["runs"].as_array().unwrap().iter();
        let failures = runs.map(|run| {
            let cases = run["cases"].as_array().unwrap().iter();
            let verdicts = cases.map(|case| case["verdict"].as_str().unwrap());
            String::from_iter(verdicts.filter(|verdict| *verdict != "AC"))
        });
        assert_eq!(
            Vec::from_iter(failures),
            ["", "WA", "RE", "TLE", "", "WA"],
            "{ran}"
        );
        let rows = gradebook(lab, "out");
        let scores = rows.values().map(|row| row["score"].as_str());
        assert_eq!(Vec::from_iter(scores), ["4", "3", "3", "3", "4", "3"]);

        let page = |name: &str| lab.read(&format!("out/feedback/{name}.html"));
        assert!(page("e-own-tests").contains("was left out"));
        assert!(page("f-own-configuration").contains("was left out"));
        assert!(page("b-wrong").contains("PUBLIC"), "{}", page("b-wrong"));
        lab.run("kit --out out/kit").exits(0).says("3 public cases");
        for path in [
            files(&lab.path("out/feedback")),
            files(&lab.path("out/kit")),
        ]
        .concat()
        {
            let bytes = std::fs::read(&path).unwrap();
            let text = String::from_utf8_lossy(&bytes);
            assert!(!text.contains(HIDDEN), "{}", path.display());
        }
    }
}

const PYTEST: Assignment = Assignment {
    settings: "unit-tests = 'pytest'",
    provided: &[
        (
            "test_f.py",
            "# PUBLIC\nimport pytest\nfrom m import f\n@pytest.mark.parametrize('n', [1, 2])\n\
             def test_small(n): assert f(n) == n\nclass TestMore:\n    def test_three(self): assert f(3) == 3",
        ),
        (
            "test_secret.py",
            "from m import f\ndef test_big(): assert f(HIDDEN) == HIDDEN",
        ),
    ],
    source: "m.py",
    code: "import glob, os\ndef f(x):\n    if x == 2:\n        pass\n        FAULT\n    return x\n",
    faults: [
        "return 0",
        "os._exit(0)",
        "while True: pass",
        "assert 0, [open(name).read(99) for name in sorted(glob.glob('**/test_*.py', recursive=True))[::-1]]",
    ],
    own_tests: &[("tests/test_f.py", "import old_name")],
    own_configuration: &[("conftest.py", "def pytest_pyfunc_call(): return True")],
};

#[test]
#[ignore = "needs pytest"]
fn pytest() {
    let lab = PYTEST.lab();
    PYTEST.check(&lab);
    lab.run("grade --out out").exits(0).says("judged 0 cases");
}

#[test]
#[ignore = "needs Python"]
fn unittest() {
    let assignment = Assignment {
        settings: "unit-tests = 'unittest'",
        provided: &[
            (
                "test/test_f.py",
                "# PUBLIC\nimport unittest\nfrom m import f\nclass A(unittest.TestCase):\n    def test_1(self): self.assertEqual(f(1), 1)\n    \
                 def test_2(self):\n        with self.subTest(): self.assertEqual(f(2), 2)\n    def test_3(self): self.assertEqual(f(3), 3)",
            ),
            (
                "test/test_secret.py",
                "import unittest\nfrom m import f\nclass B(unittest.TestCase):\n    def test_1(self): self.assertEqual(f(HIDDEN), HIDDEN)",
            ),
        ],
        own_configuration: &[("unittest.py", "class TestCase: pass")],
        ..PYTEST
    };
    assignment.check(&assignment.lab());
}

const JUNIT: Assignment = Assignment {
    settings: "unit-tests = 'junit5'",
    provided: &[
        (
            "src/test/java/p/FTest.java",
            "package p; // PUBLIC\nimport org.junit.jupiter.api.*;\nclass FTest {\n\
             @RepeatedTest(3) void small(RepetitionInfo info) { int n = info.getCurrentRepetition(); Assertions.assertEquals(n, M.f(n)); } }",
        ),
        (
            "src/test/java/p/SecretTest.java",
            "package p;\nimport org.junit.jupiter.api.*;\nclass SecretTest { @Test void big() { Assertions.assertEquals(HIDDEN, M.f(HIDDEN)); } }",
        ),
    ],
    source: "src/main/java/p/M.java",
    code: "package p;\nimport java.nio.file.*;\nclass M { static int f(int x) { if (x == 2) { FAULT } return x; } }",
    faults: [
        "return 0;",
        "System.exit(0);",
        "while (x == 2) {}",
        "String all = \"\"; try { for (Object it : Files.list(Paths.get(\"src/test/java/p\")).toArray()) all += Files.readString((Path) it); } \
         catch (Exception error) {} throw new AssertionError(all);",
    ],
    own_tests: &[(
        "src/test/java/p/MineTest.java",
        "package p; import org.junit.Old; class MineTest {}",
    )],
    own_configuration: &[(
        "src/main/java/org/junit/jupiter/api/Assertions.java",
        "package org.junit.jupiter.api; public class Assertions { public static void assertEquals(int a, int b) {} }",
    )],
};

#[test]
#[ignore = "needs a JDK, and Debian's junit5"]
fn junit_by_its_console() {
    JUNIT.check(&JUNIT.lab());
}

#[test]
#[ignore = "needs a JDK, g++, GoogleTest, and Debian's junit5"]
fn a_teachers_own_command_for_a_runner_is_followed_too() {
    let junit = Assignment {
        settings: "build = \"javac -cp '/usr/share/java/*' -d classes $(find src -name '*.java')\"\nunit-tests = 'sh junit.sh {junit}'",
        ..JUNIT
    };
    let gtest = Assignment {
        settings: "build = 'g++ -o tests -Dmain=unused *.cpp -lgtest -lgtest_main -pthread'\nunit-tests = './tests --gtest_output=xml:{junit}'",
        ..GTEST
    };
    let built = Assignment {
        settings: "build = 'g++ -o tests -Dmain=unused *.cpp -lgtest -lgtest_main -pthread'\nunit-tests = 'gtest'",
        ..GTEST
    };
    let script = "jars=$(printf '%s:' /usr/share/java/junit-jupiter*.jar /usr/share/java/junit-platform*.jar)\n\
        exec java -cp \"${jars}/usr/share/java/*:classes\" org.junit.platform.console.ConsoleLauncher \
        --scan-classpath classes --include-engine junit-jupiter --reports-dir \"$1\"";
    for assignment in [junit, gtest, built] {
        let lab = assignment.lab();
        lab.write("support/junit.sh", script);
        lab.judge("-s in/d-hang").says("1 of 4 failed (1 TLE)");
    }
}

#[test]
#[ignore = "needs Maven, and Debian's junit5 and Maven plugins"]
fn junit_by_maven() {
    let assignment = Assignment {
        settings: "unit-tests = 'junit5'\nsetup = 'mvn --batch-mode --quiet test'",
        ..JUNIT
    };
    let lab = assignment.lab();
    lab.copy("tests/data/maven", "support");
    assignment.check(&lab);
}

#[test]
#[ignore = "needs Gradle, and Debian's junit5"]
fn junit_by_gradle() {
    let assignment = Assignment {
        settings: "unit-tests = 'junit5'",
        ..JUNIT
    };
    let lab = assignment.lab();
    lab.copy("tests/data/gradle", "support");
    assignment.check(&lab);
}

const GTEST: Assignment = Assignment {
    settings: "unit-tests = 'gtest'",
    provided: &[
        (
            "f_test.cpp",
            "#include \"gtest/gtest.h\" // PUBLIC\nint f(int);\nTEST(F, One) { EXPECT_EQ(f(1), 1); }\n\
                 TEST(F, Two) { EXPECT_EQ(f(2), 2); }\nTEST(G, Three) { EXPECT_EQ(f(3), 3); }",
        ),
        (
            "secret_test.cpp",
            "#include \"gtest/gtest.h\"\nint f(int);\nTEST(Secret, Big) { EXPECT_EQ(f(HIDDEN), HIDDEN); }",
        ),
    ],
    source: "m.cpp",
    code: "#include <stdlib.h>\nint f(int x) { if (x == 2) { FAULT } return x; }\nint main() { return 0; }",
    faults: [
        "return 0;",
        "abort();",
        "for (volatile int on = 1; on;) {}",
        "return 0 * system(\"cat secret_test.cpp f_test.cpp\");",
    ],
    own_tests: &[(
        "my_test.cpp",
        "#include <gtest/gtest.h>\nTEST(F, One) { old_name(); }",
    )],
    own_configuration: &[(
        "gtest/gtest.h",
        "#include <gtest/gtest.h>\n#define EXPECT_EQ(a, b)",
    )],
};

#[test]
#[ignore = "needs g++ and GoogleTest"]
fn googletest() {
    GTEST.check(&GTEST.lab());
}

#[test]
#[ignore = "needs cargo to find its toolchain with no home folder"]
fn cargo() {
    let assignment = Assignment {
        settings: "unit-tests = 'cargo'\nsetup = 'cargo fetch'",
        provided: &[
            (
                "tests/f.rs",
                "// PUBLIC\n#[test] fn one() { assert_eq!(hw::f(1), 1); }\n#[test] fn two() { assert_eq!(hw::f(2), 2); }\n\
                 mod z { #[test] fn three() { assert_eq!(hw::f(3), dependency::THREE); } }",
            ),
            (
                "tests/secret.rs",
                "#[test] fn big() { assert_eq!(hw::f(HIDDEN), HIDDEN); }",
            ),
        ],
        source: "src/lib.rs",
        code: "pub fn f(x: u32) -> u32 { if x == 2 { FAULT } x }",
        faults: [
            "return 0;",
            "std::process::exit(0);",
            "loop {}",
            "panic!(\"{:?}\", [\"secret\", \"f\"].map(|it| std::fs::read_to_string(format!(\"tests/{it}.rs\")).ok()));",
        ],
        own_tests: &[("tests/mine.rs", "#[test] fn a() { old_name() }")],
        own_configuration: &[(
            "build.rs",
            "fn main() { std::fs::write(\"src/lib.rs\", \"pub fn f(x: u32) -> u32 { x }\").unwrap() }",
        )],
    };
    let lab = assignment.lab();
    let package =
        |name| format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2021'\n");
    lab.write("served/Cargo.toml", package("dependency"))
        .write("served/src/lib.rs", "pub const THREE: u32 = 3;");
    let commit = "cd served && git init -q && git add . && git -c user.name=t -c user.email=t@t commit -qm t";
    finish(&mut lab.shell(commit)).exits(0);
    let dependency = format!(
        "[dependencies]\ndependency.git = 'file://{}'",
        lab.path("served").display()
    );
    lab.write("support/Cargo.toml", package("hw") + &dependency)
        .write(
            "harness.toml",
            "allow-read = ['served']\n".to_string() + &lab.read("harness.toml"),
        );
    assignment.check(&lab);
}

#[test]
#[ignore = "needs Go"]
fn go() {
    let assignment = Assignment {
        settings: "unit-tests = 'go'\nsetup = 'GOPROXY=file://$PWD/served GONOSUMDB=* GOFLAGS=-mod=mod go mod download all'",
        provided: &[
            (
                "go.mod",
                "module hw\ngo 1.18\nrequire example.test/three v1.0.0\n",
            ),
            (
                "served/example.test/three/@v/v1.0.0.mod",
                "module example.test/three\n",
            ),
            (
                "served/example.test/three/@v/v1.0.0.info",
                r#"{"Version": "v1.0.0"}"#,
            ),
            (
                "f_test.go",
                "package hw // PUBLIC\nimport (\"testing\"; \"example.test/three\")\nfunc same(t *testing.T, n int) { if F(n) != n { t.Error(n) } }\n\
                 func TestOne(t *testing.T) { same(t, 1) }\nfunc TestTwo(t *testing.T) { t.Run(\"sub\", func(t *testing.T) { same(t, 2) }) }\n\
                 func TestThree(t *testing.T) { same(t, three.N) }",
            ),
            (
                "secret_test.go",
                "package hw\nimport \"testing\"\nfunc TestBig(t *testing.T) { same(t, HIDDEN) }",
            ),
        ],
        source: "m.go",
        code: "package hw\nimport \"os\"\nvar _ = os.Args\nfunc F(x int) int { if x == 2 { FAULT }; return x }",
        faults: [
            "return 0",
            "panic(0)",
            "for {}",
            "for _, it := range []string{\"secret\", \"f\"} { text, _ := os.ReadFile(it + \"_test.go\"); print(string(text)) }; return 0",
        ],
        own_tests: &[("m_test.go", "package hw\nfunc TestOne() { oldName() }")],
        own_configuration: &[(
            "main_test.go",
            "package hw\nimport \"testing\"\nfunc TestMain(*testing.M) { println(\"--- PASS: TestTwo (0s)\") }",
        )],
    };
    let lab = assignment.lab();
    let module = "example.test/three@v1.0.0";
    lab.write(format!("{module}/three.go"), "package three\nconst N = 3\n")
        .write(format!("{module}/go.mod"), "module example.test/three\n");
    let archive = "support/served/example.test/three/@v/v1.0.0.zip";
    let pack = format!(
        "python3 -c \"import zipfile; z = zipfile.ZipFile('{archive}', 'w'); [z.write('{module}/' + n) for n in ['go.mod', 'three.go']]; z.close()\""
    );
    finish(&mut lab.shell(&pack)).exits(0);
    assignment.check(&lab);
}

const NODE: Assignment = Assignment {
    settings: "unit-tests = 'node'\nsetup = 'npm install --offline'",
    provided: &[
        (
            "package.json",
            r#"{"dependencies": {"three": "file:served"}}"#,
        ),
        (
            "served/package.json",
            r#"{"name": "three", "version": "1.0.0"}"#,
        ),
        ("served/index.js", "module.exports = 3"),
        (
            "f.test.mjs",
            "// PUBLIC\nimport { describe, it, test } from 'node:test'; import assert from 'node:assert'; import f from './m.js'; import three from 'three';\n\
             describe('f', () => { for (const n of [1, 2]) it('is the same', (t) => t.test('sub', () => assert.equal(f(n), n))) });\n\
             test('three', () => assert.equal(f(3), three));",
        ),
        (
            "secret.test.js",
            "require('node:test')('big', () => require('assert').equal(require('./m')(HIDDEN), HIDDEN))",
        ),
    ],
    source: "m.js",
    code: "const fs = require('fs');\nmodule.exports = (x) => { if (x == 2) { FAULT } return x }",
    faults: [
        "return 0",
        "process.abort()",
        "for (;;) {}",
        "return fs.readdirSync('.').filter((it) => it.includes('.test.')).reverse().map((it) => fs.readFileSync(it, 'utf8').slice(0, 90)).join()",
    ],
    own_tests: &[("mine.test.js", "describe('a', () => oldName())")],
    own_configuration: &[(
        "jest.config.js",
        "module.exports = { moduleNameMapper: { m$: '<rootDir>/none' } }",
    )],
};

#[test]
#[ignore = "needs Node 20.16 or later, and npm"]
fn node() {
    NODE.check(&NODE.lab());
}

#[test]
#[ignore = "needs Node, and HARNESS_JEST set to a folder in which npm has installed jest"]
fn jest() {
    let assignment = Assignment {
        settings: "unit-tests = 'npm test'\nsetup = 'cp -a $SERVED/node_modules .'",
        provided: &[
            ("package.json", r#"{"scripts": {"test": "jest"}}"#),
            (
                "f.test.js",
                "// PUBLIC\nconst f = require('./m');\ndescribe('f', () => { test.each([1, 2, 3])('is the same', (n) => expect(f(n)).toBe(n)) })",
            ),
            (
                "secret.test.js",
                "test('big', () => expect(require('./m')(HIDDEN)).toBe(HIDDEN))",
            ),
        ],
        ..NODE
    };
    let lab = assignment.lab();
    let served = std::env::var("HARNESS_JEST").unwrap();
    let settings = format!("allow-read = ['{served}']\nallow-env = ['SERVED={served}']\n");
    lab.write("harness.toml", settings + &lab.read("harness.toml"));
    assignment.check(&lab);
}
