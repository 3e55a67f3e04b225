"""Running structured ops, such as those of linalg."""
