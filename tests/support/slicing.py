"""Hypothesis strategies for views of NumPy arrays."""

from hypothesis import strategies as st


def keys(shape, *, integers=True):
    """Basic indices for an array of this shape."""

    def entry(size):
        return (
            st.slices(size) | st.integers(-size, size - 1) if size and integers else st.slices(size)
        )

    return st.tuples(*map(entry, shape))


@st.composite
def groupings(draw, rank):
    """The dims, cut into consecutive groups."""
    groups = []
    for dim in range(rank):
        if not groups or draw(st.booleans()):
            groups.append([])
        groups[-1].append(dim)
    return groups
