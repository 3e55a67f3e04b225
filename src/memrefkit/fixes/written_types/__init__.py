"""The edits after which the text gives values their new types."""
