"""Reading ops whose syntax we do not know."""
