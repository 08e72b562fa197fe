"""Compiles the library into a wheel."""

import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LibraryHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        switches = [f"BUILD={self.scratch.name}", "CUDA=0", "CFLAGS=-O2"]
        make = ["make", "-s", "-C", self.root]
        subprocess.run([*make, *switches, "python-library"], check=True)

        library = Path(self.scratch.name, "python/seamcarve/_library.so")
        if version == "editable":
            Path(self.root, "python/seamcarve", library.name).write_bytes(library.read_bytes())
        else:
            build_data["force_include"][str(library)] = "seamcarve/_library.so"
        # It is called through ctypes, so one wheel serves every Python.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")
