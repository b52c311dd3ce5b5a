"""The `glisk` command, which is the same code as the Rust one."""

import signal
import sys

from ._glisk import run_command


def main() -> int:
    """Runs the command, and returns its exit status."""
    # No Python code runs until it ends, so Python's own handler would swallow Ctrl-C.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["glisk", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
