"""usage: launcher.py DESCRIPTOR COMMAND...

Runs the command, and writes its wall time and peak memory in KiB to that file descriptor. A process's peak
starts from that of its parent, so the parent must be as small as this one.
"""

import os
import signal
import sys
import time

if __name__ == "__main__":
    figures, command = int(sys.argv[1]), sys.argv[2:]
    os.set_inheritable(figures, False)
    start = time.perf_counter()
    try:
        child = os.posix_spawnp(command[0], command, os.environ, setsigdef=[signal.SIGPIPE, signal.SIGXFSZ])
    except OSError as error:
        sys.exit(str(error))
    _, status, usage = os.wait4(child, 0)
    os.write(figures, f"{time.perf_counter() - start} {usage.ru_maxrss}".encode())
    sys.exit(status != 0)
