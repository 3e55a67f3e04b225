"""The library's ways to read text."""

from __future__ import annotations

import os
from typing import Any, cast

from memrefkit import limits
from memrefkit.dialects.builtin import ModuleOp
from memrefkit.ir.diagnostics import Diagnostic, ParseError
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.source import Source, Span
from memrefkit.syntax.cache.fragments import Fragments
from memrefkit.syntax.fault_places import fault_span
from memrefkit.syntax.files import load_source
from memrefkit.syntax.forms import find_tokens
from memrefkit.syntax.reader import read
from memrefkit.syntax.tokens import PastLimit


def parse(text: str, path: str = "<string>") -> ModuleOp:
    """Read a module, without verifying it. Raises `ParseError` for the first error in the text."""
    return _parse_source(Source(_checked(text), path))


def parse_file(path: str | os.PathLike[str]) -> ModuleOp:
    """`parse` the text of a file."""
    return _parse_source(load_source(os.fspath(path)))


def parse_type(text: str) -> Any:
    """Read a type such as `memref<4x?xf32>`. The result is of the `Type` subclass for its kind."""
    return cast("Type", _parse_element("type", text))


def parse_attribute(text: str) -> Any:
    """Read an attribute such as `affine_map<(d0) -> (d0 + 1)>`."""
    return cast("Attribute", _parse_element("attribute", text))


def _checked(text: object) -> str:
    if not isinstance(text, str):
        hint = "; see parse_file" if isinstance(text, os.PathLike) else ""
        raise ParseError(f"expected text as a str, but got {type(text).__name__}{hint}")
    return text


def _parse_source(source: Source) -> ModuleOp:
    reading = read(source)
    if reading.diagnostics:
        raise ParseError(reading.as_mlir_reports[0])
    return cast("ModuleOp", reading.module)


def _parse_element(rule: str, text: str) -> object:
    source, fragments = Source(_checked(text)), Fragments()
    try:
        tokens, _ = fragments.kinds.tokenize(text)
        return fragments.parse(rule, tokens)
    except RecursionError:
        raise ParseError(Diagnostic(limits.OUT_OF_FRAMES, rule="syntax")) from None
    except PastLimit as fault:
        raise ParseError(Diagnostic(fault.message, rule="syntax")) from None
    except SyntaxFault as fault:
        spans = list(find_tokens(source, 0, tokens, {}))
        span = fault_span(fault, tokens, spans, 0) if spans else Span(source, 0, 0)
        raise ParseError(Diagnostic(fault.message, span, rule=fault.rule)) from None
