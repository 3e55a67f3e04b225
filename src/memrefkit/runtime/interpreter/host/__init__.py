"""Between a program and its caller: arguments, results, files and external functions."""
