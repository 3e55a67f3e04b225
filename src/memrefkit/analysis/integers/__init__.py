"""Integers as terms, conditions on them, and the cheap proofs. Nothing here knows an op."""
