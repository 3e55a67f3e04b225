"""POSIX extended regular expressions, as LLVM reads them, in the syntax of Python's `re`."""

from __future__ import annotations

import re
import string

_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x01-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": re.escape(string.punctuation),
    "space": r" \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_PUNCTUATION_NAMES = """
    exclamation-mark quotation-mark number-sign dollar-sign percent-sign ampersand apostrophe
    left-parenthesis right-parenthesis asterisk plus-sign comma hyphen|hyphen-minus period|full-stop
    slash|solidus colon semicolon less-than-sign equals-sign greater-than-sign question-mark
    commercial-at left-square-bracket backslash|reverse-solidus right-square-bracket
    circumflex|circumflex-accent underscore|low-line grave-accent left-brace|left-curly-bracket
    vertical-line right-brace|right-curly-bracket tilde
"""
_NAMED = {"space": " ", "tab": "\t", "newline": "\n"} | {
    name: mark
    for mark, names in zip(string.punctuation, _PUNCTUATION_NAMES.split(), strict=True)
    for name in names.split("|")
}
_MARKS = {"^": r"\A", "$": r"(?:\Z)", "[[:<:]]": r"(?:\b(?=\w))", "[[:>:]]": r"(?:\b(?<=\w))"}
_SYMBOL = r"\[\..[^.]*\.\]|\[(?![:.=])|[^\[\]]"
_MEMBER = rf"\[:(\w*):\]|\[=(.[^=]*)=\]|({_SYMBOL}|\A\])(?:-({_SYMBOL}))?"
_BRACKETS = rf"\[\^?+\]?+(?:\[:\w*:\]|\[=.[^=]*=\]|{_SYMBOL})*\]"
_TOKEN = rf"\[\[:[<>]:\]\]|{_BRACKETS}|\\.|\{{\d[^}}]*\}}?|."
_MOST_REPEATS = 255


def translated(pattern: str) -> str:
    """To be compiled with `re.ASCII` and `re.DOTALL`. Raises `re.error` as LLVM would refuse it."""
    parts = []
    last = "|"
    for match in re.finditer(_TOKEN, pattern, re.DOTALL | re.ASCII):
        token = match[0]
        if _repeats(token) and (last in ("(", "|", "^") or _repeats(last)):
            raise re.error("repetition-operator operand invalid")
        if last + token in ("||", "|)", "(|"):
            raise re.error("empty (sub)expression")
        parts.append(_translated_token(token))
        last = token
    if last == "|":
        raise re.error("empty (sub)expression")
    return "".join(parts)


def _repeats(token: str) -> bool:
    return token in ("*", "+", "?") or (token[0] == "{" and len(token) > 1)


def _translated_token(token: str) -> str:
    if token in _MARKS:
        return _MARKS[token]
    if token in ("\\", "["):
        raise re.error(
            "trailing backslash (\\)" if token == "\\" else "brackets ([ ]) not balanced"
        )
    if token[0] == "[":
        negation = "^" * (token[1] == "^")
        return f"[{negation}{_members(token[1 + len(negation) : -1])}]"
    if token[0] == "\\":
        return f"(?:{token})" if token[1] in "123456789" else re.escape(token[1])
    if token[0] == "{" and len(token) > 1:
        is_bound = re.fullmatch(r"\{\d{1,9}(,\d{0,9})?\}", token)
        if not is_bound or max(map(int, re.findall(r"\d+", token))) > _MOST_REPEATS:
            raise re.error("invalid repetition count(s)")
        return token
    return token if token in ".()|*+?" else re.escape(token)


def _members(text: str) -> str:
    """The inside of `[...]`, where a backslash is itself."""
    members = []
    for match in re.finditer(_MEMBER, text, re.DOTALL):
        name, equivalent, first, last = match.groups()
        if name is not None and name not in _CLASSES:
            raise re.error("invalid character class")
        is_at_an_end = match.start() == 0 or match.end() == len(text)
        if first == "-" and (last or not is_at_an_end):
            raise re.error("invalid character range")
        ends = filter(None, [equivalent, first, last])
        members.append(_CLASSES[name] if name else "-".join(map(_character, ends)))
    return "".join(members)


def _character(symbol: str) -> str:
    name = symbol[2:-2] if symbol.startswith("[.") else symbol
    if len(name) > 1 and name not in _NAMED:
        raise re.error("invalid collating element")
    return re.escape(_NAMED.get(name, name))
