"""The findings in a log of what each pass made."""
