import json
import os
import sys


def main() -> None:
    result = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    arguments = [json.loads(line) for line in sys.stdin if line.strip()]
    sys.path[0] = os.path.dirname(sys.argv[1])
    with open(sys.argv[1], "rb") as file:
        code = compile(file.read(), sys.argv[1], "exec")
    module = type(sys)("solver")
    module.__file__ = sys.argv[1]
    sys.modules["solver"] = module
    exec(code, module.__dict__)  # noqa: S102
    function = getattr(module, "HARNESS_FUNCTION", None)
    if function is None:
        sys.exit("the solver has no function HARNESS_FUNCTION")
    value = function(*arguments)
    with result:
        print(json.dumps(value, ensure_ascii=False, default=plain), file=result)


def plain(value: object) -> object:
    """NumPy's numbers and arrays are taken as Python's own."""
    if hasattr(value, "tolist"):
        return value.tolist()
    sys.exit(f"it returned a {type(value).__name__}; return a list, a number or a string")


main()
