"""Compiles a kernel that another kernel calls no further than the caller needs.

numba treats each function as one that Python may call: it wraps it, optimises it with all that it reaches,
and emits machine code, at every level of a call tree. Here a callee is only translated, and is optimised
once, inside the kernel that Python calls. That makes a deep tree several times quicker to compile.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numba
from numba.core import codegen, compiler, registry, types
from numba.core.types.misc import unliteral

TRIED_WITH = ((0, 68),)
"""The numba versions whose internals this is known to fit. With any other, kernels compile the slow way."""


class _CalleeLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _EntryLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        # Private to this kernel, a callee loses the arguments that it does not use: most of each array's.
        for function in self._final_module.functions:
            if function.linkage.name == "linkonce_odr":
                function.linkage = "internal"
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _CalleePipeline(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., object]) -> Any:
        self.state.library = _CalleeLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.flags.no_compile = self.state.flags.no_cpython_wrapper = True
        return super().compile_extra(function)


class _EntryPipeline(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., object]) -> Any:
        self.state.library = _EntryLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class _Callee(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        # Or it would be compiled again for each constant that it is called with.
        return super().get_call_template(tuple(map(unliteral, arguments)), keywords)

    def add_overload(self, result: Any) -> None:
        # The entry point is only the key under which a caller finds the code.
        self.targetctx.insert_user_function(result.library, result.fndesc, [result.library])
        self.overloads[tuple(result.signature.args)] = result._replace(entry_point=result.library)


class _Entry(registry.CPUDispatcher):  # type: ignore[misc]
    @cached_property
    def callee(self) -> _Callee:
        return _Callee(self.py_func, targetoptions=self.targetoptions, pipeline_class=_CalleePipeline)

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self.callee)


def jit(function: Callable[..., object], options: dict[str, object]) -> Any:
    """Like `numba.njit(**options)(function)`."""
    if numba.version_info.short not in TRIED_WITH or numba.config.DISABLE_JIT:
        return numba.njit(**options)(function)
    options = options | {"nopython": True}
    return _Entry(function, targetoptions=options, pipeline_class=_EntryPipeline)
