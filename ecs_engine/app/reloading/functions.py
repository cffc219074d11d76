"""Gives the functions that a file made their new code, wherever they are held: handlers and lambdas too."""

import gc
from collections import defaultdict
from collections.abc import Hashable, Iterator
from types import CodeType, FunctionType

Codes = dict[str, list[CodeType]]
"""The code of a file's functions by qualified name, which the lambdas of one scope share."""


def codes_in(module: CodeType) -> Codes:
    codes: Codes = defaultdict(list)
    scopes = [module]
    for scope in scopes:
        for inner in scope.co_consts:
            if isinstance(inner, CodeType):
                codes[inner.co_qualname].append(inner)
                scopes.append(inner)
    return dict(codes)


def patch_functions(namespace: dict[str, object], before: Codes, after: Codes) -> list[str]:
    """Patch every function of a module. Returns the names of those that must keep their old code."""
    successors = {
        _place(old): new for name in before.keys() & after for old, new in _pairs(before[name], after[name])
    }
    kept = set()
    for function in gc.get_referrers(namespace):
        if isinstance(function, FunctionType) and (new := successors.get(_place(function.__code__))):
            if new.co_freevars == function.__code__.co_freevars:
                function.__code__ = new
            elif "<locals>" in new.co_qualname:
                kept.add(new.co_qualname)
    return sorted(kept)


def pass_on_defaults(old: object, new: object) -> None:
    """Give a patched function the default arguments of the one that is defined in its place."""
    if not (isinstance(old, FunctionType) and isinstance(new, FunctionType)):
        return
    if _place(old.__code__) == _place(new.__code__):
        old.__defaults__, old.__kwdefaults__ = new.__defaults__, new.__kwdefaults__


def _place(code: CodeType) -> Hashable:
    """Tells a function from every other in its file."""
    return code.co_qualname, code.co_firstlineno, frozenset(code.co_positions())


def _pairs(before: list[CodeType], after: list[CodeType]) -> Iterator[tuple[CodeType, CodeType]]:
    """Match unchanged code first, and then the rest in order, if as many are left on each side."""
    edited, unmatched = [], after.copy()
    for old in before:
        if same := next((new for new in unmatched if _body(new) == _body(old)), None):
            unmatched.remove(same)
            yield old, same
        else:
            edited.append(old)
    if len(edited) == len(unmatched):
        yield from zip(edited, unmatched, strict=True)


def _body(code: CodeType) -> tuple[object, ...]:
    constants = [_body(each) if isinstance(each, CodeType) else each for each in code.co_consts]
    return code.co_code, code.co_names, constants
