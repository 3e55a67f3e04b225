func.func @slow(%start: index) -> index {
  %r = affine.for %i = 0 to 1000000000000 iter_args(%x = %start) -> index {
    %y = arith.muli %x, %i : index
    %z = arith.xori %y, %start : index
    affine.yield %z : index
  }
  return %r : index
}
