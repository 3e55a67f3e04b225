"""What the tensor ops share."""

from __future__ import annotations

from typing import cast

from memrefkit.dialects.common import NamedResult
from memrefkit.ir.builtin.types import BaseTensorType, TensorType
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.element import Type


def as_ranked(type: Type) -> TensorType:
    if not isinstance(type, TensorType):
        raise VerifyError(f"expected a ranked tensor, but got '{type}'")
    return type


def ranked_type(value: Value) -> TensorType:
    return as_ranked(value.type)


def tensor_type(value: Value) -> BaseTensorType:
    if not isinstance(value.type, BaseTensorType):
        raise VerifyError(f"expected a tensor, but got '{value.type}'")
    return value.type


class TensorOp(NamedResult):
    is_pure = True


class RankedResultOp(TensorOp):
    @property
    def result_type(self) -> TensorType:
        return cast("TensorType", self.results[0].type)
