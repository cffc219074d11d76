"""The top-level statements that may run again in a running game: imports, definitions and constants."""

import ast
import copy
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple


class Statement(NamedTuple):
    node: ast.stmt
    defines: tuple[str, ...]
    outline: str
    """All of it that runs when it is defined: so not the bodies of functions."""
    uses: frozenset[str]
    """The names in its outline."""


def statements_of(module: ast.Module) -> dict[Hashable, Statement]:
    """In the file's order, under keys that stay the same from one save to the next."""
    statements: dict[Hashable, Statement] = {}
    seen: Counter[tuple[str, ...]] = Counter()
    for node in module.body:
        if defines := _defines(node):
            outline = _WithoutBodies().visit(copy.deepcopy(node))
            statements[defines, seen[defines]] = Statement(node, defines, ast.dump(outline), _uses(outline))
            seen[defines] += 1
    return statements


def _defines(node: ast.stmt) -> tuple[str, ...]:
    match node:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return (name,)
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return tuple(alias.asname or alias.name for alias in aliases)
        case ast.Assign(targets=targets, value=value):
            return _constants(targets, value)
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            return _constants([target], value)
    return ()


def _constants(targets: list[ast.expr], value: ast.expr) -> tuple[str, ...]:
    """`world = World()` is no constant. What is named in capitals is one, and so is what calls nothing."""
    parts = [part for target in targets for part in ast.walk(target)]
    if any(isinstance(part, ast.Attribute | ast.Subscript) for part in parts):
        return ()
    names = tuple(part.id for part in parts if isinstance(part, ast.Name))
    calls = any(isinstance(part, ast.Call) for part in ast.walk(value))
    return names if all(map(str.isupper, names)) or not calls else ()


def _uses(outline: ast.AST) -> frozenset[str]:
    names = set()
    for part in ast.walk(outline):
        match part:
            case ast.Name(id=name, ctx=ast.Load()) | ast.Attribute(attr=name) | ast.alias(name=name):
                names.add(name)
    return frozenset(names)


class _WithoutBodies(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        # A method that begins to call super() needs a new closure, which only its class can give it.
        node.body = [ast.Pass()] if "super" in _uses(node) else []
        return node
