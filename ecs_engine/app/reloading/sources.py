"""Watches the game's own source files, and brings their modules up to date."""

import __future__

import ast
import linecache
import logging
import os
import site
import sys
import sysconfig
from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

from ecs_engine.app.reloading.classes import NeedsRestart, update_class
from ecs_engine.app.reloading.files import WatchedFile
from ecs_engine.app.reloading.functions import Codes, codes_in, pass_on_defaults, patch_functions
from ecs_engine.app.reloading.statements import Statement, statements_of
from ecs_engine.core.world import World

_log = logging.getLogger("ecs_engine.app")


class Source:
    """One module, and the version of its file that it follows."""

    def __init__(self, module: ModuleType, path: Path) -> None:
        self.path, self.file = path, WatchedFile(path)
        self._module, self._namespace = module, vars(module)
        self._text = path.read_bytes()
        self._due: set[Hashable] = set()
        """The statements that have yet to run again, which they may after an error."""

    def read(self) -> None:
        """Patch the module's functions, and note which statements differ. A syntax error changes nothing."""
        linecache.checkcache(str(self.path))
        statements, codes = self._compile(text := self.path.read_bytes())
        old_statements, old_codes = self._known
        for name in patch_functions(self._namespace, old_codes, codes):
            _log.warning("%s uses other variables around it now, and changes when it is next made", name)
        self._due &= statements.keys()
        for key, statement in statements.items():
            if key not in old_statements or old_statements[key].outline != statement.outline:
                self._due.add(key)
        self._text, self._known = text, (statements, old_codes | codes)

    def run_due(self, constants: set[str], classes: set[str]) -> None:
        """Run the statements that differ or that use what has changed, and add what they change to that."""
        if not self._due and not any(map(self._mentions, constants | classes)):
            return  # Parsing every module would make a large game's first save slow.
        for key, statement in self._known[0].items():
            is_class = isinstance(statement.node, ast.ClassDef)
            uses = statement.uses
            if self._acts_on_a_world(statement):
                continue
            if "*" in uses and key not in self._due:
                imported = {"__name__": self._namespace["__name__"], "__package__": self._module.__package__}
                self._execute(statement, imported)
                self._namespace.update({name: imported[name] for name in constants & imported.keys()})
            elif key in self._due or uses & constants or (is_class and uses & classes):
                self._due.add(key)
                self._run(statement)
                self._due.remove(key)
                if not isinstance(statement.node, ast.Import | ast.ImportFrom):
                    (classes if is_class else constants).update(statement.defines)
                elif isinstance(statement.node, ast.ImportFrom):
                    renamed = [alias for alias in statement.node.names if alias.name in constants]
                    constants.update(alias.asname or alias.name for alias in renamed)

    def _mentions(self, name: str) -> bool:
        return name in self._namespace or name.encode() in self._text

    def _acts_on_a_world(self, statement: Statement) -> bool:
        """`HERO = world.spawn(...)` is no constant, despite its capitals: it would spawn a second hero."""
        return isinstance(statement.node, ast.Assign | ast.AnnAssign) and any(
            isinstance(self._namespace.get(name), World) for name in (*statement.defines, *statement.uses)
        )

    @cached_property
    def _known(self) -> tuple[dict[Hashable, Statement], Codes]:
        return self._compile(self._text)

    def _compile(self, text: bytes) -> tuple[dict[Hashable, Statement], Codes]:
        tree = ast.parse(text, self.path)
        return statements_of(tree), codes_in(compile(tree, self.path, "exec", dont_inherit=True))

    def _run(self, statement: Statement) -> None:
        namespace, name = self._namespace, statement.defines[0]
        old = namespace.get(name)
        self._execute(statement, namespace)
        new = namespace.get(name)
        if isinstance(statement.node, ast.ClassDef) and isinstance(old, type) and isinstance(new, type):
            namespace[name] = old
            try:
                update_class(old, new)
            except NeedsRestart as reason:
                _log.warning("%s: %s, so restart the game to see this change", self.path, reason)
        else:
            pass_on_defaults(old, new)

    def _execute(self, statement: Statement, namespace: dict[str, Any]) -> None:
        lazy = self._namespace.get("annotations") is __future__.annotations
        flags = __future__.annotations.compiler_flag if lazy else 0
        exec(compile(ast.Module([statement.node], []), self.path, "exec", flags, True), namespace)


class Sources:
    """The game's modules: all that are neither installed nor the engine's."""

    def __init__(self) -> None:
        folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
        self._installed = tuple(os.path.join(folder, "") for folder in folders)
        self._sources: dict[str, Source] = {}
        self._module_count = 0
        self._unloaded: dict[Path, WatchedFile] | None = None
        self._broken: dict[Source, SyntaxError] = {}
        self._constants: set[str] = set()
        self._classes: set[str] = set()
        self._find_modules()

    def reload_changed(self) -> list[Path]:
        """Apply the files that were saved, and return them. Raises what is wrong with any file until now."""
        self._find_modules()
        saved = [source for source in self._sources.values() if source.file.was_saved()]
        unloaded = self._saved_unloaded()
        if not (saved or unloaded):
            return []
        self._unloaded = None
        invalidate_caches()
        for source in saved:
            self._broken.pop(source, None)
            try:
                source.read()
            except SyntaxError as error:
                self._broken[source] = error
        if self._broken:
            raise next(iter(self._broken.values())).with_traceback(None)
        # Python lists a module when its import ends, so each comes after those that it imports.
        for name in [name for name in sys.modules if name != "__main__"] + ["__main__"]:
            if name in self._sources:
                self._sources[name].run_due(self._constants, self._classes)
        self._constants, self._classes = set(), set()
        return [source.path for source in saved] + unloaded

    def watch_unloaded(self) -> None:
        """Until the next save, also watch the files beside the game's: an import of one may have failed."""
        if self._unloaded is None:
            self._unloaded = {path: WatchedFile(path) for path in self._find_unloaded()}

    def defines(self, kind: type) -> bool:
        return kind.__module__ in self._sources

    def paths(self) -> set[str]:
        return {str(source.path) for source in self._sources.values()} | set(map(str, self._unloaded or ()))

    def _saved_unloaded(self) -> list[Path]:
        if self._unloaded is None:
            return []
        saved = [path for path, file in self._unloaded.items() if file.was_saved()]
        for path in self._find_unloaded() - self._unloaded.keys():
            self._unloaded[path] = WatchedFile(path, new=True)
        return saved

    def _find_unloaded(self) -> set[Path]:
        loaded = {source.path for source in self._sources.values()}
        folders = {path.parent for path in loaded}
        return {
            path for folder in folders for path in (*folder.glob("*.py"), *folder.glob("*/*.py"))
        } - loaded

    def _find_modules(self) -> None:
        if len(sys.modules) == self._module_count:
            return
        self._module_count = len(sys.modules)
        for name, module in list(sys.modules.items()):
            file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
            package, _, inner = name.partition(".")
            if name in self._sources or not isinstance(file, str) or not file.endswith(".py"):
                continue
            if file.startswith(self._installed) or (
                package == "ecs_engine" and not inner.startswith("demos")
            ):
                continue
            with suppress(OSError):  # A frozen game has no sources.
                self._sources[name] = Source(module, Path(file))
