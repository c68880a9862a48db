"""`python -m banqi` runs the `banqi` command, even where that is not on the PATH."""

import os
import signal
import subprocess
import sys

from ._command import find_command


def main() -> None:
    command = [find_command(), *sys.argv[1:]]
    if sys.platform == "win32":
        # Windows cannot replace a process. Ctrl-C reaches the command too, which then ends.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.run(command).returncode)
    else:
        os.execv(command[0], command)


if __name__ == "__main__":
    main()
