"""Which elements the entries of the log touch, and how those meet."""
