//! Libraries on the include path, and `bits/stdc++.h`.

use crate::support::*;

#[test]
#[ignore = "needs g++ and Python"]
fn a_library_is_found_beside_the_source_or_where_it_is_named() {
    for (folder, options) in [("", ""), ("../library/", "--include ../library")] {
        let lab = Lab::new();
        lab.case("1", "", "3")
            .write(format!("{folder}atcoder/all"), "#include <atcoder/dsu>\n");
        lab.write(
            format!("{folder}atcoder/dsu"),
            "#include \"atcoder/dsu.hpp\"\n",
        )
        .write(format!("{folder}atcoder/dsu.hpp"), "const int N = 3;");
        lab.write(
            "a.cpp",
            "#include <cstdio>\n#include <atcoder/all>\nint main() { printf(\"%d\", N); }",
        );
        lab.judge(options).verdicts("AC");
        lab.write(format!("{folder}atcoder/dsu.hpp"), "const int N = 4;")
            .judge(options)
            .verdicts("WA");
    }
    let lab = Lab::new();
    lab.case("1", "", "3")
        .write("../library/mine.py", "N = 3")
        .write("a.py", "import mine\nprint(mine.N)");
    lab.judge("--include ../library").verdicts("AC");
    lab.run("--include nowhere").exits(2).warns("nowhere");
    if SANDBOXED {
        lab.write("cases/in/2", "")
            .write("cases/out/2", "3")
            .write("b.c", "int main() { return\n#include \"cases/out/2\"\n; }");
        lab.judge("b.c").verdicts("CE CE");
    }
}

#[test]
#[ignore = "needs g++"]
fn the_precompiled_header_changes_no_verdict_and_no_message() {
    let lab = Lab::new();
    let judge = |body: &str, round: usize| {
        let source = format!(
            "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main() {{ {body} }}\n// {round}"
        );
        let ran = lab
            .write("a.cpp", source)
            .judge_with(&mut lab.with_own_cache("a.cpp"));
        (
            ran.column("verdict").join(""),
            ran.cases()[0]["detail"].clone(),
        )
    };
    let bodies = [
        "std::cout << 3;",
        "nothing;",
        "std::list<int> a; std::sort(a.begin(), a.end());",
    ];
    lab.case("1", "", "3");
    let plain = judge(bodies[2], 0);
    let header = || {
        files(&lab.path("../cache"))
            .into_iter()
            .find(|path| path.ends_with("stdc++.h.gch"))
    };
    // It is built at a low priority, beside the other tests.
    eventually_within(300, "the header is ready", || header().is_some());
    assert_eq!(judge(bodies[2], 1), plain);
    assert_eq!([judge(bodies[0], 1).0, judge(bodies[1], 1).0], ["AC", "CE"]);
    let header = std::fs::File::options()
        .write(true)
        .open(header().unwrap())
        .unwrap();
    header.set_len(1 << 20).unwrap();
    assert_eq!(judge(bodies[0], 2).0, "AC");
}

#[test]
#[ignore = "needs g++"]
fn the_header_is_supplied_where_the_compiler_has_none() {
    let lab = Lab::new();
    let script = r#"own=$(echo '#include <bits/stdc++.h>' | g++ -M -x c++ - | grep -o '[^ ]*/bits/stdc++.h')
        cp -r "${own%/bits/*}" ../machine; rm ../machine/bits/stdc++.h
        all=$(echo '#include <vector>' | g++ -M -x c++ - | grep -o '[^ ]*/vector\b' | head -n 1)
        echo "language.cpp.compile = 'g++ -nostdinc++ -I../machine -I${all%/*} -o {output} {sources}'" > harness.toml"#;
    finish(&mut lab.shell(script)).exits(0);
    lab.case("1", "", "3").write("a.cpp", "#include <bits/stdc++.h>\nint main() { std::cout << std::gcd(6, std::set{9}.count(9) * 9); }");
    lab.judge("").verdicts("AC");
}
