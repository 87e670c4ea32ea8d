"""Has the Makefile build the extension module, so that its sources and flags stand there alone."""

import os
import re
import subprocess
import sys
from glob import glob
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class BuildByMake(build_ext):
    def build_extension(self, ext: Extension) -> None:
        module = f"{self.build_temp}/python/lockdb/_core.abi3.so"
        settings = [f"BUILD={self.build_temp}", f"PYTHON={sys.executable}"]
        subprocess.run(["make", f"-j{os.cpu_count() or 1}", *settings, module], check=True)
        destination = self.get_ext_fullpath(ext.name)
        self.mkpath(os.path.dirname(destination))
        self.copy_file(module, destination)


# These go into the source distribution.
sources: list[str] = ["Makefile", "make/python.mk", "schema.sql", "include/lockdb.h"]
sources += sorted(glob("src/**/*.[ch]", recursive=True))

setup(
    version=re.findall(r'define LOCKDB_VERSION "(.*)"', Path("include/lockdb.h").read_text())[0],
    ext_modules=[Extension("lockdb._core", sources, py_limited_api=True)],
    cmdclass={"build_ext": BuildByMake},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
