"""One pass a file: the function with the file's name, which is also the pass's flag."""
