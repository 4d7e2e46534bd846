//! Each built-in language, with its real compiler.

use crate::support::*;

/// `source` reads a word and a number: it echoes, recurses that deep, or allocates that many MiB.
fn check(name: &str, source: &str, depth: u32) {
    let lab = Lab::new();
    lab.case("1", "echo 7\n", "7 한글\n").case(
        "2",
        format!("deep {depth}\n"),
        format!("{depth}\n"),
    );
    lab.case("3", "hog 100\n", "100\n")
        .case("4", "hog 1024\n", "1024\n")
        .write(name, source);
    let ran = lab.judge_with(
        lab.command(&format!("{name} -m 256 -t 20"))
            .env("LANG", "C")
            .env("LC_ALL", "C"),
    );
    ran.verdicts("AC AC AC MLE");
    lab.write(name, format!("{source}\n)("))
        .judge(name)
        .exits(1)
        .verdicts("CE CE CE CE")
        .says("compiler");
}

const C: &str = r#"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#ifndef ONLINE_JUDGE
#error not built as a judge would
#endif
int deep(int n) { volatile int one = 1; return n ? deep(n - 1) + one : 0; }
int main(void) {
    char word[9]; int n;
    if (scanf("%8s %d", word, &n) != 2) return 1;
    if (*word == 'e') return !printf("%.0f 한글\n", cbrt(n * n * n));
    for (int i = 0; *word == 'h' && i < n; i++) {
        volatile char *block = (char *)malloc(1 << 20);
        for (int at = 0; at < 1 << 20; at += 1024) block[at] = 1;
    }
    printf("%d\n", deep(n));
}"#;

#[test]
#[ignore = "needs gcc and g++"]
fn c_and_cpp() {
    check("main.c", C, 2_000_000);
    check("main.C", &format!("#include <span>\n{C}"), 2_000_000);
    check("main.CPP", &format!("#include <span>\n{C}"), 2_000_000);
}

#[test]
fn rust() {
    let source = r#"
use std::hint::black_box;
fn deep(n: usize) -> usize { if n == 0 { 0 } else { black_box(deep(n - 1)) + 1 } }
#[cfg(ONLINE_JUDGE)]
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let (word, n) = text.trim().split_once(' ').unwrap();
    match (word, n.parse().unwrap()) {
        ("echo", n) => println!("{n} 한글"),
        ("deep", n) => println!("{}", deep(n)),
        (_, n) => println!("{}", black_box(vec![1u8; n << 20]).len() >> 20),
    }
}"#;
    check("my-main.rs", source, 2_000_000);
}

#[test]
#[ignore = "needs Python"]
fn python() {
    let source = r#"
import sys
sys.setrecursionlimit(10**7)
def deep(n): return deep(n - 1) + 1 if n else 0
word, n = input().split()
print(n + " 한글" if word == "echo" else deep(int(n)) if word == "deep" else len(b"x" * (int(n) << 20)) >> 20)"#;
    check("main.py", source, 200_000);
    check("sol.py3", source, 200_000);
}

#[test]
#[ignore = "needs Node.js"]
fn javascript() {
    let source = r#"
const [word, n] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(" ");
const deep = (n) => (n ? deep(n - 1) + 1 : 0);
console.log(word == "echo" ? n + " 한글" : word == "deep" ? deep(+n) : Buffer.alloc(n << 20, 1).length >> 20);"#;
    check("main.js", source, 500_000);
}

#[test]
#[ignore = "needs Go"]
fn go() {
    let source = r#"
package main
import ("bytes"; "fmt")
func deep(n int) int { if n == 0 { return 0 }; return deep(n-1) + 1 }
func main() {
    var word string; var n int
    fmt.Scan(&word, &n)
    switch word {
    case "echo": fmt.Println(n, "한글")
    case "deep": fmt.Println(deep(n))
    default: fmt.Println(len(bytes.Repeat([]byte{1}, n<<20)) >> 20)
    }
}"#;
    check("my_test.go", source, 500_000);
}

const JAVA: &str = r#"
public class Solution { // 한글 주석
    static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        String word = in.next(); int n = in.nextInt();
        System.out.println(word.equals("echo") ? n + " 한글" : word.equals("deep") ? deep(n) : new byte[n << 20].length >> 20);
    }
}"#;

#[test]
#[ignore = "needs a JDK"]
fn java_under_any_name_package_and_encoding() {
    check("Main.java", JAVA, 500_000);
    let (lab, packaged) = (Lab::new(), format!("package boj.day1;\n{JAVA}"));
    lab.case("1", "echo 7", "7 한글\n");
    for bytes in [
        encoding_rs::EUC_KR.encode(&packaged).0.into_owned(),
        format!("\u{FEFF}{JAVA}").into(),
    ] {
        finish(
            lab.write("풀이 (1).JAVA", bytes)
                .command("'풀이 (1).JAVA' -t 20 --encoding cp949")
                .env("LANG", "C"),
        )
        .exits(0);
    }
    let one_word = r#"class A { public static void main(String[] a) { System.out.print("합"); } }"#;
    lab.case("1", "", "합")
        .write("A.java", encoding_rs::EUC_KR.encode(one_word).0);
    finish(lab.command("A.java -t 20").env("LC_ALL", "ko_KR.UTF-8")).exits(0);
    // The same cache must not serve the build of another guess.
    lab.judge_with(lab.command("A.java -t 20").env("LC_ALL", "zh_CN.UTF-8"))
        .verdicts("JE")
        .says("`encoding` key");
}

#[test]
#[ignore = "needs gcc with AddressSanitizer"]
fn c_with_headers_a_sanitizer_and_a_real_division_by_zero() {
    let lab = Lab::new();
    lab.write("sol/main.c", "#include <stdio.h>\n#include \"lib/n.h\"\nint f(int);\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", f(n) + N); }");
    lab.write(
        "sol/f.c",
        "int table[2] = {1, 2}; int f(int n) { return 6 / n + table[n - 1]; }",
    );
    lab.case("1", "1", "8")
        .write("sol/lib/n.h", "#define N 1")
        .judge("-s sol")
        .verdicts("AC");
    lab.write("sol/lib/n.h", "#define N 2")
        .judge("-s sol")
        .verdicts("WA");
    lab.case("1", "1", "9").case("2", "3", "");
    lab.write(
        "harness.toml",
        "language.c.compile = 'gcc -g -fsanitize=address -o {output} {sources}'",
    );
    lab.judge("-s sol")
        .verdicts("AC RE")
        .says("global-buffer-overflow");
    if cfg!(target_arch = "x86_64") {
        lab.write("harness.toml", "")
            .case("2", "0", "")
            .judge("-s sol")
            .verdicts("AC RE")
            .says("SIGFPE");
    }
}

#[test]
#[ignore = "needs gcc"]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn c_cannot_include_an_answer() {
    let lab = Lab::new();
    for path in ["cases/1.out".into(), lab.path("cases/1.out")] {
        let source =
            format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include {path:?}\n); }}");
        lab.case("1", "", "4711\n")
            .write("main.c", source)
            .judge("main.c")
            .verdicts("CE")
            .never("4711");
        lab.judge("main.c --sandbox off").verdicts("AC");
    }
}

#[test]
#[ignore = "needs Python with venv"]
fn python_from_a_virtualenv_with_its_own_modules_and_processes() {
    let lab = Lab::new();
    finish(&mut lab.shell("python3 -m venv --without-pip ../venv; echo 'N = 3' > $(echo ../venv/lib/*/site-packages)/installed.py")).exits(0);
    let source = "import os, multiprocessing, installed\nfrom own import helper\nif __name__ == '__main__':\n  \
                  with multiprocessing.Pool(2) as pool: print(sum(pool.map(abs, [installed.N, helper.N])))\n  \
                  try: open(os.path.dirname(__file__) + '/cases/1.out')\n  except OSError: print('denied')\n";
    lab.write("main.py", source)
        .write("own/helper.py", "N = 4")
        .case("1", "", if SANDBOXED { "7\ndenied" } else { "7" });
    lab.judge("-s '../venv/bin/python main.py' -t 20")
        .verdicts("AC");
    finish(&mut lab.shell(". ../venv/bin/activate; harness main.py -t 20")).exits(0);
    lab.write("debug.py", "import sys\nsys.stdin = open('input.txt')")
        .write("input.txt", "1");
    lab.judge("debug.py --input-file -")
        .verdicts("RE")
        .says("--input-file input.txt");
}

#[test]
#[ignore = "needs Python"]
fn the_shipped_examples_are_right_and_wrong() {
    let lab = Lab::shipped();
    for (problem, mistake) in [
        ("magical-forest", "cached-depth"),
        ("new-game-2", "exactly-four"),
    ] {
        lab.run(&format!(
            "cases/{problem} examples/{problem}/right.py --time-scale 4"
        ))
        .exits(0);
        let wrong = lab.run(&format!(
            "cases/{problem} examples/{problem}/wrong.py --time-scale 4"
        ));
        wrong
            .exits(1)
            .says("line 1: expected")
            .says(&format!("  diagnosis: {mistake}"));
    }
}

#[test]
#[ignore = "needs g++ and PyPy"]
fn a_dialect_picks_a_standard_or_an_interpreter() {
    let lab = Lab::new();
    lab.case("1", "", "201703\n").write(
        "a.cpp",
        "#include <cstdio>\nint main() { printf(\"%ld\\n\", __cplusplus); }",
    );
    lab.judge("a.cpp").verdicts("WA");
    lab.judge("a.cpp --dialect cpp17").verdicts("AC");
    lab.write(
        "harness.toml",
        "language.cpp.dialects.next = '-std=gnu++99 -std=gnu++17'",
    );
    lab.judge("a.cpp --dialect next").verdicts("AC");
    lab.run("a.cpp --dialect cpp18").exits(2).warns("cpp17");
    lab.write("a.py", "import __pypy__; print(201703)")
        .judge("a.py")
        .verdicts("RE");
    lab.judge("a.py --dialect pypy3").verdicts("AC");
}

#[test]
#[ignore = "needs Kotlin"]
fn kotlin_is_built_and_run() {
    let lab = Lab::new();
    lab.case("1", "21\n", "42\n")
        .write("a.kt", "fun main() { println(readLine()!!.toInt() * 2) }");
    lab.judge("a.kt --time-scale 4").verdicts("AC");
    lab.write("a.kt", "fun main() { nothing() }")
        .judge("a.kt")
        .verdicts("CE")
        .says("a.kt:1");
}

#[test]
#[ignore = "needs a JDK"]
fn a_language_of_ones_own_keeps_the_file_names_that_its_extension_needs() {
    let lab = Lab::new();
    let table = "[language.jdk]\nextensions = ['java']\ntools = ['java', 'javac']\n\
                 locate = '-XshowSettings:properties -version'\n\
                 compile = 'javac -J-XX:+UseSerialGC -proc:none -d {output} {sources}'\n\
                 run = 'java -Xmx64m -XX:+UseSerialGC -cp {output} {class}'\n";
    let source =
        "public class Seven { public static void main(String[] a) { System.out.println(7); } }";
    lab.case("1", "", "7\n")
        .write("harness.toml", table)
        .write("answer.java", source);
    lab.judge("answer.java -t 20").verdicts("AC");
}
