"""The `memref` and `memref-opt` commands."""
