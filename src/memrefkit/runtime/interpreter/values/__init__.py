"""How numbers, vectors, tensors and memory are held while a program runs."""
