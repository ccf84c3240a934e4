"""Runs the manual's commands in the current folder, and checks its links and its first example."""

import re
import subprocess
import sys
from pathlib import Path

root = Path(sys.argv[1])
pages = [root / "README.md", root / "examples/README.md", *sorted(root.glob("docs/*.md"))]
# At the start of a line, of an indented block, or of a table's row.
COMMAND = re.compile(r"^(?: {4}|\| `)?(clfold(?:-device|-run)? [^`\n]*)(?:$|` \|)", re.M)
PLACEHOLDER = re.compile(r"\b(FILE|LAUNCH)\b")


def commands_in(page):
    text = page.read_text().replace("\\\n", "")
    code = "".join(re.findall(r"```sh\n(.*?)```", text, re.S))
    marked = re.findall(r"^(?: {4}|\| `).*\n", text, re.M)
    return [c for c in COMMAND.findall(code + "".join(marked)) if not PLACEHOLDER.search(c)]


before, after = re.findall(r"```c\n(.*?)```", pages[0].read_text(), re.S)
Path("kernel.cl").write_text(before)
count = 0
for page in pages:
    for command in commands_in(page):
        print(f"{page.name}: {command}", flush=True)
        subprocess.run(["bash", "-c", command], check=True, stdout=subprocess.DEVNULL)
        count += 1
    if page == pages[0]:
        assert Path("folded.cl").read_text().endswith(after), Path("folded.cl").read_text()
    for link in re.findall(r"\]\(([^)#]+)[^)]*\)", page.read_text()):
        assert (page.parent / link).exists(), f"{page.name} links to {link}"
assert count >= 15, count

(host,) = re.findall(r"```c\n(.*?)```", (root / "docs/building.md").read_text(), re.S)
Path("host.c").write_text(host)

settings = re.search(r"```yaml\n(.*?)```", (root / "docs/settings.md").read_text(), re.S)[1]
Path(".clfold").write_text(settings)
taken = subprocess.check_output(["clfold", "filters/blur.cl", "--dump-config"], text=True)
assert "--local-size vertical=1,512" in taken, taken
