gpu.launch blocks(%a, %a, %a) in (%a = %a, %a = %a, %a = %a) threads(%a, %a, %a) in (%a = %a, %a = %a, %a = %a) {}
gpu.func @k(%a: f32) {}
gpu.func @k(%a: f32) kernel {}
gpu.func @k(%a: f32) kernel attributes {a = 1} {}
gpu.launch blocks(%a, %a, %a) in (%a = %a, %a = %a, %a = %a) threads(%a, %a, %a) in (%a = %a, %a = %a, %a = %a) workgroup(%m : f32) {}
gpu.func @k(%a: f32) workgroup(%m : f32) {}
gpu.func @k(%a: f32) workgroup(%m : f32) kernel {}
gpu.func @k(%a: f32) workgroup(%m : f32) kernel attributes {a = 1} {}
gpu.launch blocks(%a, %a, %a) in (%a = %a, %a = %a, %a = %a) threads(%a, %a, %a) in (%a = %a, %a = %a, %a = %a) private(%m : f32) {}
gpu.func @k(%a: f32) private(%m : f32) {}
gpu.func @k(%a: f32) private(%m : f32) kernel {}
gpu.func @k(%a: f32) private(%m : f32) kernel attributes {a = 1} {}
gpu.launch blocks(%a, %a, %a) in (%a = %a, %a = %a, %a = %a) threads(%a, %a, %a) in (%a = %a, %a = %a, %a = %a) workgroup(%m : f32) private(%n : f32) {}
gpu.func @k(%a: f32) workgroup(%m : f32) private(%n : f32) {}
gpu.func @k(%a: f32) workgroup(%m : f32) private(%n : f32) kernel {}
gpu.func @k(%a: f32) workgroup(%m : f32) private(%n : f32) kernel attributes {a = 1} {}
gpu.launch blocks(%a, %a, %a) in (%a = %a, %a = %a, %a = %a) threads(%a, %a, %a) in (%a = %a, %a = %a, %a = %a) dynamic_shared_memory_size %a {}
%t = gpu.launch async [%a] blocks(%a, %a, %a) in (%a = %a, %a = %a, %a = %a) threads(%a, %a, %a) in (%a = %a, %a = %a, %a = %a) {}
gpu.func @k(%a: f32) -> f32 {}
gpu.warp_execute_on_lane_0(%a)[32] {}
%r = gpu.warp_execute_on_lane_0(%a)[32] -> (f32) {}
%r = gpu.warp_execute_on_lane_0(%a)[32] args(%b : f32) -> (f32) {}
gpu.launch blocks(%a, %a, %a) in (%a = %a, %a = %a, %a = %a) threads(%a, %a, %a) in (%a = %a, %a = %a, %a = %a) {} {a = 1}
