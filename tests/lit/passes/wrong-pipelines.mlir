// RUN: not memref-opt %s -p 'builtin.module(func.func(pack-constants))' 2>&1 | filecheck %s --check-prefix MODULE
// MODULE: error: 'func.func' op cannot run the pass 'pack-constants', which needs a 'builtin.module'

// RUN: not memref-opt %s -p 'builtin.module(func.func(func.return(cse)))' 2>&1 | filecheck %s --check-prefix ISOLATED
// RUN: %if mlir-opt %{ not mlir-opt-22 %s --pass-pipeline='builtin.module(func.func(func.return(cse)))' 2>&1 | filecheck %s --check-prefix ISOLATED %}
// ISOLATED: trying to schedule a pass on an operation not marked as 'IsolatedFromAbove'

// RUN: not %python -c "import os; os.execlp('memref-opt', 'memref-opt', r'%s', '-p', 'any(' * 201 + ')' * 201)" \
// RUN:   2>&1 | filecheck %s --check-prefix DEEP
// DEEP: the nesting of a pipeline exceeds the limit of 200

// RUN: not memref-opt %s second.mlir 2>&1 | filecheck %s --check-prefix STRAY
// STRAY: unrecognized arguments: second.mlir

func.func @f() {
  return
}
