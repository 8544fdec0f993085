"""Compiles every `*_kernel.py`. Without a C compiler the same files run interpreted."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

DIRECTIVES = {
    "boundscheck": False,
    "cdivision": True,
    "initializedcheck": False,
    "language_level": 3,
    "wraparound": False,
}
# Fused multiply-adds would make compiled and interpreted figures differ in the last digit.
FLAGS = (
    []
    if os.name == "nt"
    else [
        "-O3",
        "-fvisibility=hidden",
        "-g0",
        "-fno-wrapv",
        "-Wno-sign-compare",
        "-ffp-contract=off",
    ]
)

kernels = cythonize(
    [
        Extension(".".join(path.with_suffix("").parts), [path.as_posix()], extra_compile_args=FLAGS)
        for path in sorted(Path("keyaudit").rglob("*_kernel.py"))
    ],
    build_dir="build/cython",
    compiler_directives=DIRECTIVES,
    quiet=True,
)
for kernel in kernels:
    kernel.optional = True  # cythonize drops this flag, so it is set afterwards.

setup(
    packages=[*find_packages(include=["keyaudit*"]), "keyaudit.wordlists"],
    package_dir={"keyaudit": "keyaudit", "keyaudit.wordlists": "wordlists"},
    package_data={
        "": [
            "py.typed",
            "*.bin",
            "*.css",
            "*.gz",
            "*.html",
            "*.js",
            "*.lark",
            "*.pxd",
            "*.toml",
            "*.txt",
        ]
    },
    include_package_data=False,
    ext_modules=kernels,
    options={"build_ext": {"parallel": os.cpu_count()}},
)
