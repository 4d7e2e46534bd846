//! Java. It wants a file named after its public class, and to be told which class to start.

use super::call::{Call, Style};
use super::crash::{BY_ZERO, Explanation, NO_MEMORY, STACK_FULL, Trace};
use super::patch::{AddedSource, Instrument, Outline, Patch};
use super::read_code;
use super::signature::{Method, typed_methods};
use super::support::{Locator, SourceName, Support};
use crate::text::tokens::Token;
use crate::text::tokens::{self, Comments, Kind};

const CAUSED_BY: &str = "Caused by: ";
const LEETCODE_IMPORTS: &str = "import java.util.*; import java.util.function.*; import java.util.stream.*; import java.util.concurrent.*; import java.util.regex.*; import java.math.*; ";
#[rustfmt::skip]
const LEETCODE_CLASSES: [(&str, &str); 3] = [
    ("ListNode", "class ListNode { int val; ListNode next; ListNode() {} ListNode(int v) { val = v; } ListNode(int v, ListNode n) { val = v; next = n; } }\n"),
    ("TreeNode", "class TreeNode { int val; TreeNode left, right; TreeNode() {} TreeNode(int v) { val = v; } TreeNode(int v, TreeNode l, TreeNode r) { val = v; left = l; right = r; } }\n"),
    ("Pair", "class Pair<K, V> extends java.util.AbstractMap.SimpleImmutableEntry<K, V> { Pair(K key, V value) { super(key, value); } }\n"),
];

#[rustfmt::skip]
const CAUSES: &[Explanation] = &[
    (r"OutOfMemoryError", NO_MEMORY),
    (r"ArrayIndexOutOfBoundsException: Index (-?\d+) out of bounds for length (\d+)", "index $1 of an array of $2"),
    (r"StringIndexOutOfBoundsException: [Ii]ndex (-?\d+)(?:, ?| out of bounds for )length (\d+)", "index $1 of a string of $2"),
    (r"\.IndexOutOfBoundsException: Index (-?\d+) out of bounds for length (\d+)", "index $1 of a list of $2"),
    (r"ArithmeticException: / by zero", BY_ZERO),
    (r"NullPointerException: (.+)", "it uses null: $1"),
    (r"NullPointerException", "it uses null"),
    (r#"NumberFormatException: For input string: (".*")"#, "it takes $1 for a number, which it is not or which does not fit the type"),
    (r"NegativeArraySizeException: (-\d+)", "it makes an array of $1"),
    (r"NoSuchElementException", "it takes from an input, a line or a selection that has nothing left"),
    (r"StackOverflowError", STACK_FULL),
];

/// The support for Java.
pub struct Java;

impl Support for Java {
    fn name(&self) -> &'static str {
        "java"
    }

    fn definitions<'a>(&self, _code: &str, tokens: &[Token<'a>]) -> Vec<&'a str> {
        read_code::declared_at_top(tokens, &["class", "interface", "enum", "record"])
    }

    fn modules_used(&self, tokens: &[Token]) -> Vec<String> {
        let pairs = tokens.windows(2);
        let uses = pairs.filter(|pair| [".", "(", "<"].contains(&pair[1].text));
        uses.map(|pair| pair[0].text.into()).collect()
    }

    fn is_unit_test(&self, code: &str, _tokens: &[Token]) -> bool {
        code.contains("import org.junit")
    }

    fn extension(&self) -> &'static str {
        "java"
    }

    fn main_stem(&self) -> &'static str {
        "Main"
    }

    fn needs_utf8(&self) -> bool {
        true
    }

    fn name_source(&self, stem: &str, code: &[u8]) -> SourceName {
        let classes = classes(&String::from_utf8_lossy(code));
        let stem = classes.public.unwrap_or_else(|| stem.into());
        let class = classes.main.unwrap_or_else(|| stem.clone());
        SourceName {
            stem,
            class: Some(class),
        }
    }

    /// `javac` can't show its settings, so the `java` beside it is asked.
    fn locator(&self, tool: &str) -> Option<Locator> {
        matches!(tool, "java" | "javac").then_some(Locator {
            asked: "java",
            read: home,
        })
    }

    fn methods(&self, code: &str, tokens: &[Token]) -> Vec<Method> {
        typed_methods(code, tokens)
    }

    fn declares_types(&self) -> bool {
        true
    }

    fn function_driver(&self, call: &Call, program: &Outline) -> Option<Patch> {
        let mut names = Vec::new();
        for source in &program.sources {
            names.extend(classes(&String::from_utf8_lossy(source)).top_level);
        }
        let first = if call.style == Style::Design {
            &call.name
        } else {
            "Solution"
        };
        names.sort_by_key(|name| name.rsplit('.').next() != Some(first));
        let mut driver = call.fill_in(include_str!("java/HarnessCall.java"));
        driver = driver.replace("HARNESS_CLASSES", &names.join(" "));
        if call.style == Style::Plain {
            return Some(starting_in("HarnessCall", driver));
        }
        for (name, code) in LEETCODE_CLASSES {
            let is_declared = names.iter().any(|own| own == name);
            driver += if call.mentions(name) && !is_declared {
                code
            } else {
                ""
            };
        }
        Some(Patch {
            // A package's line would have to come first, and LeetCode has none.
            on_first_line: Some(LEETCODE_IMPORTS)
                .filter(|_| !names.iter().any(|name| name.contains('.'))),
            ..starting_in("HarnessCall", driver)
        })
    }

    fn starts_slowly(&self) -> bool {
        true
    }

    fn instrument(&self, instrument: Instrument, program: &Outline) -> Option<Patch> {
        if instrument == Instrument::Checks {
            return None;
        }
        let sampler =
            include_str!("java/HarnessWatch.java").replace("HARNESS_CLASS", program.class);
        Some(Patch {
            // The optimising compiler leaves no place to stop in a counted loop.
            runtime_option: Some("-XX:TieredStopAtLevel=1"),
            ..starting_in("HarnessWatch", sampler)
        })
    }

    /// The last cause is the first thing that went wrong. It leaves out the calls that it shares with those before.
    fn read_trace<'a>(&self, lines: &[&'a str]) -> Option<Trace<'a>> {
        let start = lines
            .iter()
            .position(|line| line.contains("Exception in thread \""))?;
        let causes: Vec<_> = lines[start..]
            .chunk_by(|_, next| !next.starts_with(CAUSED_BY))
            .collect();
        let heading = causes.last()?[0];
        let error = match heading.strip_prefix(CAUSED_BY) {
            Some(error) => error,
            None => heading.split_once("\" ")?.1,
        };
        let innermost_first = causes.iter().rev().flat_map(|cause| cause.iter().copied());
        let calls = innermost_first
            .filter(|line| line.starts_with("\tat "))
            .collect();
        Some(Trace { error, calls })
    }

    fn reports_dead_thread(&self, stderr: &str) -> bool {
        stderr.contains("Exception in thread")
    }

    fn explanations(&self) -> &'static [Explanation] {
        CAUSES
    }

    fn library_paths(&self) -> &'static [&'static str] {
        &["java.base/"]
    }
}

/// Adds a class of ours, and starts the program there.
fn starting_in(class: &'static str, text: String) -> Patch {
    Patch {
        source: Some(AddedSource {
            name: format!("{class}.java").into(),
            text,
            listed: true,
        }),
        class: Some(class),
        ..Patch::default()
    }
}

/// The JDK's folder, from the settings that `java` shows. Java 8 names its `jre` folder.
fn home(settings: &str) -> Option<String> {
    let home = settings
        .lines()
        .find_map(|line| line.trim().strip_prefix("java.home = "))?;
    Some(home.strip_suffix("/jre").unwrap_or(home).into())
}

/// The classes that one source declares.
#[derive(Default)]
struct Classes {
    public: Option<String>,
    /// The one to start, with its package.
    main: Option<String>,
    /// Those that lie in no other class, each with its package.
    top_level: Vec<String>,
}

fn classes(source: &str) -> Classes {
    let tokens = tokens::of(source, Comments::Slashes);
    let code = tokens.iter().filter(|token| token.kind != Kind::Text);
    let words: Vec<_> = code.map(|token| token.text).collect();
    let mut classes = Classes::default();
    let mut package = String::new();
    let mut is_public = false;
    // The class that the next brace opens.
    let mut declared = None;
    // For each open brace, the class that it opened, if any.
    let mut nesting: Vec<Option<&str>> = Vec::new();
    for at in 0..words.len() {
        match words[at..] {
            ["package", ref rest @ ..] if nesting.is_empty() => {
                package = rest
                    .iter()
                    .copied()
                    .take_while(|&part| part != ";")
                    .collect();
                package.push('.');
            }
            // `Main.class` declares nothing.
            ["class", ..] if at > 0 && words[at - 1] == "." => {}
            ["public", ..] if nesting.is_empty() => is_public = true,
            ["class" | "interface" | "enum", name, ..] | ["record", name, "(", ..] => {
                declared = Some(name);
                if nesting.is_empty() {
                    classes.top_level.push(format!("{package}{name}"));
                }
                if is_public {
                    classes.public = Some(name.into());
                    is_public = false;
                }
            }
            ["{", ..] => nesting.push(declared.take()),
            ["}", ..] => _ = nesting.pop(),
            ["void", "main", "(", ..] if !nesting.is_empty() => {
                let around: Vec<_> = nesting.iter().flatten().copied().collect();
                let name = around.join("$");
                let is_preferred = classes.public.as_ref() == Some(&name) || name == "Main";
                if classes.main.is_none() || is_preferred {
                    classes.main = Some(format!("{package}{name}"));
                }
            }
            _ => {}
        }
    }
    classes
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_strings_and_helpers_do_not_mislead() {
        let found = super::classes(
            "package a.b; // public class No {\nclass Helper { char c = '{'; String s = \"class X {\"; }\n\
             /* class Y { void main( */ public final class 풀이 { static class In {} public static void main(String[] a) {} }",
        );
        assert_eq!(
            (found.public.as_deref(), found.main.as_deref()),
            (Some("풀이"), Some("a.b.풀이"))
        );
    }
}
