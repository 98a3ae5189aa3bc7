"""Fails if two modules of one folder import each other, directly or through others. Run it from the project's root.

A module and its own folder's files may use each other. Re-exports are followed, and tests are left out.
"""

import re
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Name = tuple[str, ...]

# The interpreter counts as one module; docs/architecture.md says why.
AS_ONE: dict[tuple[Path, Name], Name] = {
    (Path("crates/runtime/src"), (name,)): ("tick",) for name in ("agent", "host", "lua", "nodes")
}
USE = re.compile(r"\buse ([\w\s:{},*]+);")


def spelt_out(tree: str) -> list[str]:
    """`a::{b, c::{d}}` gives `a::b` and `a::c::d`."""
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        paths = [group[1] + path.strip() for path in group[2].split(",") if path.strip()]
        tree = tree.replace(group[0], ",".join(paths), 1)
    return [path.split()[0] for path in tree.split(",")]


def modules(root: Path) -> dict[Name, str]:
    """The code of each."""
    found = {}
    for file in root.rglob("*.rs"):
        name = tuple(part for part in file.relative_to(root).with_suffix("").parts if part not in ("mod", "lib"))
        if not {"tests", "conformance"} & set(name):
            found[name] = re.sub(r"//.*", "", file.read_text().split("#[cfg(test)]\nmod tests {")[0])
    return found


def absolute(module: Name, path: str) -> Name:
    for part in path.split("::"):
        module = {"crate": (), "super": module[:-1], "self": module}.get(part, (*module, part))
    return module


def imports(root: Path) -> dict[Name, set[Name]]:
    """For each module, the others of its folder that it or its own files name."""
    code = modules(root)
    paths = {
        module: [absolute(module, path) for tree in USE.findall(text) for path in spelt_out(tree)]
        for module, text in code.items()
    }
    aliases = {(*module, path[-1]): path for module in code for path in paths[module] if path}

    def followed(path: Name) -> Name:
        for end in range(1, len(path) + 1):
            head = path[:end]
            # `use anyhow::anyhow` would otherwise lead to itself for ever.
            if head not in code and aliases.get(head, head)[:end] != head:
                return followed(aliases[head] + path[end:])
        return path

    def merged(name: Name) -> Name:
        return AS_ONE.get((root, name), name)

    graph = defaultdict(set)
    for module, text in code.items():
        inline = re.findall(r"\b(?:crate|super)(?:::\w+)+", USE.sub("", text))
        for path in map(followed, paths[module] + [absolute(module, path) for path in inline]):
            fork = next((end for end, pair in enumerate(zip(module, path), 1) if pair[0] != pair[1]), None)
            if fork and path[:fork] in code and merged(module[:fork]) != merged(path[:fork]):
                graph[merged(module[:fork])].add(merged(path[:fork]))
    return graph


def main() -> int:
    failed = False
    for root in [Path("src"), *Path("crates").glob("*/src")]:
        try:
            TopologicalSorter(imports(root)).prepare()
        except CycleError as error:
            print(f"{root}: {' imports '.join('::'.join(name) for name in reversed(error.args[1]))}")
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
