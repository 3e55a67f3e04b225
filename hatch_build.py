"""The build step: generate the parser's tables and common trees from `grammar/`."""

import os
import subprocess
import sys

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Precompile(BuildHookInterface):
    def initialize(self, version, build_data):
        sources = os.path.join(self.root, "src")
        program = (
            "import sys; sys.path.insert(0, sys.argv[1]);"
            "from memrefkit.syntax.precompile import precompile; precompile()"
        )
        subprocess.run([sys.executable, "-B", "-c", program, sources], check=True)
        if version != "editable":
            build_data["artifacts"].append("src/memrefkit/syntax/compiled")
            build_data["force_include"]["grammar"] = "memrefkit/grammar"
