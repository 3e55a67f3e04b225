"""Diagnostics and layouts as text, JSON, SARIF and pictures."""
