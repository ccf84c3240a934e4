"""Usage: help_is_true.py CLFOLD [COMMAND]. Its help must list exactly the options it takes."""

import re
import subprocess
import sys

clfold, *command = sys.argv[1:]
taken = set(subprocess.check_output([clfold, "--complete", *command, "--"], text=True).split())
text = subprocess.check_output([clfold, *command, "--help"], text=True)
columns = re.findall(r"(?m)^  (-\S+(?: \S+)*)", text)
listed = set(re.findall(r"--[a-z-]+", " ".join(columns))) | {"--help"}
assert len(taken) > (5 if command in (["devices"], ["run"]) else 10)
assert listed == taken, f"not listed: {taken - listed}; not taken: {listed - taken}"
