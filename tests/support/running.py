def function(parameters, body, results=""):
    """The text of a `@main`. `results` is `%a, %b : f32, f32`."""
    types = results.partition(" : ")[2]
    return f"func.func @main({parameters}) -> ({types}) {{\n{body}\nreturn {results}\n}}"
