"""Moved to `dialects.shaped.causes`."""

from memrefkit.dialects.shaped.causes import BadReassociation as BadReassociation
from memrefkit.dialects.shaped.causes import CastMismatch as CastMismatch
from memrefkit.dialects.shaped.causes import CountMismatch as CountMismatch
from memrefkit.dialects.shaped.causes import Field as Field
from memrefkit.dialects.shaped.causes import NonContiguous as NonContiguous
from memrefkit.dialects.shaped.causes import OutOfBounds as OutOfBounds
from memrefkit.dialects.shaped.causes import ResultMismatch as ResultMismatch
from memrefkit.dialects.shaped.causes import UnsupportedSource as UnsupportedSource
