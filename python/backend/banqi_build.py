"""The build backend: maturin, with the `banqi` command added to each wheel.

maturin puts either a module or a program into a wheel. So the program is built here, and handed to
maturin as data. If `BANQI_BINARY` names a program that is built already, that one is taken.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import maturin  # type: ignore[import-untyped]
from maturin import get_requires_for_build_sdist, get_requires_for_build_wheel

__all__ = [
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
]

DATA = Path("python", "banqi.data")


def build_wheel(
    wheel_directory: str,
    config_settings: Mapping[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    command = os.environ.get("BANQI_BINARY") or build_command()
    scripts = empty_data() / "scripts"
    scripts.mkdir()
    shutil.copy(command, scripts)
    return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))


def build_sdist(sdist_directory: str, config_settings: Mapping[str, Any] | None = None) -> str:
    empty_data()
    return str(maturin.build_sdist(sdist_directory, config_settings))


def empty_data() -> Path:
    shutil.rmtree(DATA, ignore_errors=True)
    DATA.mkdir()
    return DATA


def build_command() -> str:
    """Returns the path of the program."""
    if not shutil.which("cargo"):
        raise SystemExit("building banqi needs Rust; install it from rustup.rs, or use a wheel")
    build = ["cargo", "build", "--release", "--locked", "--package", "banqi"]
    build.append("--message-format=json-render-diagnostics")
    output = subprocess.run(build, stdout=subprocess.PIPE, check=True).stdout

    messages = map(json.loads, output.splitlines())
    return next(str(message["executable"]) for message in messages if message.get("executable"))
