"""The library that passes are written with: builder, rewriter and patterns."""
