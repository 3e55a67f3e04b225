"""Single functions that grow in one respect each, and end in the same fault."""

_LINE = "memref<?xf32, strided<[?], offset: ?>>"


def _function(statements):
    opening = f"""func.func @large(%a: memref<8xf32>, %d: memref<?xf32>, %n: index, %x: f32) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c8 = arith.constant 8 : index
      %i0 = arith.addi %n, %c0 : index
      %v0 = memref.cast %a : memref<8xf32> to {_LINE}"""
    return "\n".join([opening, *statements, "return", "}"])


_FAULT = "memref.store %x, %a[%c8] : memref<8xf32>"


def _each(count, template):
    return [template.format(k=k, j=k - 1, line=_LINE) for k in range(1, count + 1)]


def view_chain(count):
    views = _each(count, "%v{k} = memref.subview %v{j}[0] [%c8] [1] : {line} to {line}")
    return _function([*views, f"%end = memref.cast %v{count} : {_LINE} to memref<8xf32>", _FAULT])


def doubling_strides(count):
    views = _each(count, "%v{k} = memref.subview %v{j}[0] [%c1] [2] : {line} to {line}")
    return _function([*views, f"memref.copy %v{count}, %v1 : {_LINE} to {_LINE}", _FAULT])


def nested_loops(count):
    step = """scf.for %i{k} = %c0 to %i{j} step %c1 {{
      memref.store %x, %d[%i{k}] : memref<?xf32>"""
    return _function([*_each(count, step), "}" * count, _FAULT])


def nested_guards(count):
    step = """%k{k} = arith.constant -{k} : index
      %t{k} = arith.cmpi ne, %n, %k{k} : index
      scf.if %t{k} {{
      memref.store %x, %d[%n] : memref<?xf32>"""
    return _function([*_each(count, step), "}" * count, _FAULT])


def nested_frees(count):
    step = """%m{k} = memref.alloc() : memref<8xf32>
      affine.for %j{k} = 0 to 1 {{
      memref.dealloc %m{k} : memref<8xf32>"""
    return _function([*_each(count, step), "}" * count, _FAULT])


def sums(count):
    step = """%u{k} = "other.index"() : () -> index
      %i{k} = arith.addi %i{j}, %u{k} : index
      memref.store %x, %d[%i{k}] : memref<?xf32>"""
    return _function([*_each(count, step), _FAULT])


def squares(count):
    step = """%i{k} = arith.muli %i{j}, %i{j} : index
      memref.store %x, %d[%i{k}] : memref<?xf32>"""
    return _function([*_each(count, step), _FAULT])


def clamps(count):
    step = """%i{k} = affine.min affine_map<(i)[n] -> (i + 1, n floordiv 2 + {k})>(%i{j})[%n]
      memref.store %x, %d[%i{k}] : memref<?xf32>"""
    return _function([*_each(count, step), _FAULT])


def assertions(count):
    step = """%u{k} = "other.index"() : () -> index
      %t{k} = arith.cmpi ult, %u{k}, %c8 : index
      cf.assert %t{k}, "too far"
      memref.store %x, %a[%u{k}] : memref<8xf32>
      memref.store %x, %d[%u{k}] : memref<?xf32>"""
    return _function([_FAULT, *_each(count, step)])


def selections(count):
    step = """%t{k} = "other.flag"() : () -> i1
      %m{k} = memref.alloc() : memref<8xf32>
      %w{k} = memref.cast %m{k} : memref<8xf32> to {line}
      %v{k} = arith.select %t{k}, %v{j}, %w{k} : {line}
      memref.store %x, %v{k}[%c1] : {line}"""
    return _function([*_each(count, step), _FAULT])


def conditional_frees(count):
    step = """%t{k} = "other.flag"() : () -> i1
      scf.if %t{k} {{ memref.dealloc %d : memref<?xf32> }}"""
    return _function([*_each(count, step), _FAULT])


def diamonds(count):
    step = """%t{k} = "other.flag"() : () -> i1
      cf.cond_br %t{k}, ^left{k}, ^join{k}(%c0 : index)
      ^left{k}: cf.br ^join{k}(%c1 : index)
      ^join{k}(%i{k}: index): memref.store %x, %a[%i{k}] : memref<8xf32>"""
    return _function([*_each(count, step), _FAULT])


def early_exits(count):
    step = """%t{k} = "other.flag"() : () -> i1
      cf.cond_br %t{k}, ^end, ^on{k}
      ^on{k}: memref.store %x, %d[%n] : memref<?xf32>"""
    return _function([_FAULT, *_each(count, step), "cf.br ^end", "^end:"])


def loops_of_blocks(count):
    step = """cf.br ^head{k}(%c0 : index)
      ^head{k}(%i{k}: index): %t{k} = arith.cmpi slt, %i{k}, %n : index
      cf.cond_br %t{k}, ^body{k}, ^end{k}
      ^body{k}: memref.store %x, %d[%i{k}] : memref<?xf32>
      %j{k} = arith.addi %i{k}, %c1 : index
      cf.br ^head{k}(%j{k} : index)
      ^end{k}:"""
    return _function([*_each(count, step), _FAULT])


def nested_loops_of_blocks(count):
    opening = """cf.br ^head{k}(%c0 : index)
      ^head{k}(%i{k}: index): %t{k} = arith.cmpi slt, %i{k}, %c8 : index
      cf.cond_br %t{k}, ^body{k}, ^end{k}
      ^body{k}: memref.store %x, %a[%i{k}] : memref<8xf32>"""
    closing = """%j{k} = arith.addi %i{k}, %c1 : index
      cf.br ^head{k}(%j{k} : index)
      ^end{k}:"""
    return _function([*_each(count, opening), *_each(count, closing)[::-1], _FAULT])


#: Each with the largest count that the limits on input allow, or None.
KINDS = {
    view_chain: None,
    doubling_strides: None,
    nested_loops: 490,
    nested_guards: 490,
    nested_frees: 490,
    sums: None,
    squares: None,
    clamps: None,
    assertions: None,
    selections: None,
    conditional_frees: None,
    diamonds: None,
    early_exits: None,
    loops_of_blocks: None,
    nested_loops_of_blocks: None,
}
