"""Usage: surface.py LIBRARY [--refresh]

Holds pairsieve.h to the Rust source, to the Fortran interfaces, to the symbols that LIBRARY exports
and to the snapshot api/c.txt, which also holds the names of C++ and Fortran. --refresh adds new lines
to the snapshot; it never takes one out.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from wrappers import cpp_surface, fortran_surface

BINDING = Path(__file__).resolve().parents[1]
SNAPSHOT = BINDING.parents[1] / "api/c.txt"

# The (name, C type) of each field of a struct, or of each parameter of a function and then its result.
Members = list[tuple[str, str]]
Declarations = dict[str, Members]

RUST_TYPES = {"u8": "uint8_t", "u32": "uint32_t", "u64": "uint64_t", "i32": "int32_t", "i64": "int64_t"}
RUST_TYPES |= {"f64": "double", "c_char": "char", "c_void": "void", "": "void"}
# What gfortran calls each type on a 64-bit Unix.
FORTRAN_TYPES = {r"u?int64_t": "long", r"u?int32_t|pairsieve_status": "int", r"uint8_t|_Bool|signed char": "char"}


def c_member(text: str) -> tuple[str, str]:
    match = re.fullmatch(r"(.*?)(\w+)(\[\d+\])?", text.strip(), re.DOTALL)
    assert match, text
    return match[2], " ".join(re.findall(r"\w+|\*", match[1])) + (match[3] or "")


def c_declarations(source: str) -> Declarations:
    source = re.sub(r"/\*.*?\*/|^#.*?$", "", source, flags=re.DOTALL | re.MULTILINE)
    found = {}
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", source, re.DOTALL):
        found[f"struct {name}"] = [c_member(field) for field in body.split(";")[:-1]]
    for head, parameters in re.findall(r"^(\w[\w *]*?) ?\(([^)]*)\);", source, re.MULTILINE):
        name, result = c_member(head)
        members = [c_member(parameter) for parameter in parameters.split(",") if parameter not in ("", "void")]
        found[f"function {name}"] = [*members, ("result", result)]
    return found


def c_type_of(rust: str) -> str:
    if array := re.fullmatch(r"\[(\w+); (\d+)\]", rust):
        return f"{c_type_of(array[1])}[{array[2]}]"
    if pointer := re.fullmatch(r"\*(const|mut) (.*)", rust):
        return f"{'const ' if pointer[1] == 'const' else ''}{c_type_of(pointer[2])} *"
    return RUST_TYPES.get(rust) or "pairsieve" + re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), rust)


def rust_declarations(source: str) -> Declarations:
    def members(text: str) -> Members:
        return [(name, c_type_of(rust.strip())) for name, rust in re.findall(r"(\w+): ([^,]+)", text)]

    source = re.sub(r"//.*", "", source)
    found = {}
    for name, body in re.findall(r"#\[repr\(C\)\][^{]*?struct (\w+) \{(.*?)\}", source, re.DOTALL):
        found[f"struct {c_type_of(name)}"] = members(body)
    for name, parameters, result in re.findall(r'extern "C" fn (\w+)\(([^)]*)\) (?:-> ([^{]*) )?\{', source):
        found[f"function {name}"] = [*members(parameters), ("result", c_type_of(result))]
    return found


def fortran_declarations(source: Path) -> Declarations:
    with tempfile.TemporaryDirectory() as modules:
        header = subprocess.check_output(
            ["gfortran", "-fsyntax-only", "-fc-prototypes", "-J", modules, source], text=True
        )
    header = re.sub(r"\w+ \(\*(\w+)\)\(\)", r"void *\1", header)
    return c_declarations(re.sub(r"\bc_", "pairsieve_", header))


def as_fortran_sees(declarations: Declarations) -> Declarations:
    """Fortran has no unsigned integers, and one type for all pointers."""

    def plain(c_type: str) -> str:
        for pattern, name in FORTRAN_TYPES.items():
            c_type = re.sub(pattern, name, c_type)
        return "pointer" if "*" in c_type or c_type == "pairsieve_allocate" else c_type

    return {name: [(member, plain(c_type)) for member, c_type in members] for name, members in declarations.items()}


def constants(pattern: str, source: str) -> dict[str, int]:
    return {f"PAIRSIEVE_{name}": int(value) for name, value in re.findall(pattern, source)}


def lines(declarations: Declarations, values: dict[str, int]) -> set[str]:
    def each() -> Iterator[str]:
        yield from (f"constant {name} = {value}" for name, value in values.items())
        for name, members in declarations.items():
            spelt = [f"{member}: {c_type}" for member, c_type in members]
            if name.startswith("function"):
                yield f"{name}({', '.join(spelt[:-1])}) -> {members[-1][1]}"
            elif members[0][0] == "size":
                # A line a field, as this struct may grow.
                yield from (f"{name} field {position:02} {field}" for position, field in enumerate(spelt))
            else:
                yield f"{name} {{{', '.join(spelt)}}}"

    return set(each())


def differences(ours: set[str], other: str, theirs: set[str]) -> list[str]:
    return [f"not in {other}: {line}" for line in sorted(ours - theirs)] + [
        f"only in {other}: {line}" for line in sorted(theirs - ours)
    ]


def main(library: str, *options: str) -> None:
    header = (BINDING / "include/pairsieve.h").read_text()
    declared, values = c_declarations(header), constants(r"PAIRSIEVE_(\w+) = (\d+)", header)
    surface = lines(declared, values)

    rust = "".join(path.read_text() for path in (BINDING / "src").glob("*.rs"))
    rust_values = constants(r"pub const (\w+): \w+ = (\d+);", rust)
    problems = differences(surface, "the Rust source", lines(rust_declarations(rust), rust_values))

    interfaces = BINDING / "fortran/header.f90"
    fortran_values = constants(r"(?:PAIRSIEVE|LAYOUT|TYPE|KIND)_(\w+) = (\d+)", interfaces.read_text())
    # Fortran cannot inline a C function, so it has no use for a view. Nor does it have the tracker or a host's loop.
    absent = "_view|_tracker|_events|_parallel_for"
    shared = {name: members for name, members in declared.items() if not re.search(absent, name)}
    problems += differences(
        lines(as_fortran_sees(shared), {name: values[name] for name in fortran_values}),
        "the Fortran interfaces",
        lines(as_fortran_sees(fortran_declarations(interfaces)), fortran_values),
    )

    symbols = subprocess.check_output(["nm", "-D", "--defined-only", "--format=just-symbols", library], text=True)
    functions = {name for name in declared if name.startswith("function")}
    problems += differences(functions, library, {f"function {symbol}" for symbol in symbols.split()})

    inline = re.findall(r"^static inline (\w+ \w+[^_]\([^)]*\))", header, re.MULTILINE)
    surface |= {f"inline {' '.join(head.split())}" for head in inline}
    callbacks = re.findall(r"^typedef (\w+ \(\*\w+\)\([^)]*\));", header, re.MULTILINE)
    surface |= {f"callback {' '.join(head.split())}" for head in callbacks}
    surface |= {*cpp_surface(BINDING / "include"), *fortran_surface(BINDING / "fortran")}
    recorded = set(SNAPSHOT.read_text().splitlines())
    if options == ("--refresh",) and not problems:
        recorded |= surface
        SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(recorded)))
    problems += [f"removed or changed, though api/c.txt lists it: {line}" for line in sorted(recorded - surface)]
    problems += [f"new; run with --refresh if it is to be public: {line}" for line in sorted(surface - recorded)]

    if problems:
        sys.exit("\n".join(problems))
    in_fortran = len(functions & shared.keys())
    print(f"{len(functions)} functions agree in the header, Rust, the library and api/c.txt; {in_fortran} in Fortran")


if __name__ == "__main__":
    main(*sys.argv[1:])
