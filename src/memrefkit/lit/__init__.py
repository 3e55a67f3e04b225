"""The comments of a lit test: its `RUN:` lines, and the diagnostics that it expects."""
