"""The same targets under atheris (`pip install atheris`), which follows coverage. From `tests/`:

python -m fuzz.guided --target fix --seconds 600 --finds /tmp/finds FOLDER...

It needs an editable install, since compiled modules report no coverage.
"""

import sys
from importlib import import_module
from pkgutil import walk_packages
from random import Random

import atheris

_LONGEST_INPUT = 8000


def main():
    with atheris.instrument_imports(include=["memrefkit"]):
        package = import_module("memrefkit")
        for module in walk_packages(package.__path__, "memrefkit."):
            if not module.name.startswith(("memrefkit.lsp", "memrefkit.syntax.compiled")):
                import_module(module.name)
    from fuzz.driver import attempt, make_parser, samples_and_mutator

    options = make_parser("Run a target under atheris.").parse_args()
    options.finds.mkdir(parents=True, exist_ok=True)
    samples, mutate = samples_and_mutator(options.target, options.folders)

    def mutator(data, longest, seed):
        random = Random(seed)
        if random.random() < 0.3:
            return atheris.Mutate(data, longest)
        is_fresh = random.random() < 0.3 or len(data) < 20
        return mutate(random.choice(samples) if is_fresh else data, random)[:longest]

    flags = [f"-max_total_time={options.seconds}", f"-seed={options.seed}", "-timeout=60"]
    flags += [f"-max_len={_LONGEST_INPUT}", "-len_control=0", f"-artifact_prefix={options.finds}/"]
    atheris.Setup(
        [sys.argv[0], *flags],
        lambda data: attempt(options.target, data, options.finds),
        custom_mutator=mutator,
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main()
