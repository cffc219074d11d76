"""Has numba translate a kernel, and all that it calls, into LLVM's language.

numba treats each function as one that Python may call: it wraps it, optimises it with all that it reaches,
and emits machine code, at every level of a call tree. Here each is only translated, and the tree is
optimised once. That makes a deep tree several times quicker to compile.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from numba import types
from numba.core import cgutils, codegen, compiler, registry
from numba.core.types.misc import unliteral
from numba.extending import typeof_impl

from ecs_engine.core.jit import Kernel, mode
from ecs_engine.core.native.signature import ALIGNED, CONTIGUOUS, WRITABLE, ArrayForm, Form, TupleForm

TRIED_WITH = ((0, 68),)
"""The numba versions whose internals this is known to fit. With any other, kernels compile the slow way."""

_NEEDLESS_PASSES = ("inline_closure_likes", "nopython_rewrites")
"""They serve closures, comprehensions and sums of whole arrays, which no kernel has."""


def translate(kernel: Kernel, forms: tuple[Form, ...]) -> tuple[Any, list[str]]:
    """numba's CompileResult, and modules of LLVM assembly that hold the kernel and all that it calls."""
    dispatcher, kinds = _dispatcher(kernel), tuple(map(_numba_type, forms))
    dispatcher.compile(kinds)
    translation = dispatcher.overloads[kinds]
    libraries, sources = [translation.library], []
    for library in libraries:
        if isinstance(library, _Library):
            sources += library.sources
            libraries += [callee for callee in library.callees if callee not in libraries]
        else:
            sources.append(library.get_llvm_str())
    return translation, sources


# CPython keeps frames in small chunks, and maps and unmaps one each time that numba's recursion crosses an
# edge, which takes a tenth of a compile. A huge frame gets a chunk with as much room again for those below.
translate.__code__ = translate.__code__.replace(co_stacksize=1 << 17)


@typeof_impl.register(Kernel)  # type: ignore[untyped-decorator]
def _type_of_callee(kernel: Kernel, _: object) -> Any:
    return types.Dispatcher(_dispatcher(kernel))


@cache
def _dispatcher(kernel: Kernel) -> Any:
    options = {
        "nopython": True,
        "_nrt": False,
        "error_model": "numpy",
        "no_cfunc_wrapper": True,
        "forceinline": kernel.inline,
        "boundscheck": mode() == "checked",
    }
    if numba.version_info.short not in TRIED_WITH:
        return registry.CPUDispatcher(kernel.function, targetoptions=options)
    return _Dispatcher(kernel.function, targetoptions=options, pipeline_class=_Pipeline)


def _numba_type(form: Form) -> Any:
    if isinstance(form, ArrayForm):
        return types.Array(
            numba.from_dtype(form.dtype),
            form.dimensions,
            "C" if form.flags & CONTIGUOUS else "A",
            readonly=not form.flags & WRITABLE,
            aligned=bool(form.flags & ALIGNED),
        )
    if isinstance(form, TupleForm):
        return types.BaseTuple.from_types([_numba_type(item) for item in form.items], form.kind)
    return {bool: types.boolean, int: types.int64, float: types.float64}[form]


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Only takes note of what numba would link and compile."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.sources: list[str] = []
        self.callees: dict[Any, None] = {}

    def add_ir_module(self, module: Any) -> None:
        self.sources.append(cgutils.normalize_ir_text(str(module)))

    def add_linking_library(self, library: Any) -> None:
        self.callees[library] = None

    def finalize(self) -> None:
        self._finalized = True


class _Pipeline(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        [pipeline] = super().define_pipelines()
        pipeline.passes = [entry for entry in pipeline.passes if entry[0].name() not in _NEEDLESS_PASSES]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Callable[..., object]) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.flags.no_compile = self.state.flags.no_cpython_wrapper = True
        return super().compile_extra(function)


class _Dispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        # Or it would be compiled again for each constant that it is called with.
        return super().get_call_template(tuple(map(unliteral, arguments)), keywords)

    def add_overload(self, result: Any) -> None:
        # The entry point is only the key under which a caller finds the code.
        self.targetctx.insert_user_function(result.library, result.fndesc, [result.library])
        self.overloads[tuple(result.signature.args)] = result._replace(entry_point=result.library)
