"""Compiles every `*_kernel.py`. Without a C compiler the same files run interpreted."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

# Holds Cython's memoryview code once, which would otherwise be most of every kernel.
SHARED = "keyaudit._cython_shared"
DIRECTIVES = {
    "boundscheck": False,
    "cdivision": True,
    "initializedcheck": False,
    "language_level": 3,
    "wraparound": False,
}
GCC_FLAGS = [
    "-O3",
    "-fvisibility=hidden",
    "-g0",
    "-fno-wrapv",
    "-Wno-sign-compare",
    # Fused multiply-adds would make compiled and interpreted figures differ in the last digit.
    "-ffp-contract=off",
]


class BuildKernels(build_ext):
    """Builds all the kernels or none, since a compiled kernel can only call compiled ones."""

    def build_extensions(self):
        try:
            self.try_compiler()
            self.translate()
            super().build_extensions()
        except (CCompilerError, ExecError, PlatformError) as error:
            self.warn(f"the kernels will run interpreted, as they did not compile: {error}")
            for kernel in self.extensions:
                Path(self.get_ext_fullpath(kernel.name)).unlink(missing_ok=True)
            self.extensions = []

    def try_compiler(self):
        probe = Path(self.build_temp, "probe.c")
        probe.parent.mkdir(parents=True, exist_ok=True)
        probe.write_text("#include <Python.h>\n")
        self.compiler.compile([str(probe)], output_dir=self.build_temp)

    def translate(self):
        translated = cythonize(
            self.extensions,
            build_dir="build/cython",
            compiler_directives=DIRECTIVES,
            shared_utility_qualified_name=SHARED,
            quiet=True,
        )
        sources = {kernel.name: kernel.sources for kernel in translated}
        for kernel in self.extensions:
            kernel.sources = sources[kernel.name]


def extension(name, *sources):
    return Extension(
        name,
        list(sources),
        extra_compile_args=[] if os.name == "nt" else GCC_FLAGS,
        extra_link_args=["-s"] if sys.platform == "linux" else [],
    )


kernels = [
    extension(".".join(path.with_suffix("").parts), path.as_posix())
    for path in sorted(Path("keyaudit").rglob("*_kernel.py"))
]
data = ["py.typed", "*.bin", "*.css", "*.gz", "*.html", "*.js", "*.pxd", "*.toml"]

setup(
    packages=[*find_packages(include=["keyaudit*"]), "keyaudit.wordlists"],
    package_dir={"keyaudit": "keyaudit", "keyaudit.wordlists": "wordlists"},
    package_data={"": data},
    include_package_data=False,
    ext_modules=[extension(SHARED), *kernels],
    cmdclass={"build_ext": BuildKernels},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
