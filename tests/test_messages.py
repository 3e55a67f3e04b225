"""Each message about a user's IR stands in a lit test, and so is checked word for word.

Those that no text can cause, only a call from Python, stand in `unit/test_api_*.py`.
"""

import ast
from pathlib import Path

import pytest

TESTS = Path(__file__).parent
SOURCE = TESTS.parent / "src" / "memrefkit"
PACKAGES = ["syntax", "ir", "dialects", "rules", "fixes"]
PACKAGES += ["runtime/interpreter", "comparing", "report/reasons"]
#: Its faults only send a structured op point by point, which then reports its own.
UNSHOWN = "array_body.py"

#: The calls whose first argument is a message, and the variables and keywords that hold one.
CALLS = {"error", "VerifyError", "SyntaxFault", "Refusal", "Diagnostic", "Note", "note"}
CALLS |= {"exceeded", "other_form", "Unsupported", "CannotCompare", "Constraint", "UnclearError"}
NAMES = {"message", "problem", "outdated"}
#: The lists that hold the lines under a message.
LINES = {"explanation", "help"}


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def messages_in(tree):
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=function, args=[first, *_]) if name_of(function) in CALLS:
                yield first
            case ast.Call(func=function, args=[_, second, *_]) if name_of(function) == "Fault":
                yield second
            case ast.Call(func=ast.Attribute(lines, "append"), args=[line]) if (
                name_of(lines) in LINES
            ):
                yield line
            case ast.AugAssign(target=lines, value=ast.List(more)) if name_of(lines) in LINES:
                yield from more
            case ast.Assign(targets=[target], value=value) if name_of(target) in NAMES:
                yield value
            case ast.keyword(arg=name, value=value) if name in NAMES:
                yield value


def fixed_parts(message):
    match message:
        case ast.Constant(value=str(text)):
            return [text.strip()]
        case ast.JoinedStr(values=parts):
            return [text for part in parts for text in fixed_parts(part)]
        case ast.IfExp(body=first, orelse=second) | ast.BinOp(left=first, right=second):
            return fixed_parts(first) + fixed_parts(second)
    return []


@pytest.fixture(scope="module")
def tested():
    paths = [*TESTS.glob("lit/*/*.mlir"), *TESTS.glob("lit/*/*.test")]
    paths += TESTS.glob("unit/test_api_*.py")
    return "\n".join(path.read_text(errors="replace") for path in paths)


@pytest.mark.parametrize("package", PACKAGES)
def test_each_message_has_a_test(package, tested):
    parts = [
        (f"{path.relative_to(SOURCE)}:{message.lineno}", part)
        for path in sorted((SOURCE / package).rglob("*.py"))
        if path.name != UNSHOWN
        for message in messages_in(ast.parse(path.read_text()))
        for part in fixed_parts(message)
    ]
    assert parts
    untested = [f"{place}: {part}" for place, part in parts if part not in tested]
    assert not untested, "add a case to tests/lit for:\n" + "\n".join(untested)
