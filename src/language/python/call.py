import json
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAME = "HARNESS_FUNCTION"
STYLE = "HARNESS_STYLE"
# By a method's name: its parameters' node types, and what it returns.
SHAPES = json.loads("""HARNESS_SHAPES""")
# LeetCode imports all from these, in this order, and each by its name too.
IMPORTS = "typing string re datetime collections heapq bisect copy math random statistics itertools functools operator io sys json builtins"


class ListNode:
    def __init__(self, val: "Any" = 0, next: "Any" = None) -> None:
        self.val, self.next = val, next


class TreeNode:
    def __init__(self, val: "Any" = 0, left: "Any" = None, right: "Any" = None) -> None:
        self.val, self.left, self.right = val, left, right


def made(value: "Any", shape: str, scope: "dict[str, Any]") -> "Any":
    if shape.endswith("[]"):
        return [made(item, shape[:-2], scope) for item in value]
    if not shape:
        return value
    nodes = [None if item is None else scope[shape](item) for item in value]
    rest = iter(nodes[1:])
    for node in nodes:
        if shape == "ListNode" and node is not None:
            node.next = next(rest, None)
        elif node is not None:
            node.left, node.right = next(rest, None), next(rest, None)
    return nodes[0] if nodes else None


def plain(value: "Any") -> object:
    """NumPy's numbers and arrays are taken as Python's own."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if STYLE != "plain" and hasattr(value, "left"):
        order = [value]
        for node in order:
            order += [] if node is None else [node.left, node.right]
        while order[-1] is None:
            order.pop()
        return [None if node is None else node.val for node in order]
    if STYLE != "plain" and hasattr(value, "next"):
        values = []
        while value is not None:
            values.append(value.val)
            value = value.next
        return values
    if STYLE != "plain" and hasattr(value, "__iter__"):
        return list(value)
    sys.exit(f"it returned a {type(value).__name__}; return a list, a number or a string")


def shown(value: "Any", shape: str) -> "Any":
    if shape == "bool":
        return bool(value)
    if shape.endswith("Node") and isinstance(value, list) and value:
        sys.exit(f"it returned a list; return a {shape}")
    if shape == "ListNode[]":
        return [shown(item, "ListNode") for item in value]
    return [] if value is None and shape else value


def call(function: "Any", name: str, values: "list[Any]", scope: "dict[str, Any]") -> "Any":
    shapes, result = SHAPES.get(name, ([], ""))
    shapes = shapes + [""] * len(values)
    arguments = [made(value, shapes[nth], scope) for nth, value in enumerate(values)]
    value = function(*arguments)
    if result != "void":
        return shown(value, result)
    return shown(arguments[0], shapes[0]) if STYLE == "method" else None


def as_python_2(source: bytes, scope: "dict[str, Any]") -> "Any":
    """LeetCode's `class Solution(object)` is its Python 2, where `/` rounds down and `range` gives a list."""
    import ast
    import itertools
    import math

    def divide(one: "Any", other: "Any") -> "Any":
        return one // other if isinstance(one, int) and isinstance(other, int) else one / other

    def rounded(number: float, digits: int = 0) -> float:
        return math.copysign(math.floor(abs(number) * 10.0**digits + 0.5), number) / 10.0**digits

    class Older(ast.NodeTransformer):
        def visit_Call(self, node: "Any") -> "Any":
            self.generic_visit(node)
            name = getattr(node.func, "attr", "")
            if name not in ("keys", "values", "items", "iterkeys", "itervalues", "iteritems"):
                return node
            node.func.attr = name.replace("iter", "")
            return ast.copy_location(ast.Call(ast.Name("harness_list", ast.Load()), [node], []), node)

        def visit_BinOp(self, node: "Any") -> "Any":
            self.generic_visit(node)
            if not isinstance(node.op, ast.Div):
                return node
            return ast.copy_location(
                ast.Call(ast.Name("harness_divide", ast.Load()), [node.left, node.right], []), node
            )

        def visit_AugAssign(self, node: "Any") -> "Any":
            if not isinstance(node.op, ast.Div):
                return self.generic_visit(node)
            before = ast.parse(ast.unparse(node.target), mode="eval").body
            quotient = ast.copy_location(ast.BinOp(before, ast.Div(), node.value), node)
            return ast.copy_location(ast.Assign([node.target], self.visit(quotient)), node)

    def listed(function: "Any") -> "Any":
        return lambda *arguments: list(function(*arguments))

    scope.update({function.__name__: listed(function) for function in (range, map, filter, zip)})
    scope.update(
        harness_divide=divide, xrange=range, unichr=chr, long=int, izip_longest=itertools.zip_longest
    )
    scope.update(harness_list=list, round=rounded, unicode=str, basestring=str)
    vars(sys).setdefault("maxint", sys.maxsize)
    return ast.fix_missing_locations(Older().visit(ast.parse(source)))


def prepare(source: bytes, scope: "dict[str, Any]") -> "Any":
    for name in IMPORTS.split():
        exec(f"from {name} import *", scope)  # noqa: S102
    exec(f"import {', '.join(IMPORTS.split())}", scope)  # noqa: S102
    if b"Sorted" in source:
        exec("try:\n from sortedcontainers import *\nexcept ImportError: pass", scope)  # noqa: S102
    scope.update(ListNode=ListNode, TreeNode=TreeNode)
    sys.setrecursionlimit(550_000)
    is_python_2 = b"(object):" in source and b":rtype" in source and b") ->" not in source
    return as_python_2(source, scope) if is_python_2 else source


def main() -> None:
    result = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    values = [json.loads(line) for line in sys.stdin if line.strip()]
    path = sys.argv[1]
    sys.path[0] = os.path.dirname(path)
    module = sys.modules["solver"] = type(sys)("solver")
    module.__file__ = path
    scope = vars(module)
    with open(path, "rb") as file:
        source = file.read()
    exec(compile(source if STYLE == "plain" else prepare(source, scope), path, "exec"), scope)  # noqa: S102
    if STYLE == "design":
        (_, *names), (first, *others) = values
        built: list[Any] = []
        call(lambda *arguments: built.append(scope[NAME](*arguments)), NAME, first, scope)
        # Each result is written down at once, since a later call may change the list that it returned.
        steps = (call(getattr(built[0], name), name, others[nth], scope) for nth, name in enumerate(names))
        value = [None, *(json.loads(json.dumps(step, default=plain)) for step in steps)]
    elif STYLE == "method" and hasattr(scope.get("Solution"), NAME):
        value = call(getattr(scope["Solution"](), NAME), NAME, values, scope)
    elif NAME in scope:
        value = call(scope[NAME], NAME, values, scope)
    else:
        sys.exit(f"the solver has no function {NAME}")
    with result:
        print(json.dumps(value, ensure_ascii=False, default=plain), file=result)


main()
