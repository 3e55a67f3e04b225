scf.for %i = %a to %b step %c {}
scf.for %i = %a to %b step %c {} {unroll}
scf.for %i = %a to %b step %c : i32 {}
%0 = scf.for %i = %a to %b step %c iter_args(%x = %y) -> (f32) {}
%0 = scf.for %i = %a to %b step %c iter_args(%x = %y) -> f32 {}
%0 = scf.for %i = %a to %b step %c iter_args(%x = %y) -> (f32) : i32 {}
%0:2 = scf.for %i = %a to %b step %c iter_args(%x = %y, %z = %w) -> (f32, f32) {}
scf.if %c {}
scf.if %c {} else {}
%0 = scf.if %c -> (f32) {} else {}
%0 = scf.if %c -> f32 {} else {}
scf.while : () -> () {} do {}
%0 = scf.while (%x = %y) : (index) -> index {} do {}
%0:2 = scf.while (%x = %y, %z = %w) : (index, f32) -> (index, f32) {} do {}
scf.execute_region {}
%0 = scf.execute_region -> f32 {}
scf.parallel (%i) = (%a) to (%b) step (%c) {}
%0 = scf.parallel (%i) = (%a) to (%b) step (%c) init (%x) -> f32 {}
scf.reduce
scf.reduce(%a : f32) {}
scf.forall (%i, %j) in (4, %n) {}
scf.forall (%i) in (4) {} {mapping = [#gpu.thread<x>]}
scf.forall (%i) = (0) to (%n) step (4) {}
scf.forall (%i) = (0) to (%n) step (4) {} {mapping = [#gpu.thread<x>]}
%0 = scf.forall (%i) in (4) shared_outs(%x = %y) -> (tensor<4xf32>) {}
%0 = scf.forall (%i) = (0) to (8) step (4) shared_outs(%x = %y) -> (tensor<4xf32>) {}
%0 = scf.forall (%i) in (4) shared_outs(%x = %y) -> tensor<4xf32> {}
%0 = scf.forall (%i) in (4) shared_outs(%x = %y) -> (tensor<4xf32>) {} {mapping = [#gpu.thread<x>]}
%0 = scf.forall (%i) = (0) to (8) step (4) shared_outs(%x = %y) -> (tensor<4xf32>) {} {mapping = [#gpu.thread<x>]}
%0 = scf.for %i = %a to %b step %c iter_args(%x = %y) -> (f32) {} {unroll}
scf.parallel (%i) = (%a) to (%b) step (%c) {} {mapping = []}
