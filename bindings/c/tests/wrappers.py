"""The public names of the C++ headers and the Fortran module, a line for each promise."""

import re
from collections.abc import Iterator
from pathlib import Path


def cpp_surface(include: Path) -> Iterator[str]:
    for path in include.rglob("*.hpp"):
        source = re.sub(r"//.*|^#.*", "", path.read_text(), flags=re.MULTILINE)
        # The name of each open brace, and whether what it holds is public. A function's body has no name.
        scopes: list[tuple[str, bool]] = []
        for text, end in re.findall(r"([^{};]*?)([{};]|public:|private:)", source):
            text = " ".join(text.split())
            names = [name for name, _ in scopes]
            is_public = all(public for _, public in scopes)
            # Lists are of a hidden type, whose methods are public all the same.
            if is_public or (names[-1] == "Pairs" and text.startswith("[[nodiscard]]")):
                declaration = re.sub(r"(\)( noexcept)?) : .*", r"\1", text).removeprefix("inline ")
                if end in "{;" and re.match(r"(?!namespace|$)[\w[]", declaration):
                    yield f"c++ {'::'.join(name for name in names if name not in ('detail', 'Pairs'))}: {declaration}"
            if end == "{":
                opened = re.search(r"\b(namespace|class|struct) ([\w:]+)( : [\w: ]+)?$", text)
                scopes.append((opened[2], opened[1] != "class" and opened[2] != "detail") if opened else ("", False))
            elif end == "}":
                scopes.pop()
            elif end != ";":
                scopes[-1] = (names[-1], end == "public:")


def fortran_surface(folder: Path) -> Iterator[str]:
    """Callers may pass arguments by keyword, so their names count."""
    source = "".join(path.read_text() for path in sorted(folder.iterdir()))
    source = re.sub(r"&\n\s*", "", re.sub(r"!.*", "", source))
    module = source[source.index("module pairsieve\n") :].partition("end module")[0]
    public = [name.strip() for names in re.findall("public :: (.*)", module) for name in names.split(",")]
    generics = re.findall(r"interface (\w+)\s+procedure (.*)", source)
    for name in public:
        yield f"fortran {name}"
        specifics = [each for generic, names in generics if generic == name for each in names.split(", ")]
        for specific in specifics or [name]:
            if found := re.search(rf"(?:subroutine|function) {specific}\((.*?)\)(.*?)^  end", source, re.S | re.M):
                types = dict(declared(found[2]))
                arguments = [f"{each}: {types[each]}" for each in re.findall(r"\w+", found[1])]
                yield f"fortran {name}({'; '.join(arguments)})"
        if name != "pairsieve_pairs" and (found := re.search(rf"type.*:: {name}\n((?s:.*?))end type", source)):
            yield from (f"fortran {name}%{part}: {kind}" for part, kind in declared(found[1]))


def declared(body: str) -> Iterator[tuple[str, str]]:
    """Each name that `body` declares before any inner procedure, with its type and shape."""
    for kind, names in re.findall(r"^\s*(.*?) :: (.*)", body.partition("contains")[0], re.MULTILINE):
        for name, shape in re.findall(r"(\w+)(\([^)]*\))?(?: = [^,]*)?", names):
            yield name, f"{kind} {shape}".strip()
