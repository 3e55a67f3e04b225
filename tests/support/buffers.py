"""Hypothesis strategies for buffers."""

import math

import numpy as np
from hypothesis import strategies as st

from memrefkit.ir.builtin.types import F32, INDEX, FloatType, IntegerType, VectorType
from memrefkit.runtime import Buffer, dtype_of
from memrefkit.runtime.dtypes import DTYPE_NAMES

ELEMENT_TYPES = [
    *DTYPE_NAMES,
    INDEX,
    IntegerType(32, "s"),
    IntegerType(24),
    IntegerType(128),
    FloatType("f80"),
    VectorType([8], F32),
    VectorType([3, 2], F32),
]
element_types = st.sampled_from(ELEMENT_TYPES)
shapes = st.lists(st.sampled_from([1, 2, 3, 4, 2, 3, 0]), max_size=4).map(tuple)


def noise(shape, dtype, seed=0):
    """Every bit pattern is likely, NaNs included."""
    dtype = np.dtype(dtype)
    limit = 2 if dtype == np.bool_ else 256
    data = np.random.default_rng(seed).integers(limit, size=math.prod(shape) * dtype.itemsize)
    return data.astype(np.uint8).view(dtype).reshape(shape)


@st.composite
def buffers(draw, shape, element_type, *, broadcast=True):
    """A buffer with any order of dims, cropped, stepped, reversed or broadcast."""
    order = draw(st.permutations(range(len(shape))))
    steps = [draw(st.sampled_from([1, 1, 2, -1, -3, 0 if broadcast else 1])) for _ in shape]
    margins = [draw(st.integers(0, 1)) for _ in shape]
    outer = [n * max(abs(s), 1) + 2 * m for n, s, m in zip(shape, steps, margins, strict=True)]
    array = noise([outer[dim] for dim in order], dtype_of(element_type), draw(st.integers(0, 99)))
    array = array.transpose(np.argsort(order))
    for dim, (size, step, margin) in enumerate(zip(shape, steps, margins, strict=True)):
        for part in slice(margin, None), slice(None, None, step or 1), slice(size if step else 1):
            array = array[(slice(None),) * dim + (part,)]
    if 0 in steps:
        array = np.broadcast_to(array, shape)
    return Buffer.from_numpy(array, element_type=element_type)
