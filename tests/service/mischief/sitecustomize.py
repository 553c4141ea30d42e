"""On a test server's PYTHONPATH, this makes compiles go wrong as comments in their source say, and records each."""

import os
import re
import time

import kernsmith.version
from kernsmith.pipeline import Compilation

kernsmith.version.__version__ = os.environ.get("MISCHIEF_VERSION", kernsmith.version.__version__)
_run = Compilation.run
_hoard = []


def run(self, work):
    source = self.request.source
    if name := re.search(r"# NAME (\S+)", source):
        with open(os.environ["MISCHIEF_RECORD"], "a") as record:  # noqa: PTH123
            record.write(f"{name[1]} {os.getpid()}\n")
    if seconds := re.search(r"# SLEEP ([\d.]+)", source):
        time.sleep(float(seconds[1]))
    if megabytes := re.search(r"# HOARD (\d+)", source):
        _hoard.append(b"x" * (int(megabytes[1]) << 20))
    if "# CRASH" in source:
        os.abort()
    if "# RAISE" in source:
        work = _raise
    return _run(self, work)


def _raise(compilation):
    raise ValueError(compilation.request.source)


Compilation.run = run
