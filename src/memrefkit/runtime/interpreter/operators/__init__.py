"""What each operator computes: of single numbers, and with the same results of whole arrays."""
