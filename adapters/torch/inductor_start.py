"""The slow parts of Inductor's first compile, which a workers' parent does once for them all."""

import shutil

import torch._inductor.compile_fx
import torch._inductor.cpu_vec_isa
from torch._inductor import cpp_builder
from torch._inductor.exc import CppCompileError

_compile = cpp_builder.run_compile_cmd


def _compile_quickly(command: str, cwd: str) -> None:
    """The same machine code. Warnings and the default linker take a third of a kernel's time."""
    try:
        _compile(f"{command} -w -fuse-ld=gold", cwd)
    except CppCompileError:
        # Only Inductor's own command can show that the error is Inductor's.
        _compile(command, cwd)


torch._inductor.cpu_vec_isa.valid_vec_isa_list()
if shutil.which("ld.gold"):
    cpp_builder.run_compile_cmd = _compile_quickly
