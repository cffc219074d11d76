"""chardet's compiled modules import a shared library and read its models, which PyInstaller cannot see."""

from importlib.metadata import files

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

_shared = [file.name.partition(".")[0] for file in files("chardet") or () if "__mypyc" in file.name]

hiddenimports = collect_submodules("chardet") + _shared
datas = collect_data_files("chardet")
