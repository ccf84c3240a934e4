"""`exits.py STATUS COMMAND...` succeeds if the command ends with exactly that status."""

import subprocess
import sys

if __name__ == "__main__":
    status = subprocess.run(sys.argv[2:], check=False).returncode
    if status != int(sys.argv[1]):
        sys.exit(f"{sys.argv[2]} ended with status {status}, expected {sys.argv[1]}")
