"""Usage: follow_passes.py CLFOLD PAGE. Holds the page's passes and their diffs to the trace."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

page = Path(sys.argv[2]).read_text()
section = re.search(r"(?ms)^## One kernel through every pass\n(.*?)^## ", page)[1]
kernel = re.search(r"(?s)```c\n(.*?)```", section)[1]
options = re.search(r"`(--local-size .*?)`", section)[1].split()
trace = subprocess.run(
    [sys.argv[1], "-", *options], input=kernel, capture_output=True, text=True, check=True
).stderr

changes = {}
before = Counter()
parts = re.split(r"(?m)^// k (after|with) (.*)\n", trace)[1:]
for kind, name, tree in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
    if kind == "after":
        after = Counter(filter(None, map(str.strip, tree.splitlines())))
        changes[name] = {"+": after - before, "-": before - after}
        before = after

told = []
for paragraph in re.split(r"(?m)^(?=\*\*)", section)[1:]:
    names = re.findall(r"\*\*(.*?)\*\*", paragraph)
    told += names
    change = changes[names[-1]]
    lines = "".join(re.findall(r"(?s)```diff\n(.*?)```", paragraph)).splitlines()
    assert lines or not change["+"], f"{names[-1]} has changed the kernel: {change}"
    for line in lines:
        assert line[1:] in change[line[0]], f"{names[-1]} does not give '{line}': {change}"
assert told == list(changes), f"the page has {told}, and the trace {list(changes)}"
