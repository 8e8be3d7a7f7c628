"""Lists the package's public surface, a promise a line. Run it to add what is new to api/python.txt."""

import inspect

import pairsieve
from scenes import REPOSITORY

SNAPSHOT = REPOSITORY / "api/python.txt"
PROTOCOLS = {"__copy__", "__getstate__", "__len__", "__setstate__"}
# Callers read these and never make them, so they are free to gain attributes.
RESULTS = {"Breakdown", "Direction", "DroppedKinds", "Explanation", "Finding", "Kind", "Shape", "mujoco.ModelTable"}


def public_items():
    """Each public name with its object, which is None for a plain attribute."""
    named = {name: item for name, item in vars(pairsieve).items() if not name.startswith("_")}
    for module in ("ase", "mujoco"):
        named |= {f"{module}.{name}": getattr(named[module], name) for name in named[module].__all__}
    for name, item in named.items():
        yield name, item
        if inspect.isclass(item):
            # A private base class is a part of the public one.
            own = [item, *(base for base in item.__bases__ if base.__module__.startswith("pairsieve._"))]
            for member in {member for cls in own for member in {**inspect.get_annotations(cls), **vars(cls)}}:
                if not member.startswith("_") or (member in PROTOCOLS and name not in RESULTS):
                    yield f"{name}.{member}", getattr(item, member, None)


def parameters(item):
    listed = (parameter for parameter in inspect.signature(item).parameters.values() if parameter.name != "self")
    for position, parameter in enumerate(listed):
        place = f"{position}: " if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else ""
        yield place + str(parameter.replace(annotation=parameter.empty))


def lines():
    yield "pairsieve.__version__"
    for name, item in public_items():
        yield f"pairsieve.{name}{'()' if callable(item) and not inspect.isclass(item) else ''}"
        if callable(item) and name not in RESULTS:
            yield from (f"pairsieve.{name}({parameter})" for parameter in parameters(item))


if __name__ == "__main__":
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted({*lines(), *SNAPSHOT.read_text().splitlines()})))
