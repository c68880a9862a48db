"""Builds a release into `dist/`: an archive and a wheel for each target, and checksums.

    python packaging/release.py --sdist x86_64-unknown-linux-musl x86_64-pc-windows-gnu

It needs Python 3.11 with `build` and `maturin`, and Rust with each target's library and C compiler.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "dist"
CHECKSUMS = "SHA256SUMS"
BESIDE_THE_COMMAND = ["README.md", "LICENSE-APACHE", "LICENSE-MIT", "docs", "examples"]


def run(*command: str | Path, **variables: str) -> None:
    print("==", *command, flush=True)
    subprocess.run(command, cwd=ROOT, env={**os.environ, **variables}, check=True)


def version() -> str:
    manifest = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))
    return str(manifest["workspace"]["package"]["version"])


def build_command(target: str) -> Path:
    """Builds `banqi` so that it needs no C library of the system, where that is possible."""
    flags = "" if "apple" in target else "-C target-feature=+crt-static"
    build = ["cargo", "build", "--profile=dist", "--locked", "--package=banqi", "--target", target]
    run(*build, RUSTFLAGS=flags, CARGO_PROFILE_DIST_STRIP="true")

    folder = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / target / "dist"
    return folder / ("banqi.exe" if "windows" in target else "banqi")


def pack(command: Path, target: str) -> None:
    name = f"banqi-{version()}-{target}"
    with tempfile.TemporaryDirectory() as parent:
        folder = Path(parent, name)
        folder.mkdir()
        shutil.copy(command, folder)

        # Only what git knows is taken, since a folder may also hold somebody's games and tokens.
        listing = ["git", "ls-files", "-z", *BESIDE_THE_COMMAND]
        files = subprocess.check_output(listing, cwd=ROOT, encoding="utf-8")
        for file in filter(None, files.split("\0")):
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / file, folder / file)

        kind = "zip" if "windows" in target else "gztar"
        shutil.make_archive(str(DIST / name), kind, parent, name)


def build_wheel(command: Path, target: str, *, uses_zig: bool) -> None:
    # Most Pythons on Linux load only modules for glibc. The static command runs beside any.
    arguments = ["--target", target.replace("-musl", "-gnu"), "--compatibility", "pypi"]
    if uses_zig and "linux" in target:
        arguments = [*arguments[:2], "--zig", "--compatibility", "manylinux2014"]
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", str(DIST)]
    run(*build, BANQI_BINARY=str(command), MATURIN_PEP517_ARGS=" ".join(arguments))


def build_sources() -> None:
    run(sys.executable, "-m", "build", "--sdist", "--no-isolation", "--outdir", DIST)
    run(sys.executable, "-m", "build", "--outdir", DIST, "clients/python")


def write_checksums() -> None:
    files = sorted(file for file in DIST.iterdir() if file.name != CHECKSUMS)
    lines = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files]
    (DIST / CHECKSUMS).write_text("".join(lines), encoding="utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description="Builds the files of a release into dist/.")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="a target of Rust")
    parser.add_argument("--sdist", action="store_true", help="also build the sdist, and the client")
    parser.add_argument("--zig", action="store_true", help="make Linux wheels for glibc 2.17")
    options = parser.parse_args()

    DIST.mkdir(exist_ok=True)
    for target in options.targets:
        command = build_command(target)
        pack(command, target)
        build_wheel(command, target, uses_zig=options.zig)
    if options.sdist:
        build_sources()
    write_checksums()


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(f"error: {failure.cmd[0]} has failed, as told above")
