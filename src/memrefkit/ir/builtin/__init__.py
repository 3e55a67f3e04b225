"""The builtin types and attributes. They know nothing of ops."""
