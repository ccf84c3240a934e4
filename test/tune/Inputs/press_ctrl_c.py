"""press_ctrl_c.py TEXT COMMAND... runs it on a terminal, and presses Ctrl-C once TEXT shows."""

import contextlib
import os
import pty
import sys

text, *command = sys.argv[1:]
child, terminal = pty.fork()
if child == 0:
    os.execvpe(command[0], command, {**os.environ, "TERM": "xterm"})
shown = b""
with contextlib.suppress(OSError):  # That is how a terminal ends.
    while chunk := os.read(terminal, 4096):
        if text.encode() not in shown and text.encode() in shown + chunk:
            os.write(terminal, b"\x03")
        shown += chunk
print(shown.decode().replace("\r\n", "\n").replace("\r", "<return>").replace("\033[K", "<erase>"))
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
