"""Prints each distinct outcome in a T4 file, with the values of the named keys."""

import json
import sys
from pathlib import Path

results = json.loads(Path(sys.argv[1]).read_text())["results"]
lines = {
    " ".join([*(str(row["configuration"][key]) for key in sys.argv[2:]), row["invalidity"]])
    for row in results
}
print("\n".join(sorted(lines)))
