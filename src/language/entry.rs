//! Decides what a function's driver calls, or says why it can call nothing. Nothing here is guessed.

use std::fmt;

use super::Support;
use super::call::{Call, Style};
use super::signature::{Method, node_shape, unknown_class};
use crate::config::SiteCall;
use crate::text::tokens;

const SOLUTION: &str = "Solution";

/// The solver has a shape that no driver of ours can call. That is no verdict on it.
#[derive(Debug)]
pub struct Uncallable(String);

impl std::error::Error for Uncallable {}

impl fmt::Display for Uncallable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the solution can't be called: {}", self.0)
    }
}

pub fn choose_call(
    support: &dyn Support,
    code: &str,
    function: &str,
    site: Option<&SiteCall>,
) -> Result<Call, Uncallable> {
    let tokens = tokens::of(code, support.comments());
    let all = support.methods(code, &tokens);
    let is_leetcode = site.is_some_and(|site| site.is_leetcode);
    let is_class = all
        .iter()
        .any(|method| method.class.as_deref() == Some(function));
    let is_design = site.is_some_and(|site| !site.design_calls.is_empty());
    let mut named = all.clone();
    named.retain(|method| method.name == function && !method.is_constructor());
    let (style, methods) = if all.is_empty() && !is_leetcode && function != SOLUTION {
        (Style::Plain, named)
    } else if function == SOLUTION && named.is_empty() && !is_design {
        (Style::Method, entry_methods(&all, site)?)
    } else if is_class || is_design {
        (Style::Design, design_methods(&all, function, site)?)
    } else if is_leetcode && named.is_empty() {
        return Err(Uncallable(format!("it has no method {function}")));
    } else {
        (
            if is_leetcode {
                Style::Method
            } else {
                Style::Plain
            },
            named,
        )
    };
    let mut call = Call {
        name: if style == Style::Method {
            methods[0].name.clone()
        } else {
            function.into()
        },
        words: tokens.iter().map(|token| token.text.into()).collect(),
        style,
        methods,
    };
    if style != Style::Plain
        && let Some(feature) = support.site_only_feature(&call, code)
    {
        return Err(Uncallable(format!(
            "it uses {feature}, which only LeetCode provides"
        )));
    }
    keep_callable(&mut call, support, site)?;
    Ok(call)
}

/// Drops the overloads and the helpers that can't be called. It fails if that leaves too little.
fn keep_callable(
    call: &mut Call,
    support: &dyn Support,
    site: Option<&SiteCall>,
) -> Result<(), Uncallable> {
    let arguments = site.and_then(|site| site.arguments.as_deref());
    let obstacle = |method: &Method| {
        let checks_types = call.style != Style::Plain || support.declares_types();
        let unfit = checks_types
            .then(|| unfit_type(method, support, call.style))
            .flatten();
        unfit.or_else(|| misfit(method, arguments?, call.style))
    };
    let (callable, others): (Vec<_>, Vec<_>) = call
        .methods
        .iter()
        .cloned()
        .partition(|it| obstacle(it).is_none());
    let wanted = site.map_or(&[][..], |site| &site.design_calls);
    for (name, count) in wanted {
        let fits = |method: &&Method| method.name == *name && method.takes(*count);
        let is_default_constructor = *name == call.name && *count == 0;
        if !callable.iter().any(|it| fits(&it)) && !is_default_constructor {
            let missing = || {
                format!(
                    "the examples call {name} with {count} arguments, and it has no such method"
                )
            };
            return Err(Uncallable(
                others
                    .iter()
                    .find(fits)
                    .and_then(obstacle)
                    .unwrap_or_else(missing),
            ));
        }
    }
    if let ([], [first, ..]) = (&callable[..], &others[..]) {
        return Err(Uncallable(obstacle(first).unwrap_or_default()));
    }
    call.methods = callable;
    Ok(())
}

/// The one method of `Solution` that the site calls, with its overloads. In JavaScript it is a function.
fn entry_methods(all: &[Method], site: Option<&SiteCall>) -> Result<Vec<Method>, Uncallable> {
    let has_class = all
        .iter()
        .any(|method| method.class.as_deref() == Some(SOLUTION));
    let is_own = |method: &&Method| method.class.as_deref() == has_class.then_some(SOLUTION);
    let own: Vec<_> = all
        .iter()
        .filter(is_own)
        .filter(|it| !it.is_constructor() && it.name != "main")
        .collect();
    let arguments = site.and_then(|site| site.arguments.as_deref());
    let squashed = |name: &str| name.replace(['-', '_'], "").to_lowercase();
    // Each sign narrows the choice, unless no method has it.
    let signs: [&dyn Fn(&Method) -> bool; 4] = [
        &|method| method.is_public,
        &|method| {
            !own.iter()
                .any(|other| other.name != method.name && other.mentions.contains(&method.name))
        },
        &|method| arguments.is_some_and(|all| method.takes(all.len())),
        &|method| site.is_some_and(|site| squashed(&site.slug) == squashed(&method.name)),
    ];
    let mut left = own.clone();
    for sign in signs {
        if left.iter().any(|method| sign(method)) {
            left.retain(|method| sign(method));
        }
    }
    let Some(first) = left.first() else {
        return Err(Uncallable("it has no class Solution with a method".into()));
    };
    if let Some(other) = left.iter().find(|other| other.name != first.name) {
        let (one, other) = (&first.name, &other.name);
        return Err(Uncallable(format!(
            "both {one} and {other} could be the answer; name one, as in --function {one}"
        )));
    }
    Ok(own
        .iter()
        .filter(|it| it.name == first.name)
        .map(|&it| it.clone())
        .collect())
}

fn design_methods(
    all: &[Method],
    class: &str,
    site: Option<&SiteCall>,
) -> Result<Vec<Method>, Uncallable> {
    let mut methods = all.to_vec();
    // In JavaScript, a function may be the constructor.
    for method in methods
        .iter_mut()
        .filter(|it| it.name == class && it.class.is_none())
    {
        method.class = Some(class.into());
    }
    let is_called =
        |name: &String| site.is_some_and(|site| site.design_calls.iter().any(|(it, _)| it == name));
    methods.retain(|method| {
        method.class.as_deref() == Some(class) && (method.is_public || is_called(&method.name))
    });
    if methods.is_empty() {
        return Err(Uncallable(format!(
            "it has no class {class}, which the examples make"
        )));
    }
    Ok(methods)
}

/// A type in the method's signature that no driver can make or print.
fn unfit_type(method: &Method, support: &dyn Support, style: Style) -> Option<String> {
    let name = &method.name;
    let unfit = |kind| {
        let node = Some(node_shape(kind)).filter(|node| style == Style::Plain && !node.is_empty());
        node.or(unknown_class(kind)
            .or(support.unfit_type(kind, style))
            .map(String::from))
    };
    for parameter in &method.parameters {
        if let Some(kind) = unfit(&parameter.kind) {
            return Some(format!(
                "{name} takes a {kind}, which can't be made from a case"
            ));
        }
    }
    let is_printed = !method.is_constructor() && !method.is_void() && style != Style::Plain;
    if let Some(kind) = unfit(&method.returns).filter(|_| is_printed) {
        return Some(format!(
            "{name} returns a {kind}, which can't be compared with an answer"
        ));
    }
    if style == Style::Method && method.returns.is_empty() && !method.returns_value {
        return Some(format!(
            "{name} returns nothing; add its `return`, or restore the return type that the site gave you"
        ));
    }
    let has_types = method.parameters.iter().any(|it| !it.kind.is_empty());
    let follows_nodes = ["next", "left"]
        .iter()
        .any(|field| method.mentions.iter().any(|it| it == field));
    let takes_nodes = method
        .parameters
        .iter()
        .any(|it| it.name.starts_with("root") || it.name.starts_with("head"));
    (style == Style::Method && !has_types && (takes_nodes || follows_nodes && method.mentions.iter().any(|it| it == "val")))
        .then(|| format!("{name} seems to take nodes, and does not give its parameters' types; restore the signature that the site gave you"))
}

/// How the examples' values fail to fit the method. Then the site does more than pass them on.
fn misfit(method: &Method, arguments: &[(String, bool)], style: Style) -> Option<String> {
    let name = &method.name;
    let given: Vec<_> = arguments.iter().map(|(name, _)| name.as_str()).collect();
    let taken: Vec<_> = method
        .parameters
        .iter()
        .map(|it| it.name.as_str())
        .collect();
    // On Programmers, a learner often renames the parameters, and the table's order is the call's.
    let is_reordered = style == Style::Method
        && given != taken
        && given.iter().all(|name| taken.contains(name))
        && given.len() == taken.len();
    // The site never fills a parameter that the learner added, with a default, for a recursion.
    let fills_default = style == Style::Method
        && method
            .parameters
            .iter()
            .take(given.len())
            .any(|it| it.has_default && !it.name.is_empty() && !given.contains(&&*it.name));
    if !method.takes(given.len()) || is_reordered || fills_default {
        return Some(format!(
            "the examples give ({}), and {name} takes ({})",
            given.join(", "),
            taken.join(", ")
        ));
    }
    let mut pairs = method.parameters.iter().zip(arguments);
    let (node, _) = pairs
        .find(|(parameter, (_, is_list))| !is_list && !node_shape(&parameter.kind).is_empty())?;
    Some(format!(
        "{name} takes {} as a node, and the examples give only its value",
        node.name
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `arguments` are the examples' names, with `[]` after a list's.
    fn choice(extension: &str, code: &str, arguments: &str) -> String {
        let argument = |word: &str| {
            (
                word.trim_end_matches("[]").to_string(),
                word.ends_with("[]"),
            )
        };
        let site = SiteCall {
            is_leetcode: true,
            slug: "two-sum".into(),
            arguments: Some(arguments.split(' ').map(argument).collect()),
            design_calls: Vec::new(),
        };
        match choose_call(
            crate::language::of_extension(extension.as_ref()),
            code,
            SOLUTION,
            Some(&site),
        ) {
            Ok(call) => call.shapes(),
            Err(Uncallable(why)) => why,
        }
    }

    #[test]
    fn the_method_is_found_or_the_obstacle_is_named() {
        #[rustfmt::skip]
        let table = [
            ("py", "class Solution:\n  def go(self, a): return a\n  def f(self, a: List[Optional[ListNode]]) -> None:\n    def inner(a): return 1\n    self.go(a)", "a[]", r#"{"f":[["ListNode[]"],"void"]}"#),
            ("py", "class Solution(object):\n  def f(self, root):\n    \"\"\"\n    :type root: TreeNode\n    :rtype: bool\n    \"\"\"\n    return 1", "root[]", r#"{"f":[["TreeNode"],"bool"]}"#),
            ("py", "class Solution:\n  def old(self, a): return 1\nclass Solution:\n  def new(self, a): return 1", "a", r#"{"new":[[""],""]}"#),
            ("py", "class Solution:\n  def slow(self, a): return 1\n  def twoSum(self, a): return 1", "a", r#"{"twoSum":[[""],""]}"#),
            ("py", "class Solution:\n  def one(self, a): return 1\n  def two(self, a): return 1", "a", "both one and two could be the answer; name one, as in --function one"),
            ("py", "class Solution:\n  def f(self, root): return root.val", "root[]", "f seems to take nodes, and does not give its parameters' types; restore the signature that the site gave you"),
            ("py", "class Solution:\n  def f(self, node: 'Node') -> int: return 1", "node[]", "f takes a Node, which can't be made from a case"),
            ("py", "class Solution:\n  def f(self, num: int): return 0\n  def unused(self, n): return 6", "n", "both f and unused could be the answer; name one, as in --function f"),
            ("py", "class Solution:\n  def f(self, a): a.sort()", "a[]", "f returns nothing; add its `return`, or restore the return type that the site gave you"),
            ("py", "class Solution:\n  def f(self, a: ListNode, n=0): return 1", "a[] pos", "the examples give (a, pos), and f takes (a, n)"),
            ("py", "class Solution(object):\n  def f(self, a):\n    ':rtype: int'\n    print a\n    return 1", "a", "it uses Python 2's print statement, which only LeetCode provides"),
            ("py", "class Solution(object):\n  def f(self, a):\n    ':rtype: int'\n    print (a)\n    return 1", "a", r#"{"f":[[""],""]}"#),
            ("cpp", "class Solution { int dead(int a) { return 0; } public: Solution(): n{1} {} int n; vector<vector<int>> f(vector<vector<int>>& a) const { return a; } };", "a[]", r#"{"f":[[""],""]}"#),
            ("cpp", "class Solution { public: bool hasCycle(ListNode *head) { return 0; } };", "head[] pos", "the examples give (head, pos), and hasCycle takes (head)"),
            ("cpp", "class Solution { public: int f(int b, int a) { return 0; } };", "a b", "the examples give (a, b), and f takes (b, a)"),
            ("cpp", "class Solution { public: int f(map<int, int> a) { return 0; } };", "a", "f takes a map, which can't be made from a case"),
            ("java", "class Solution { int[] m = new int[3]; class In { int g(int a) { return 1; } } public TreeNode f(TreeNode root, TreeNode p) { return p; } }", "root[] p", "f takes p as a node, and the examples give only its value"),
            ("js", "/**\n * @param {ListNode[]} a\n * @return {ListNode}\n */\nvar f = function(a) { return g(a); };\nconst g = a => a[0];", "a[]", r#"{"f":[["ListNode[]"],"ListNode"]}"#),
            ("js", "async function sleep(millis) { return 1; }", "millis", "sleep returns a Promise, which can't be compared with an answer"),
            ("js", "var f = (a) => new MinPriorityQueue();", "a", "it uses MinPriorityQueue, which only LeetCode provides"),
        ];
        for (extension, code, arguments, wanted) in table {
            assert_eq!(choice(extension, code, arguments), wanted, "{code}");
        }
    }

    #[test]
    fn broken_code_never_panics() {
        proptest::proptest!(crate::testing::seeded(2000), |(code in r"((class|Solution|def|function|f|public|=|=>|[(){}:;,<>.*]|prototype|\n) ?){0,25}")| {
            for extension in ["py", "cpp", "java", "js"] {
                assert!(!choice(extension, &code, "a").is_empty());
            }
        });
    }
}
