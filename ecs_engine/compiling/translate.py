"""Translates kernels, and all that they call, into Cython. Cython infers the types of local variables."""

import ast
import inspect
import textwrap
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from ecs_engine.core.kernels import Record, symbol

_SCALARS = {float: "double", int: "int64_t", bool: "bint", None: "void", type(None): "void"}


class Translator:
    """Collects the module's `lines`. Each type and function is declared before its first user."""

    def __init__(self, checked: bool) -> None:
        self.checked = checked
        self.lines: list[str] = []
        self._declared: set[str] = set()
        self._traits = "except *" if checked else "noexcept nogil"

    def export(self, function: Any) -> None:
        """Define the Python function that unpacks a kernel's arguments and calls it."""
        hints, name = _hints(function), symbol(function)
        result = hints.pop("return")
        arguments = {
            parameter: self._unpack(f"<PyObject*>{parameter}", hint) for parameter, hint in hints.items()
        }
        unpacked = [f"    c_{parameter} = {arguments[parameter]}" for parameter in _by_address(function)]
        arguments |= {parameter: f"&c_{parameter}" for parameter in _by_address(function)}
        call = f"{self.function(function)}({', '.join(arguments.values())})"
        self.lines += [f"def {name}({', '.join([*hints, '/'])}):", *unpacked]
        if hasattr(result, "_fields"):
            self.lines += [f"    c_result = {call}"]
            fields = "".join(f"c_result.{field}, " for field in result._fields)
            call = f"new_tuple(RESULTS[{name!r}], ({fields}))"
        self.lines += [f"    {call}" if result is type(None) else f"    return {call}"]

    def function(self, function: Any) -> str:
        name = f"c_{symbol(function)}"
        if self._is_new(name):
            tree: Any = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
            hints = {parameter: self.c_type(hint) for parameter, hint in _hints(function).items()}
            hints |= {name: f"{hints[name]}*" for name in _by_address(function)}
            rewriter = _Body(self, function)
            statements = rewriter.visit(ast.Module(tree.body, []))
            body = rewriter.declarations + ast.unparse(ast.fix_missing_locations(statements))
            result = hints.pop("return")
            if "inline" not in map(ast.unparse, tree.decorator_list):
                body = self._out_of_line(f"{name}_body", result, hints, _hints(function), body)
            self._define(f"inline {result} {name}", hints, body)
        return name

    def _define(self, head: str, parameters: dict[str, str], body: str) -> None:
        listed = ", ".join(f"{c_type} {name}" for name, c_type in parameters.items())
        self.lines += [f"cdef {head}({listed}) {self._traits}:", textwrap.indent(body, "    ")]

    def _out_of_line(
        self, name: str, result: str, c_types: dict[str, str], hints: dict[str, Any], body: str
    ) -> str:
        """Define a function that takes each tuple of numbers one by one, and return a call of it.

        C would pass such a tuple in memory, and the processor stalls on copying what it has just stored.
        """
        parameters: dict[str, str] = {}
        arguments: list[str] = []

        def spread(value: str, hint: Any, c_type: str) -> str:
            if get_origin(hint) is tuple:
                maker, parts = "", {f"{value}[{at}]": part for at, part in enumerate(get_args(hint))}
            elif hasattr(hint, "_fields") and not _has_arrays(hint):
                maker, parts = f"make_{c_type}", {f"{value}.{at}": part for at, part in _hints(hint).items()}
            else:
                parameter = value if value.isidentifier() else f"part_{len(arguments)}"
                parameters[parameter] = c_type
                arguments.append(value)
                return parameter
            return f"{maker}({', '.join(spread(at, part, self.c_type(part)) for at, part in parts.items())})"

        for parameter, c_type in c_types.items():
            if (whole := spread(parameter, hints[parameter], c_type)) != parameter:
                body = f"cdef {c_type} {parameter} = {whole}\n{body}"
        self._define(f"{result} {name}", parameters, body)
        return f"{'' if result == 'void' else 'return '}{name}({', '.join(arguments)})"

    def c_type(self, hint: Any) -> str:
        if hint in _SCALARS:
            return _SCALARS[hint]
        if get_origin(hint) is tuple:
            return f"({', '.join(map(self.c_type, get_args(hint)))})"
        if hasattr(hint, "__metadata__"):
            element = hint.__metadata__[0]
            return _element(element) if hint.__origin__ in _SCALARS else self._array(element)
        if issubclass(hint, Record):
            return f"{self._record(hint)}*"
        return self._named_tuple(hint)

    def _record(self, kind: Any) -> str:
        if self._is_new(name := symbol(kind)):
            self.lines += [f"cdef struct {name}:"]
            self.lines += [f"    {_element(kind.dtype[field])} {field}" for field in kind.dtype.names]
            # An array of one decays to a pointer, which makes `shape = shapes[i]` a view as in numpy.
            self.lines += [f"ctypedef {name} {name}_view[1]"]
        return name

    def _array(self, element: Any) -> str:
        item = f"{self._record(element)}_view" if issubclass(element, Record) else _element(element)
        if self._is_new(name := f"{item}_array"):
            fields = {"data": f"{item}*", "length": "int64_t", "width": "int64_t"}
            self._struct(name, fields | ({"writable": "bint"} if self.checked else {}))
            self.lines += [f"cdef {name} unpack_{name}(PyObject* array) except *:", "    cdef Buffer b"]
            if self.checked and not issubclass(element, Record):
                self.lines += ["    dtype = (<object>array).dtype"]
                self.lines += [f"    assert dtype == {np.dtype(element).name!r}, dtype"]
            rest = "b.length, b.width, b.writable" if self.checked else "b.length, b.width"
            self.lines += [f"    read_buffer(array, sizeof({item}), &b)"]
            self.lines += [f"    return make_{name}(<{item}*>b.data, {rest})"]
        return name

    def _named_tuple(self, kind: Any) -> str:
        if self._is_new(name := symbol(kind)):
            hints = _hints(kind)
            self._struct(name, {field: self.c_type(hint) for field, hint in hints.items()})
            parts = [self._unpack(f"field_of(items, {at})", hint) for at, hint in enumerate(hints.values())]
            self.lines += [f"cdef {name} unpack_{name}(PyObject* items) except *:"]
            self.lines += [f"    return make_{name}({', '.join(parts)})"]
        return name

    def _struct(self, name: str, fields: dict[str, str]) -> None:
        declarations = [f"{c_type} {field}" for field, c_type in fields.items()]
        self.lines += [f"cdef struct {name}:", *(f"    {line}" for line in declarations)]
        self.lines += [f"cdef inline {name} make_{name}({', '.join(declarations)}) noexcept nogil:"]
        self.lines += [f"    return {name}({', '.join(fields)})"]

    def _unpack(self, value: str, hint: Any) -> str:
        """The expression that turns a `PyObject*` into a C value. Cython does numbers and tuples itself."""
        c_type = self.c_type(hint)
        if c_type.endswith("*"):
            return f"<{c_type}>record_at({value}, sizeof({c_type[:-1]}))"
        return f"unpack_{c_type}({value})" if c_type in self._declared else f"<object>{value}"

    def _is_new(self, name: str) -> bool:
        new = name not in self._declared
        self._declared.add(name)
        return new


class _Body(ast.NodeTransformer):
    """Rewrites the statements of one function."""

    def __init__(self, translator: Translator, function: Any) -> None:
        self._translator = translator
        self.declarations = ""
        self._pointers = _by_address(function)
        self._globals = {
            k: v for k, v in function.__globals__.items() if k not in function.__code__.co_varnames
        }

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        """Replace a constant with its value, and a function or a named tuple with its symbol."""
        text = ast.unparse(node)
        if not text.replace(".", "").isidentifier() or text.split(".")[0] not in self._globals:
            return self.generic_visit(node)
        value = eval(text, self._globals)
        if inspect.isfunction(value):
            return _code(self._translator.function(value))
        if inspect.isclass(value):
            return _code(f"make_{self._translator.c_type(value)}")
        return node if inspect.isbuiltin(value) else _code(_literal(value))

    visit_Attribute = visit_Name

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | list[ast.Assign]:
        c_type = self._translator.c_type(eval(ast.unparse(node.annotation), self._globals))
        self.declarations += f"cdef {c_type} {ast.unparse(node.target)}\n"
        return self.visit_Assign(ast.Assign([node.target], node.value or node.target, lineno=node.lineno))

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        """A lone literal index reads a tuple. Any other index reads an array."""
        if isinstance(node.slice, ast.Constant):
            return self.generic_visit(node)
        array = self._text(node.value)
        indices = list(map(self._text, getattr(node.slice, "elts", [node.slice])))
        if self._translator.checked:
            allowed = f"{array}.writable" if isinstance(node.ctx, ast.Store) else "True"
            sizes = zip(indices, ("length", "width"), strict=False)
            indices = [f"checked_index({index}, {array}.{size}, {allowed})" for index, size in sizes]
        return _code(f"{array}.data[{f' * {array}.width + '.join(indices)}]")

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        if not (array := ast.unparse(node.iter)).startswith("range("):
            counter = f"index_{node.lineno}"
            node.body[:0] = ast.parse(f"{ast.unparse(node.target)} = {array}.data[{counter}]").body
            node.target, node.iter = _code(counter), _code(f"range({array}.length)")
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        form = {"len": "{}.length", "int": "cython.cast(int64_t, {})", "float": "cython.cast(double, {})"}
        form |= {"bool": "({} != 0)", "prefetch": "prefetch({0}, cython.sizeof({0}[0]))"}
        if (name := ast.unparse(node.func)) in form:
            return _code(form[name].format(self._text(node.args[0])))
        callee = self._globals.get(name)
        self.generic_visit(node)
        if inspect.isfunction(callee):
            for place, (parameter, value) in enumerate(zip(_hints(callee), node.args, strict=False)):
                if parameter in _by_address(callee) and ast.unparse(value) not in self._pointers:
                    node.args[place] = _code(f"cython.address({ast.unparse(value)})")
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        """Cython would take the result for a Python object."""
        return _code(f"cython.cast(bint, {ast.unparse(self.generic_visit(node))})")

    def visit_Assign(self, node: ast.Assign) -> ast.AST | list[ast.Assign]:
        self.generic_visit(node)
        for part in ast.walk(node.value):
            if isinstance(part, ast.Tuple):
                part.elts = list(map(_widened, part.elts))
        node.value = _widened(node.value)
        target, value = node.targets[0], node.value
        if not (isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)):
            return node
        if _names(target) & _names(value) or not all(isinstance(name, ast.Name) for name in target.elts):
            return node
        # Cython cannot keep a record in a temporary, so assign one by one where the order cannot matter.
        return [
            ast.Assign([name], part, lineno=0) for name, part in zip(target.elts, value.elts, strict=True)
        ]

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        """Give the divisions Python's meaning, not C's."""
        form = {ast.Div: "cython.cast(double, {}) / {}", ast.FloorDiv: "floor_divide({}, {})"}
        form |= {ast.Mod: "modulo({}, {})"}
        if type(node.op) in form:
            return _code(form[type(node.op)].format(self._text(node.left), self._text(node.right)))
        return self.generic_visit(node)

    def _text(self, node: ast.AST) -> str:
        return f"({ast.unparse(self.visit(node))})"


def _hints(thing: Any) -> dict[str, Any]:
    return get_type_hints(thing, include_extras=True)


def _by_address(function: Any) -> list[str]:
    """The parameters that are named tuples of arrays, which are too large to copy at each call."""
    hints = _hints(function).items()
    bundles = (name for name, hint in hints if hasattr(hint, "_fields") and _has_arrays(hint))
    return [name for name in bundles if name != "return"]


def _has_arrays(hint: Any) -> bool:
    if hasattr(hint, "_fields"):
        return any(map(_has_arrays, _hints(hint).values()))
    return hasattr(hint, "__metadata__") and hint.__origin__ not in _SCALARS


def _element(dtype: Any) -> str:
    return {"float64": "double", "float32": "float"}.get(name := np.dtype(dtype).name, f"{name}_t")


def _code(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _widened(node: ast.expr) -> ast.expr:
    """Make a whole number 64 bits wide. C's `long`, which Cython would infer, has 32 on Windows."""
    text = ast.unparse(node)
    return _code(f"cython.cast(int64_t, {text})") if text.lstrip("-").isdigit() else node


def _literal(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))},)"
    if isinstance(value, float):
        return str(value).replace("inf", "1e999").replace("nan", "math.NAN")
    return repr(value if isinstance(value, bool) else int(value))
