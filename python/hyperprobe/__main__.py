"""`python -m hyperprobe` is the command line, for where the scripts folder is not on the PATH."""

import os
import subprocess
import sys

from ._server import binary

if sys.platform == "win32":
    sys.exit(subprocess.call([binary(), *sys.argv[1:]]))
os.execv(binary(), ["hyperprobe", *sys.argv[1:]])
