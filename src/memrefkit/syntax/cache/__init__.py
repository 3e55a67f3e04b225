"""The parse cache: lark parses each skeleton once, and each distinct type or list is read once."""
