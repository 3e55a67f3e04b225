"""What each modelled op means: how it is built, verified and printed."""
