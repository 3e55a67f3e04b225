"""Passes on the command line of `memref-opt`."""

from __future__ import annotations

import sys
from argparse import Namespace

from memrefkit.ir.diagnostics import MemrefkitError
from memrefkit.pass_manager.catalog import UnknownPassError, find_pass, pass_names
from memrefkit.pass_manager.dumps import Dumps
from memrefkit.pass_manager.manager import ANY, PassManager
from memrefkit.pass_manager.options import Signature
from memrefkit.pass_manager.pipeline_text import parse_pipeline
from memrefkit.phrasing import did_you_mean


def manager_for(options: Namespace, other_flags: list[str]) -> PassManager:
    pipeline, flags = options.pass_pipeline, options.pass_flags
    manager = PassManager(
        "" if pipeline is None else _checked(pipeline),
        check=options.check_each,
        compare=options.compare_each,
        verify_each=options.verify_each,
    )
    for flag in flags:
        name, _, text = flag.partition("=")
        try:
            manager.add_named(name.removeprefix("--"), text)
        except UnknownPassError:
            hint = did_you_mean(name, [*other_flags, *[f"--{name}" for name in pass_names()]])
            raise MemrefkitError(f"there is no flag or pass '{name}'{hint}") from None
    if flags and pipeline is not None:
        raise MemrefkitError("'-pass-pipeline' option can't be used with individual pass options")
    if options.mlir_print_ir_before_all or options.mlir_print_ir_after_all:
        manager.dumps = Dumps(
            sys.stderr.write,
            options.mlir_print_ir_before_all,
            options.mlir_print_ir_after_all,
            generic=options.mlir_print_op_generic,
            local_scope=options.mlir_print_local_scope,
            debug_info=options.mlir_print_debuginfo,
        )
    return manager


def _checked(pipeline: str) -> str:
    anchor, parenthesis, _ = pipeline.partition("(")
    if not (parenthesis and pipeline.rstrip().endswith(")")) or parse_pipeline(pipeline)[1:]:
        raise MemrefkitError(
            "expected pass pipeline to be wrapped with the anchor operation type, "
            "e.g. 'builtin.module(...)'"
        )
    if anchor.strip() not in ("builtin.module", ANY):
        raise MemrefkitError(f"can't run '{anchor.strip()}' pass manager on 'builtin.module' op")
    return pipeline


def describe_passes() -> str:
    lines = ["passes, which run in the order given:"]
    for name in pass_names():
        try:
            function = find_pass(name)
            summary = (function.__doc__ or "").strip().partition("\n")[0]
            options = Signature(name, function).describe_options()
        except MemrefkitError as error:
            summary, options = str(error), []
        lines += [f"  --{name:<25} {summary}".rstrip(), *(f"      {one}" for one in options)]
    return "\n".join(lines)
