"""The guess model's inner loops. docs/model.md describes the model that they run.

Each `*_kernel.py` is plain Python. The `.pxd` beside it gives Cython the C types that let one
kernel call another without the GIL.
"""
