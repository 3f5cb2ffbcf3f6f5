"""The `gemcube` command."""

import importlib.util
import os
import signal
import sys

from ._native import run_command


def main() -> int:
    # The command cleans up after an interrupt itself, and Python's handler would keep that from it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if importlib.util.find_spec("bpy"):
        # This environment's Python need not be on the PATH.
        os.environ.setdefault("GEMCUBE_BLENDER", sys.executable)
    return run_command(["gemcube", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
