"""What several passes use. Each file beside this folder is a pass."""
