//! C and C++ are linked statically, unless that could break them.

#![cfg(all(target_os = "linux", target_env = "gnu"))]

use crate::support::*;

/// A static program has no loader.
const TELLS: &str = "#include <stdio.h>\n#include <pwd.h>\n#include <sys/auxv.h>\nint main() { EXTRA puts(getauxval(AT_BASE) ? \"dynamic\" : \"static\"); }";

#[test]
#[ignore = "needs gcc and g++, with glibc 2.34 and its static library"]
fn only_our_own_command_links_statically_and_only_where_that_works() {
    for (name, extra, settings, wanted) in [
        ("a.c", "", "", "static"),
        ("a.cpp", "", "dialect = 'cpp17'", "static"),
        ("a.c", "getpwnam(\"nobody\");", "", "dynamic"),
        (
            "a.c",
            "",
            "language.c.compile = 'gcc -o {output} {sources}'",
            "dynamic",
        ),
        ("a.c", "", "language.c.run = 'env {output}'", "dynamic"),
    ] {
        let lab = Lab::new();
        lab.case("1", "", wanted)
            .write(name, TELLS.replace("EXTRA", extra))
            .write("harness.toml", settings);
        lab.judge(name).verdicts("AC");
    }
}

#[test]
#[ignore = "needs gcc and g++"]
fn a_name_that_the_library_has_too_does_not_break_a_program() {
    let cpp = "#include <iostream>\nint read[9], write[9];\nint main() { std::ios::sync_with_stdio(false); std::cin >> read[0]; std::cout << read[0]; }";
    let c = "#include <stdio.h>\nint strlen(char *s) { return 0; }\nint main() { puts(\"7\"); }";
    for (name, code) in [("a.cpp", cpp), ("a.c", c)] {
        Lab::new()
            .case("1", "7", "7")
            .write(name, code)
            .judge(name)
            .verdicts("AC");
    }
    let usual = "#include <bits/stdc++.h>\n#include <sys/auxv.h>\nint main() { std::string s; std::cin >> s; std::cout << getauxval(AT_BASE) << std::endl; }";
    Lab::new()
        .case("1", "7", "0")
        .write("a.cpp", usual)
        .judge("a.cpp")
        .verdicts("AC");
}

#[test]
#[ignore = "needs gcc"]
fn a_case_that_is_a_command_gets_a_dynamic_program() {
    let lab = Lab::new();
    lab.write("a.c", TELLS.replace("EXTRA", "")).write(
        "harness.toml",
        "[case.one]\nrun = './a.out'\nstdout = 'dynamic'\n",
    );
    lab.judge("a.c").verdicts("AC");
}
