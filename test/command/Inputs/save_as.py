"""Copies ASCII text to standard output as an editor would save it: FILE ENCODING [crlf].

The word `Publish` becomes one that the encoding has beyond ASCII.
"""

import sys
from pathlib import Path

encoding = sys.argv[2]
word = "\u4e2d\u6587" if encoding == "gbk" else "caf\u00e9"
text = Path(sys.argv[1]).read_text(encoding="ascii").replace("Publish", word)
if "crlf" in sys.argv[3:]:
    text = text.replace("\n", "\r\n")
if encoding.startswith("utf-16-"):
    text = "\ufeff" + text
sys.stdout.buffer.write(text.encode(encoding))
