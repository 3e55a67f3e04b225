"""The names that ops have without their dialect, and in other releases."""

from __future__ import annotations


def _in(dialect: str, names: str) -> dict[str, str]:
    return {name: f"{dialect}.{name}" for name in names.split()}


#: Names that release 22 reads with no prefix, directly in a module or in a function.
SHORT_NAMES = {
    **_in("builtin", "module unrealized_conversion_cast"),
    **_in("func", "return call call_indirect"),
}

#: January 2021, when these ops were in the standard dialect.
NAMES_OF_2021 = {
    "func": "func.func",
    "memref_cast": "memref.cast",
    "memref_reinterpret_cast": "memref.reinterpret_cast",
    "memref_reshape": "memref.reshape",
    "global_memref": "memref.global",
    "get_global_memref": "memref.get_global",
    **_in(
        "memref",
        "alloc alloca assume_alignment atomic_rmw atomic_yield dealloc dim dma_start dma_wait "
        "generic_atomic_rmw load prefetch rank store subview transpose view",
    ),
    **_in("cf", "assert br cond_br switch"),
    **_in(
        "arith",
        "addf addi cmpf cmpi constant divf fptosi fptoui index_cast mulf muli negf remf select "
        "sitofp subf subi trunci uitofp",
    ),
    **_in("math", "absf atan atan2 copysign cos exp exp2 log log10 log2 powf rsqrt sin sqrt tanh"),
    "and": "arith.andi",
    "or": "arith.ori",
    "xor": "arith.xori",
    "ceildivi_signed": "arith.ceildivsi",
    "floordivi_signed": "arith.floordivsi",
    "divi_signed": "arith.divsi",
    "divi_unsigned": "arith.divui",
    "remi_signed": "arith.remsi",
    "remi_unsigned": "arith.remui",
    "shift_left": "arith.shli",
    "shift_right_signed": "arith.shrsi",
    "shift_right_unsigned": "arith.shrui",
    "sexti": "arith.extsi",
    "zexti": "arith.extui",
    "fpext": "arith.extf",
    "fptrunc": "arith.truncf",
    "ceilf": "math.ceil",
    "floorf": "math.floor",
}

BARE_NAMES = {**NAMES_OF_2021, **SHORT_NAMES}

#: Every name that stands for an op of another name in release 22.
FULL_NAMES = {
    **BARE_NAMES,
    **{f"std.{name}": full for name, full in BARE_NAMES.items()},
    "builtin.func": "func.func",
    "arith.maxf": "arith.maximumf",
    "arith.minf": "arith.minimumf",
    "math.abs": "math.absf",
    "bufferization.to_memref": "bufferization.to_buffer",
    "memref.buffer_cast": "bufferization.to_buffer",
    "memref.clone": "bufferization.clone",
    "memref.tensor_load": "bufferization.to_tensor",
    "tensor.pack": "linalg.pack",
    "tensor.unpack": "linalg.unpack",
    "linalg.init_tensor": "tensor.empty",
    "linalg.tensor_collapse_shape": "tensor.collapse_shape",
    "linalg.tensor_expand_shape": "tensor.expand_shape",
}

#: Ops that release 22 has in a modelled dialect, and that we leave opaque.
UNMODELLED = frozenset(
    _in(
        "gpu",
        "binary create_2to4_spmat create_bsr create_coo create_coo_aos create_csc create_csr "
        "create_dn_tensor destroy_dn_tensor destroy_sp_mat sddmm sddmm_buffer_size "
        "set_csr_pointers spgemm_copy spgemm_create_descr spgemm_destroy_descr "
        "spgemm_work_estimation_or_compute spmat_get_size spmm spmm_buffer_size spmv "
        "spmv_buffer_size",
    ).values()
)

#: Ops that other releases have in a modelled dialect. They are opaque, and no misspelling.
OTHER_RELEASES = frozenset(
    {
        "memref.tensor_store",
        *_in("scf", "foreach_thread foreach_thread.perform_concurrently").values(),
        *_in("arith", "addui_carry subui_extended").values(),
    }
)
