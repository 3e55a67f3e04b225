"""The walk through loops, branches and blocks."""
