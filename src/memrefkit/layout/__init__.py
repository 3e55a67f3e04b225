"""The algebra of layouts: affine maps, strides, views and rank reduction. It knows no IR."""
