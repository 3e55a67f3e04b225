%0 = vector.transfer_read %a[%i], %x : f32, f32
%0 = vector.transfer_read %a[%i], %x {in_bounds = [true]} : f32, f32
%0 = vector.transfer_read %a[%i], %x, %m : f32, f32
%0 = vector.transfer_read %a[%i], %x, %m {in_bounds = [true]} : f32, f32
vector.transfer_write %v, %a[%i] : vector<f32>, memref<f32>
vector.transfer_write %v, %a[%i] {in_bounds = [false], permutation_map = #a.a} : vector<f32>, memref<f32>
vector.transfer_write %v, %a[%i], %m : vector<f32>, memref<f32>
vector.transfer_write %v, %a[%i], %m {in_bounds = [true]} : vector<f32>, memref<f32>
vector.mask %m {} : f32
%0 = vector.mask %m {} : f32 -> f32
%0 = vector.mask %m, %v {} : f32 -> f32
%0 = vector.contract {iterator_types = ["parallel"], kind = #vector.kind<add>} %a, %b, %c : f32, f32 into f32
%0 = vector.contract #a.a %a, %b, %c : f32, f32 into f32
%0 = vector.outerproduct %a, %b : f32, f32
%0 = vector.outerproduct %a, %b, %c : f32, f32
%0 = vector.outerproduct %a, %b, %c {kind = #vector.kind<add>} : f32, f32
%0 = vector.contract #a.a %a, %b, %c {tag = 1} : f32, f32 into f32
%0 = vector.contract {iterator_types = []} %a, %b, %c {tag = 1} : f32, f32 into f32
%0 = vector.contract {} %a, %b, %c : f32, f32 into f32
%0 = vector.transfer_read %a[%i], %x {} : f32, f32
vector.transfer_write %v, %a[%i] {} : vector<f32>, memref<f32>
%0 = vector.reduction <add>, %v, %x fastmath<reassoc> : vector<f32> into f32
