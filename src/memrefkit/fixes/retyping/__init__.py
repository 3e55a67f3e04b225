"""Carrying a changed type through a function. This works on IR alone, and changes none of it."""
