"""`dense<...>`: its checks, its bytes and values, and its text."""

import pickle
import struct

import pytest

from memrefkit.ir.builtin.dense import DenseElementsAttr, dense_attribute
from memrefkit.ir.builtin.types import BF16, F32, I1, I8, I32, ComplexType, IntegerType, TensorType
from memrefkit.ir.diagnostics import VerifyError


def tensor(*shape, of):
    return TensorType(shape, of)


@pytest.mark.parametrize(
    ("body", "type", "data", "values"),
    [
        ("[[1, -2], [255, 0x10]]", tensor(2, 2, of=I8), b"\x01\xfe\xff\x10", [1, -2, -1, 16]),
        ("[1, // one\r\n\t- 2]", tensor(2, of=I8), b"\x01\xfe", [1, -2]),
        ("255", tensor(2, of=IntegerType(8, "u")), b"\xff\xff", [255, 255]),
        ("[-1, 7]", tensor(2, of=IntegerType(4)), b"\x0f\x07", [-1, 7]),
        ("[true, false, 1]", tensor(3, of=I1), b"\1\0\1", [1, 0, 1]),
        ('"0x05"', tensor(3, of=I1), b"\1\0\1", [1, 0, 1]),
        ("[1.0, -2.]", tensor(2, of=BF16), b"\x80\x3f\x00\xc0", [1.0, -2.0]),
        ("1.0e99", tensor(of=F32), b"\0\0\x80\x7f", [float("inf")]),
        ("(1.0, 2.0)", tensor(1, of=ComplexType(F32)), struct.pack("<2f", 1, 2), [1 + 2j]),
        ("[[], []]", tensor(2, 0, of=I32), b"", []),
    ],
)
def test_bytes_and_values(body, type, data, values):
    attribute = dense_attribute(body, type)
    assert (attribute.data, attribute.values) == (data, values)
    assert attribute == DenseElementsAttr.from_bytes(data, type)
    assert attribute == DenseElementsAttr.from_values(values, type)
    assert attribute == pickle.loads(pickle.dumps(attribute))


def test_every_spelling_of_a_splat_is_equal():
    type = tensor(40, of=I8)
    spellings = ["7", str([7] * 40), '"0x07"', f'"0x{"07" * 40}"']
    attributes = [dense_attribute(body, type) for body in spellings]
    assert len(set(attributes)) == 1
    assert all(attribute.is_splat for attribute in attributes)
    assert dense_attribute(str([7] * 39 + [8]), type) not in attributes


def test_a_list_longer_than_one_chunk():
    rows = [[(row * column) % 1000 - 500 for column in range(300)] for row in range(400)]
    attribute = dense_attribute(str(rows), tensor(400, 300, of=I32))
    assert attribute.values == [value for row in rows for value in row]
    rows[-1][-1] = 2**32
    with pytest.raises(VerifyError, match="out of range"):
        dense_attribute(str(rows), tensor(400, 300, of=I32))
    rows[200].pop()
    with pytest.raises(VerifyError, match="ranks are not consistent"):
        dense_attribute(str(rows), tensor(400, 300, of=I32))


def test_numbers_too_wide_for_decimal_are_spelt_in_hex():
    type = tensor(2, of=IntegerType(20_000))
    attribute = DenseElementsAttr.from_bytes(b"\x7f" * 2500, type)
    assert dense_attribute(attribute.literal(), type) == attribute


def test_a_huge_splat_is_never_expanded():
    attribute = dense_attribute("1", tensor(2**40, of=I32))
    assert attribute.stored_values == [1]
    assert str(attribute) == f"dense<1> : tensor<{2**40}xi32>"


@pytest.mark.parametrize(
    "body", ["[" * 20_000 + "1" + "]" * 20_000, "[" * 20_000, "1" * 5000, "[1, " + "0" * 5000 + "]"]
)
def test_limits(body):
    with pytest.raises(VerifyError, match="exceeds the limit"):
        dense_attribute(body, tensor(2, of=I32))


@pytest.mark.parametrize(
    "body",
    [
        *("[1, 2", "1, 2]", "1, 2", "[1], [2]", "]1, 2[", "[1 2]", "[1,, 2]", "[, 1]", "[1, 2,]"),
        *("[1, [2]]", "[[1], 2]", "[1, 2][]", "[[], 1]", "[1, é]", '[1, "]', "[1, 2] /", "[+1, 2]"),
        *("[1_0, 2]", "[(1, 2]", "[1), (2]", '"0x01 00 00 00"', "[1, 0x]", "[1, --2]", "[1, -0]"),
    ],
)
def test_malformed_lists(body):
    with pytest.raises(VerifyError):
        dense_attribute(body, tensor(2, of=I32))
