"""What the bug rules know of a module, for the authors of passes. `queries` is the front."""
