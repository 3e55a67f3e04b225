"""Running the tensor dialect."""

from memrefkit.runtime.interpreter.dialects.tensor import (  # noqa: F401 - each registers its handlers
    creation,
    elements,
    reshapes,
    slices,
)
