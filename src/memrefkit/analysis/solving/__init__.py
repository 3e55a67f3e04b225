"""Deciding what ranges leave open: by trying numbers, and then by isl."""
