"""The library that passes are written with: builder, rewriter, patterns and pass manager."""
