"""What is known of a function's values without running it.

`walk` passes over a function once. It gives each integer a term and each memref a descriptor, and
emits `events`. A listener puts a fault to `questions`, which tries ranges first and isl last.
"""
