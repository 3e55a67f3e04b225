"""Verifying ops: the walk, and the checks that hold for every op."""
