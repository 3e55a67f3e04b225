%0 = affine.apply #map(%i)
%0 = affine.apply #map(%i)[%n]
%0 = affine.min #map(%i)
%0 = affine.min #map(%i)[%n]
%0 = affine.max #map(%i)
%0 = affine.max #map(%i)[%n]
affine.for %i = 0 to 8 {}
affine.for %i = 0 to 8 {} {a = 1}
affine.for %i = 0 to 8 step 2 {}
affine.for %i = 0 to %n {}
affine.for %i = 0 to %n step 2 {}
affine.for %i = 0 to #map(%n) {}
affine.for %i = 0 to #map(%n) step 2 {}
affine.for %i = 0 to #map()[%n] {}
affine.for %i = 0 to #map()[%n] step 2 {}
affine.for %i = 0 to min #map(%n) {}
affine.for %i = 0 to min #map(%n) step 2 {}
affine.for %i = 0 to min #map(%j)[%n] {}
affine.for %i = 0 to min #map(%j)[%n] step 2 {}
affine.for %i = %a to 8 {}
affine.for %i = %a to %n {}
affine.for %i = %a to #map(%n) {}
affine.for %i = %a to #map()[%n] {}
affine.for %i = %a to min #map(%n) {}
affine.for %i = %a to min #map(%j)[%n] {}
affine.for %i = #map(%a) to 8 {}
affine.for %i = #map(%a) to 8 step 2 {}
affine.for %i = #map(%a) to %n {}
affine.for %i = #map(%a) to %n step 2 {}
affine.for %i = #map(%a) to #map(%n) {}
affine.for %i = #map(%a) to #map(%n) step 2 {}
affine.for %i = #map(%a) to #map()[%n] {}
affine.for %i = #map(%a) to #map()[%n] step 2 {}
affine.for %i = #map(%a) to min #map(%n) {}
affine.for %i = #map(%a) to min #map(%n) step 2 {}
affine.for %i = #map(%a) to min #map(%j)[%n] {}
affine.for %i = #map(%a) to min #map(%j)[%n] step 2 {}
affine.for %i = #map()[%a] to 8 {}
affine.for %i = #map()[%a] to %n {}
affine.for %i = #map()[%a] to #map(%n) {}
affine.for %i = #map()[%a] to #map()[%n] {}
affine.for %i = #map()[%a] to min #map(%n) {}
affine.for %i = #map()[%a] to min #map(%j)[%n] {}
affine.for %i = max #map(%a) to 8 {}
affine.for %i = max #map(%a) to %n {}
affine.for %i = max #map(%a) to #map(%n) {}
affine.for %i = max #map(%a) to #map()[%n] {}
affine.for %i = max #map(%a) to min #map(%n) {}
affine.for %i = max #map(%a) to min #map(%j)[%n] {}
%0 = affine.for %i = 0 to 8 iter_args(%x = %y) -> (f32) {}
%0 = affine.for %i = 0 to %n iter_args(%x = %y) -> (f32) {}
affine.parallel (%i, %j) = (0, 0) to (8, %n) {}
affine.if #set(%i) {}
affine.if #set(%i)[%n] {}
affine.if #set(%i) {} else {}
affine.if #set(%i)[%n] {} else {}
%0 = affine.load %m[] : memref<f32>
%0 = affine.load %m[%i, 0, symbol(%n)] : memref<4x4x4xf32>
%0 = affine.load %m[%i + 1, %i - 1, %i + %j, %i * 2] : memref<4x4x4x4xf32>
%0 = affine.load %m[%i * 2 + 1, %i * 2 + %j, %i + %j * 2, %i - %j] : memref<4x4x4x4xf32>
%0 = affine.load %m[%i floordiv 2, %i mod 2, %i + symbol(%n), -%i + 3] : memref<4x4x4x4xf32>
%0 = affine.linearize_index [%i, %j] by (4, %n) : index
%0 = affine.linearize_index disjoint [%i, %j] by (4, %n) : index
%0 = affine.for %i = 0 to 8 iter_args(%x = %y) -> f32 {}
affine.for %i = 0 to %n {} {a = 1}
