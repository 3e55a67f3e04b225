"""A verifier and IR toolkit for MLIR's memref types."""
