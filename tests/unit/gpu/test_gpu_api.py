"""Building the ops of gpu, index and ub."""

import pytest

import memrefkit as mk
from memrefkit.dialects import func, gpu, index, ub
from memrefkit.ir import registry
from memrefkit.ir.builtin.attributes import UNIT
from memrefkit.ir.builtin.types import F16, I32, INDEX
from support.differential import differences


def _module():
    tile, any_rank = mk.parse_type("memref<16x16xf16>"), mk.parse_type("memref<*xf16>")
    module = mk.ModuleOp.build()
    module.set_attribute("gpu.container_module", UNIT)
    kernels = module.body.insert(gpu.ModuleOp.build("kernels"))
    kernel = kernels.body.insert(gpu.FuncOp.build("k", [tile], kernel=True, workgroup=[tile]))
    host = module.body.insert(func.FuncOp.build("host", [any_rank, F16]))

    def add(op):
        block.insert(op, block.last if block.last and block.last.is_terminator else None)
        return op.results[0] if op.results else None

    block = kernel.body.blocks[0]
    for definition in registry.ops_of("gpu").values():
        if issubclass(definition, gpu.ids.QueryOp):
            at = add(definition.build(upper_bound=8))
    for definition in registry.ops_of("index").values():
        if issubclass(definition, index.BinaryOp):
            add(definition.build(at, at))
    word = add(index.CastSOp.build(at, I32))
    a, b, c = (
        add(gpu.SubgroupMmaLoadMatrixOp.build(type, kernel.arguments[0], [at, at], 16))
        for type in (gpu.MMAMatrixType([16, 16], F16, f"{role}Op") for role in "ABC")
    )
    half = add(gpu.SubgroupMmaExtractThreadLocalOp.build(c, [at]))
    for op in (
        index.CastUOp.build(word),
        index.CmpOp.build("ult", at, at),
        index.SizeOfOp.build(),
        index.BoolConstantOp.build(True),
        ub.PoisonOp.build(INDEX),
        gpu.BarrierOp.build(),
        gpu.AllReduceOp.build("add", word),
        gpu.SubgroupReduceOp.build("mul", half, 4),
        gpu.ShuffleOp.build("xor", half, word, word),
        gpu.RotateOp.build(half, 1, 4),
        gpu.SubgroupBroadcastOp.build(half, word),
        gpu.PrintfOp.build("%d", [word]),
        gpu.DynamicSharedMemoryOp.build(),
        gpu.WarpExecuteOnLane0Op.build(at, 32),
        gpu.SubgroupMmaComputeOp.build(a, b, c),
        gpu.SubgroupMmaConstantMatrixOp.build(c.type, half),
        gpu.SubgroupMmaInsertThreadLocalOp.build(half, c, [at]),
        gpu.SubgroupMmaElementwiseOp.build("addf", [c, c]),
        gpu.SubgroupMmaStoreMatrixOp.build(c, kernel.workgroup_memory[0], [at, at], 16, True),
        gpu.ReturnOp.build(),
    ):
        add(op)
    block = host.body.blocks[0]
    sizes, token = [add(index.ConstantOp.build(2))] * 3, add(gpu.WaitOp.build(is_async=True))
    memory, word = add(gpu.AllocOp.build(tile, after=[token])), add(ub.PoisonOp.build(I32))
    for op in (
        gpu.SetDefaultDeviceOp.build(word),
        gpu.HostRegisterOp.build(host.arguments[0]),
        gpu.HostUnregisterOp.build(host.arguments[0]),
        gpu.MemsetOp.build(memory, host.arguments[1]),
        gpu.MemcpyOp.build(memory, memory, after=[]),
        gpu.LaunchOp.build(sizes, sizes, private=[tile]),
        gpu.LaunchFuncOp.build(kernel, sizes, sizes, [memory], after=[token]),
        gpu.DeallocOp.build(memory),
        ub.UnreachableOp.build(),
    ):
        add(op)
    return module


def test_every_op_can_be_built():
    module = _module()
    assert module.verify() == []
    names = {name for dialect in ("gpu", "index", "ub") for name in registry.ops_of(dialect)}
    assert names <= {op.name for op in module.walk()}
    assert str(mk.parse(str(module))) == str(module)


@pytest.mark.oracle
def test_built_ops_print_as_in_mlir():
    assert not differences([str(_module())], generic=True)
