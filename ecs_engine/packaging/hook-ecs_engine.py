"""The engine imports much of itself on first use, its extension too, which PyInstaller cannot see."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

_NOT_FOR_GAMES = (
    "__main__",
    "assets",
    "cli",
    "compiling",
    "demos",
    "examples",
    "packaging",
    "pytest_plugin",
    "testing",
)

hiddenimports = collect_submodules("ecs_engine", lambda name: f"{name}.".split(".")[1] not in _NOT_FOR_GAMES)
datas = collect_data_files("ecs_engine", includes=["graphics/effects/*.glsl"])
excludedimports = ["pytest", "tkinter"]
