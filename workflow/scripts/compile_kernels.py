"""Compile one half of the kernels into the cache, so that no two fits do it at once."""

from eosinfer.inference.warming import compile_half
from study.step import step

with step() as job:
    compile_half(job.settings["part"])
    job.outputs[0].touch()
