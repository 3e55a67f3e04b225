"""The walk through calls and launches, and the bounds on its work."""
