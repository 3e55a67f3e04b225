- id: memref-check
  name: memref check
  description: Verify MLIR files and find memory bugs. With the argument --fix, repair their layouts.
  entry: memref check --force-exclude
  language: python
  files: \.mlir$
  require_serial: true # it uses every core itself
