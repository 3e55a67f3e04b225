"""Types, attributes, values, operations and diagnostics."""
