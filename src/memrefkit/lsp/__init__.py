"""The language server, `memref lsp`."""
