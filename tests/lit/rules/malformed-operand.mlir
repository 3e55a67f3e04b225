// The rules leave alone an op that was not verified because its operand's op is malformed.
// RUN: not memref check %s 2>&1 | filecheck %s

// CHECK: error[verify]: 'arith.constant' op requires attribute 'value'
// CHECK: 1 error
%n = "arith.constant"() : () -> index
"gpu.launch"(%n, %n, %n, %n, %n, %n) ({})
    {operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}
    : (index, index, index, index, index, index) -> ()
