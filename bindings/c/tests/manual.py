"""Usage: manual.py PAGE...

Follows each page in an empty folder. A code block that begins with a file's name in a comment is
saved as that file. Each `$` line of a console block is run, and must print the lines after it.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path


def follow(page: Path, folder: Path) -> int:
    commands = 0
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE):
        if name := re.match(r"(?:/\*|//|!|#) (\w+\.\w+)(?: \*/)?\n", block):
            (folder / name[1]).write_text(block)
        if language != "console":
            continue
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, expected = step.partition("\n")
            printed = subprocess.check_output(["bash", "-c", command], cwd=folder, text=True)
            if printed != expected:
                sys.exit(f"{page}: `{command}` printed\n{printed}instead of\n{expected}")
            commands += 1
    return commands


def main(*pages: str) -> None:
    for page in pages:
        with tempfile.TemporaryDirectory() as folder:
            commands = follow(Path(page), Path(folder))
        if not commands:
            sys.exit(f"{page} has no command to run")
        print(f"{page}: {commands} commands print what it says")


if __name__ == "__main__":
    main(*sys.argv[1:])
