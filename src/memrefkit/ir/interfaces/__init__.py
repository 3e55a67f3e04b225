"""What an op declares of its meaning. The analysis, the interpreter and the fixes ask these."""
