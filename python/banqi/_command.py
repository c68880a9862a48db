"""The `banqi` command that was installed with this package."""

from importlib import metadata


def find_command() -> str:
    """Returns its path, which need not be on the PATH."""
    for file in metadata.files("banqi") or []:
        if file.name in ("banqi", "banqi.exe"):
            return str(file.locate())
    raise FileNotFoundError("the banqi command is missing; install the package again")
