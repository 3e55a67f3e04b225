linalg.add ins(%a, %b : f32, f32) outs(%c : f32)
%0 = linalg.add ins(%a, %b : f32, f32) outs(%c : f32) -> f32
linalg.add {a = 1} ins(%a, %b : f32, f32) outs(%c : f32)
%0 = linalg.add {a = 1} ins(%a, %b : f32, f32) outs(%c : f32) -> f32
linalg.matmul ins(%a, %b : f32, f32) outs(%c : f32)
%0 = linalg.matmul ins(%a, %b : f32, f32) outs(%c : f32) -> f32
linalg.matmul {a = 1} ins(%a, %b : f32, f32) outs(%c : f32)
%0 = linalg.matmul {a = 1} ins(%a, %b : f32, f32) outs(%c : f32) -> f32
linalg.matmul indexing_maps = [#a.a] ins(%a, %b : f32, f32) outs(%c : f32)
%0 = linalg.matmul indexing_maps = [#a.a] ins(%a, %b : f32, f32) outs(%c : f32) -> f32
linalg.matmul indexing_maps = [#a.a] {a = 1} ins(%a, %b : f32, f32) outs(%c : f32)
%0 = linalg.matmul indexing_maps = [#a.a] {a = 1} ins(%a, %b : f32, f32) outs(%c : f32) -> f32
linalg.elementwise kind=#a.a ins(%a, %b : f32, f32) outs(%c : f32)
%0 = linalg.elementwise kind=#a.a ins(%a, %b : f32, f32) outs(%c : f32) -> f32
linalg.elementwise kind=#a.a {a = 1} ins(%a, %b : f32, f32) outs(%c : f32)
%0 = linalg.elementwise kind=#a.a {a = 1} ins(%a, %b : f32, f32) outs(%c : f32) -> f32
linalg.elementwise kind=#a.a indexing_maps = [#a.a] ins(%a, %b : f32, f32) outs(%c : f32)
%0 = linalg.elementwise kind=#a.a indexing_maps = [#a.a] ins(%a, %b : f32, f32) outs(%c : f32) -> f32
linalg.elementwise kind=#a.a indexing_maps = [#a.a] {a = 1} ins(%a, %b : f32, f32) outs(%c : f32)
%0 = linalg.elementwise kind=#a.a indexing_maps = [#a.a] {a = 1} ins(%a, %b : f32, f32) outs(%c : f32) -> f32
linalg.add ins(%a : f32) outs(%c : f32) {a = 1}
%0 = linalg.add ins(%a : f32) outs(%c : f32) -> (f32)
linalg.generic {a = 1} ins(%a : f32) outs(%c : f32) {}
%0 = linalg.generic {a = 1} ins(%a : f32) outs(%c : f32) {} -> f32
%0:2 = linalg.generic {a = 1} ins(%a : f32) outs(%c : f32) {} -> (f32, f32)
linalg.generic {a = 1} ins(%a : f32) outs(%c : f32) attrs = {a = 1} {}
%0 = linalg.generic {a = 1} ins(%a : f32) outs(%c : f32) attrs = {a = 1} {} -> f32
%0:2 = linalg.generic {a = 1} ins(%a : f32) outs(%c : f32) attrs = {a = 1} {} -> (f32, f32)
linalg.generic {a = 1} outs(%c : f32) {}
%0 = linalg.generic {a = 1} outs(%c : f32) {} -> f32
%0:2 = linalg.generic {a = 1} outs(%c : f32) {} -> (f32, f32)
linalg.generic {a = 1} outs(%c : f32) attrs = {a = 1} {}
%0 = linalg.generic {a = 1} outs(%c : f32) attrs = {a = 1} {} -> f32
%0:2 = linalg.generic {a = 1} outs(%c : f32) attrs = {a = 1} {} -> (f32, f32)
linalg.generic #a.a ins(%a : f32) outs(%c : f32) {}
%0 = linalg.generic #a.a ins(%a : f32) outs(%c : f32) {} -> f32
%0:2 = linalg.generic #a.a ins(%a : f32) outs(%c : f32) {} -> (f32, f32)
linalg.generic #a.a ins(%a : f32) outs(%c : f32) attrs = {a = 1} {}
%0 = linalg.generic #a.a ins(%a : f32) outs(%c : f32) attrs = {a = 1} {} -> f32
%0:2 = linalg.generic #a.a ins(%a : f32) outs(%c : f32) attrs = {a = 1} {} -> (f32, f32)
linalg.generic #a.a outs(%c : f32) {}
%0 = linalg.generic #a.a outs(%c : f32) {} -> f32
%0:2 = linalg.generic #a.a outs(%c : f32) {} -> (f32, f32)
linalg.generic #a.a outs(%c : f32) attrs = {a = 1} {}
%0 = linalg.generic #a.a outs(%c : f32) attrs = {a = 1} {} -> f32
%0:2 = linalg.generic #a.a outs(%c : f32) attrs = {a = 1} {} -> (f32, f32)
linalg.map { a.a } ins(%a : f32) outs(%c : f32)
linalg.map { a.a {a = 1} } ins(%a : f32) outs(%c : f32)
linalg.map ins(%a : f32) outs(%c : f32) (%x: f32) {}
linalg.map outs(%c : f32) (%x: f32) {}
linalg.map outs(%c : f32) () {}
linalg.reduce { a.a } ins(%a : f32) outs(%c : f32) dimensions = [0]
linalg.reduce ins(%a : f32) outs(%c : f32) dimensions = [0] (%x: f32) {}
linalg.transpose ins(%a : f32) outs(%c : f32) permutation = [0]
linalg.broadcast ins(%a : f32) outs(%c : f32) dimensions = [0]
linalg.generic {
  a = 1} ins(%a : f32) outs(%c : f32) {}
%0 = linalg.generic {
  a = 1} ins(%a : f32) outs(%c : f32) {} -> f32
%0:2 = linalg.generic {
  a = 1} ins(%a : f32) outs(%c : f32) {} -> (f32, f32)
linalg.generic {
  a = 1} outs(%c : f32) {}
%0 = linalg.generic {
  a = 1} outs(%c : f32) {} -> f32
linalg.matmul indexing_maps = [
  #a.a, #a.a, #a.a] ins(%a : f32) outs(%c : f32)
%0 = linalg.matmul indexing_maps = [
  #a.a, #a.a, #a.a] ins(%a : f32) outs(%c : f32) -> f32
linalg.matmul {tag} ins(%a : f32) outs(%c : f32)
%0 = linalg.matmul {tag} ins(%a : f32) outs(%c : f32) -> f32
