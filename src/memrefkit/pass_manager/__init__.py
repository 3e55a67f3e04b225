"""Running passes: their options, their nesting, and what is checked and printed around each."""
