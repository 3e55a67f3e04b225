"""What the ops on memrefs and those on tensors share: slices, regroupings and their errors."""
