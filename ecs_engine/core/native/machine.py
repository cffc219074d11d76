"""Turns LLVM modules into machine code for this processor, and loads that into the process."""

import ctypes
import sys
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import llvmlite
from llvmlite import binding as llvm

_OPTIMISATION = 3
"""LLVM's highest level. The lower ones are hardly quicker to compile."""


class Code(NamedTuple):
    object_file: bytes
    imports: tuple[str, ...]
    """The functions that it may call, which are Python's and the C library's."""


@cache
def description() -> str:
    """All that decides whether code made by another process runs in this one."""
    return f"{llvmlite.__version__} {sys.version} {llvm.get_process_triple()} {_processor()}"


def assemble(sources: list[str], exports: set[str]) -> Code:
    """Link and optimise modules of LLVM assembly."""
    target = _target_machine()
    module, *others = map(llvm.parse_assembly, sources)
    for part in (module, *others):
        part.triple, part.data_layout = llvm.get_process_triple(), str(target.target_data)
    for other in others:
        module.link_in(other)
    # Private to this code, a function loses the arguments that it does not use: most of each array's.
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in exports:
            value.linkage = "internal"
    module.verify()
    passes = llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(_OPTIMISATION))
    passes.getModulePassManager().run(module, passes)
    imports = tuple(function.name for function in module.functions if function.is_declaration)
    return Code(target.emit_object(module), imports)


def load(code: Code, *exports: str) -> list[int]:
    """The addresses of its functions, which stay valid until the process ends. Raises OSError."""
    engine = _engine()
    for name in code.imports:
        _provide(name)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_file))
    engine.finalize_object()
    return [engine.get_function_address(name) for name in exports]


@cache
def _provide(name: str) -> None:
    """LLVM would end the process for a missing function, and on Windows may pick among C libraries."""
    if name.startswith("llvm."):
        # Where the processor has no instruction for llvm.sin.f64, that becomes a call to sin.
        with suppress(OSError):
            _provide(name.split(".")[1])
        return
    library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    try:
        function = (ctypes.pythonapi if name.startswith("Py") else library)[name]
    except AttributeError:
        raise OSError(f"compiled code calls {name}, which this process lacks") from None
    llvm.add_symbol(name, ctypes.cast(function, ctypes.c_void_p).value)


@cache
def _engine() -> Any:
    llvm.check_jit_execution()
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())


@cache
def _processor() -> tuple[str, str]:
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        return llvm.get_host_cpu_name(), ""


def _target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
    return target.create_target_machine(*_processor(), opt=_OPTIMISATION, reloc=relocation, jit=True)
