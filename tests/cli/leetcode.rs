//! LeetCode's conventions, in each language that is called.

use crate::support::*;

fn folder(examples: &[(&str, &str)]) -> Lab {
    let mut readme =
        String::from("<h2><a href=\"https://leetcode.com/problems/a/\">1. A</a></h2>\n");
    for (input, output) in examples {
        readme += &format!("<pre><b>Input:</b> {input}\n<b>Output:</b> {output}\n</pre>\n");
    }
    let lab = Lab::new();
    lab.write("README.md", readme);
    lab
}

/// Each source passes the first example, and fails the second, whose answer is wrong.
#[track_caller]
fn is_called(input: &str, [right, wrong]: [&str; 2], sources: [&str; 4]) {
    let lab = folder(&[(input, right), (input, wrong)]);
    for (name, code) in ["a.py", "a.cpp", "a.java", "a.js"].into_iter().zip(sources) {
        lab.write(name, code);
    }
    lab.judge("--no-diagnosis")
        .verdicts("AC WA AC WA AC WA AC WA");
}

#[test]
#[ignore = "needs g++, Java, Node.js and Python"]
fn nodes_are_made_and_printed_with_the_sites_imports() {
    is_called(
        "root = [1,null,2,3], head = [7,8]",
        ["[3,8]", "[3]"],
        [
            "class Solution:\n  def f(self, root: Optional[TreeNode], head: Optional[ListNode]) -> Optional[ListNode]:\n    return ListNode(deque([root.right.left.val]).pop(), head.next)",
            "class Solution { public: ListNode* f(TreeNode* root, ListNode* head) { queue<int> q; q.push(root->right->left->val); return new ListNode(q.front(), head->next); } };",
            "class Solution { public ListNode f(TreeNode root, ListNode head) { return new ListNode(List.of(root.right.left.val).get(0), head.next); } }",
            "/**\n * @param {TreeNode} root\n * @param {ListNode} head\n * @return {ListNode}\n */\nvar f = function(root, head) { return new ListNode(root.right.left.val, head.next); };",
        ],
    );
}

#[test]
#[ignore = "needs g++, Java, Node.js and Python"]
fn a_method_that_returns_nothing_is_judged_by_its_argument() {
    is_called(
        r#"s = ["a","b"], k = 1"#,
        [r#"["b","b"]"#, r#"["a","b"]"#],
        [
            "class Solution:\n  def f(self, s: List[str], k: int) -> None: s[0] = self.at(s, k)\n  def at(self, s, k): return s[k]",
            "class Solution { public: void f(vector<char>& s, int k) { s[0] = at(s, k); } char at(vector<char>& s, int k) { return s[k]; } };",
            "class Solution { public char at(char[] s, int k) { return s[k]; } public void f(char[] s, int k) { s[0] = at(s, k); } }",
            "/**\n * @param {character[]} s\n * @param {number} k\n * @return {void}\n */\nvar f = function(s, k) { s[0] = at(s, k); };\nfunction at(s, k) { return s[k]; }",
        ],
    );
}

#[test]
#[ignore = "needs g++, Java, Node.js and Python"]
fn a_design_problem_is_a_list_of_calls() {
    let input = "\n[\"Tally\",\"add\",\"half\"]\n[[2],[3],[]]";
    is_called(
        input,
        ["[null,null,2.50000]", "[null,null,2.50100]"],
        [
            "class Tally:\n  def __init__(self, n: int): self.n = n\n  def add(self, k: int) -> None: self.n += k\n  def half(self) -> float: return self.n / 2",
            "class Tally { int n; public: Tally(int n): n(n) {} void add(int k) { n += k; } double half() { return n / 2.0; } };",
            "class Tally { int n; public Tally(int n) { this.n = n; } public void add(int k) { n += k; } public double half() { return n / 2.0; } }",
            "var Tally = function(n) { this.n = n; };\nTally.prototype.add = function(k) { this.n += k; };\nTally.prototype.half = function() { return this.n / 2; };",
        ],
    );
}

#[test]
#[ignore = "needs Python"]
fn a_design_problems_class_may_be_called_solution() {
    let lab = folder(&[("[\"Solution\",\"get\"]\n[[2],[]]", "[null,2]")]);
    let code = "class Solution:\n  def __init__(self, n: int): self.n = n\n  def get(self) -> int: return self.n";
    lab.write("a.py", code).judge("").verdicts("AC");
}

#[test]
#[ignore = "needs Python"]
fn a_shape_that_cant_be_called_is_named_and_is_no_failure() {
    let lab = folder(&[("head = [3,2], pos = 1", "true")]);
    lab.write(
        "a.py",
        "class Solution:\n  def hasCycle(self, head: ListNode) -> bool: return False",
    );
    lab.judge("")
        .verdicts("JE")
        .exits(2)
        .says("the examples give (head, pos), and hasCycle takes (head)");
}

#[test]
#[ignore = "needs Python"]
fn only_the_sites_python_2_rounds_a_division_down() {
    let lab = folder(&[("n = 7", "3")]);
    let body = "  def f(self, n):\n    \"\"\"\n    :rtype: int\n    \"\"\"\n    return n / 2";
    lab.write("a.py", format!("class Solution(object):\n{body}"))
        .judge("")
        .verdicts("AC");
    lab.write("a.py", format!("class Solution:\n{body}"))
        .judge("")
        .verdicts("WA");
}

#[test]
#[ignore = "needs Python"]
fn the_sites_python_2_has_lists_for_iterators_and_rounds_a_half_up() {
    let code = "class Solution(object):\n  def f(self, n):\n    ':rtype: int'\n    d = {n: 1}\n    return d.keys()[0] + len(list(d.iteritems())) + round(0.5)";
    folder(&[("n = 7", "9")])
        .write("a.py", code)
        .judge("")
        .verdicts("AC");
}

#[test]
#[ignore = "needs Python"]
fn only_a_decimal_answer_has_a_tolerance_and_a_list_is_no_node() {
    let code = "class Solution:\n  def f(self, n: int) -> int: return n / 1 + 0.5";
    folder(&[("n = 900000000", "900000000")])
        .write("a.py", code)
        .judge("")
        .verdicts("WA");
    folder(&[("n = 900000000", "900000000.00000")])
        .write("a.py", code)
        .judge("")
        .verdicts("AC");
    let code = "class Solution:\n  def f(self, n: int) -> ListNode: return [n]";
    folder(&[("n = 1", "[1]")])
        .write("a.py", code)
        .judge("")
        .verdicts("RE")
        .says("return a ListNode");
    let lab = Lab::new();
    lab.feed("add", "Input: n = -10\nOutput: 0.00098\n")
        .exits(0);
    lab.write(
        "a.py",
        "class Solution:\n  def f(self, n: int) -> float: return 2 ** n",
    )
    .judge("")
    .verdicts("AC");
}

#[test]
fn a_paste_in_another_order_than_the_readmes_is_refused() {
    let lab = folder(&[("x = 2, n = 3", "8")]);
    lab.feed("add", "Input: n = 2, x = 3\nOutput: 9\n")
        .exits(2)
        .warns("order: x, n");
    lab.feed("add", "Input: x = 3, n = 2\nOutput: 9\n").exits(0);
    assert_eq!(lab.read("cases/1.in"), "3\n2\n");
}

#[test]
#[ignore = "needs Python"]
fn a_module_that_only_the_site_has_is_not_the_solvers_fault() {
    let lab = folder(&[("n = 7", "7")]);
    // With -S, Python finds no installed package.
    lab.write(
        "harness.toml",
        "[language.python]\nrun = 'python3 -S {source}'",
    );
    let class = "class Solution:\n  def f(self, n: int) -> int: return n";
    lab.write("a.py", format!("import numpy\n{class}"));
    lab.judge("").verdicts("JE").says("`numpy` is needed");
    lab.write("a.py", format!("import nunpy\n{class}"));
    lab.judge("").verdicts("RE");
}

#[test]
#[ignore = "needs Python"]
fn a_pasted_example_becomes_a_case() {
    let lab = Lab::new();
    lab.feed(
        "add",
        "Example 1:\n\nInput: s = \"a, k = 1\", k = 2\nOutput: 10\nExplanation: 8 + 2\n",
    )
    .exits(0);
    assert_eq!(lab.read("cases/1.in"), "\"a, k = 1\"\n2\n");
    lab.write(
        "a.py",
        "class Solution:\n  def f(self, s: str, k: int) -> int: return len(s) + k",
    );
    lab.judge("").verdicts("AC");
    lab.feed("add", "Input: n = 1\nOutput: 2, nums = [1,_]\n")
        .exits(2)
        .warns("line 2");
    // A program's own prompts are no example of LeetCode's.
    let lab = Lab::new();
    lab.feed("add", "Input: 3\n---\nOutput: 4\n").exits(0);
    assert_eq!(lab.read("cases/1.in"), "Input: 3\n");
}
