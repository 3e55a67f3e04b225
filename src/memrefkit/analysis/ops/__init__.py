"""What the walk does at an op, by the interfaces that the op has."""
