cf.assert %c, "message"
cf.br ^bb1
cf.br ^bb1(%a : index)
cf.br ^bb1(%a, %b : index, f32)
cf.br ^bb1(%a, %b, %c : index, f32, f32)
cf.cond_br %c, ^bb1, ^bb2
cf.cond_br %c, ^bb1(%a : index), ^bb2
cf.cond_br %c, ^bb1, ^bb2(%a : index)
cf.cond_br %c, ^bb1(%a : index), ^bb2(%a : index)
cf.cond_br %c, ^bb1(%a, %b : index, f32), ^bb2(%a, %b : index, f32)
