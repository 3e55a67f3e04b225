import memrefkit as mk


@mk.register_pass
def drop_returns(module):
    """Forget to return."""
    for op in module.walk("func.return"):
        op.erase()


@mk.register_pass
def refuse(module):
    raise module.walk("func.return")[0].error("is not welcome")
