def launch(body, blocks, threads, memory=""):
    """The text of a `gpu.launch`, whose ids are `%bx` to `%tz`. Sizes that are left out are 1."""
    lines, levels = [], []
    for word, sizes in ("blocks", blocks), ("threads", threads):
        names = [f"%{word[0]}{axis}" for axis in "xyz"]
        for name, size in zip(names, [*sizes, 1, 1], strict=False):
            lines.append(f"{name}.count = arith.constant {size} : index")
        pairs = ", ".join(f"{name}.size = {name}.count" for name in names)
        levels.append(f"{word}({', '.join(names)}) in ({pairs})")
    return "\n".join(
        [*lines, f"gpu.launch {' '.join(levels)} {memory} {{", body, "gpu.terminator }"]
    )
