"""The rules that find memory bugs: one a file, each with its text and examples."""
