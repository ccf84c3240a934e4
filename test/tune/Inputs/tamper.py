"""A worker that spoils some candidates: tamper.py FAULT=TEXT... -- WORKER...

A fault strikes each source that holds TEXT, in which underscores stand for spaces.
"""

import json
import os
import signal
import subprocess
import sys
import time

split = sys.argv.index("--")
faults = [word.replace("_", " ").split("=") for word in sys.argv[1:split]]


def spoil(blob, request):
    for fault, text in faults:
        if text.encode() not in blob or (fault == "crash" and request == "build"):
            continue
        if fault == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if fault == "hang":
            time.sleep(600)
        return blob.replace(b"+ 7", {"lie": b"+ 8", "break": b"+ @"}[fault])
    return blob


with subprocess.Popen(sys.argv[split + 1 :], stdin=subprocess.PIPE) as worker:
    while header := sys.stdin.buffer.readline():
        message = json.loads(header)
        sizes = [size for size in message.get("blobs", []) if isinstance(size, int)]
        blobs = [spoil(sys.stdin.buffer.read(size), message["request"]) for size in sizes]
        worker.stdin.write(header + b"".join(blobs))
        worker.stdin.flush()
