"""The ops whose interfaces do not say all that they do. Each module loads with its dialect."""
