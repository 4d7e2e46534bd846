//! Java wants a file named after its public class, and to be told which class to start.

use crate::text::tokens::{self, Comments, Kind};

pub struct Classes {
    pub public: Option<String>,
    /// With its package.
    pub main: Option<String>,
    /// Those at the top, likewise.
    pub names: Vec<String>,
}

/// The JDK's folder, from the settings that `java` shows. Java 8 names its `jre` folder.
pub fn home(settings: &str) -> Option<String> {
    let home = settings
        .lines()
        .find_map(|line| line.trim().strip_prefix("java.home = "))?;
    Some(home.strip_suffix("/jre").unwrap_or(home).into())
}

pub fn classes(source: &str) -> Classes {
    let tokens = tokens::of(source, Comments::Slashes);
    let code = tokens.iter().filter(|token| token.kind != Kind::Text);
    let tokens: Vec<_> = code.map(|token| token.text).collect();
    let mut classes = Classes {
        public: None,
        main: None,
        names: Vec::new(),
    };
    let (mut package, mut public, mut declared) = (String::new(), false, None);
    // For each open brace, the class that it opened, if any.
    let mut nesting: Vec<Option<&str>> = Vec::new();
    for at in 0..tokens.len() {
        match tokens[at..] {
            ["package", ref rest @ ..] if nesting.is_empty() => {
                package = rest
                    .iter()
                    .take_while(|part| **part != ";")
                    .copied()
                    .chain(["."])
                    .collect();
            }
            // `Main.class` declares nothing.
            ["class", ..] if at > 0 && tokens[at - 1] == "." => {}
            ["public", ..] if nesting.is_empty() => public = true,
            ["class" | "interface" | "enum", name, ..] | ["record", name, "(", ..] => {
                declared = Some(name);
                classes
                    .names
                    .extend(nesting.is_empty().then(|| format!("{package}{name}")));
                if std::mem::take(&mut public) {
                    classes.public = Some(name.into());
                }
            }
            ["{", ..] => nesting.push(declared.take()),
            ["}", ..] => _ = nesting.pop(),
            ["void", "main", "(", ..] if !nesting.is_empty() => {
                let name = nesting
                    .iter()
                    .flatten()
                    .copied()
                    .collect::<Vec<_>>()
                    .join("$");
                if classes.main.is_none()
                    || classes.public.as_ref() == Some(&name)
                    || name == "Main"
                {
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
