"""Prints the licences of all that is built into the editor and the C library. Usage: licences.py TARGET"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice|^[OU]FL|^Hack-Regular\.txt", re.IGNORECASE)


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments], cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout


def packages(manifest: str, name: str, target: str) -> list[dict[str, Any]]:
    """Gives other people's packages that are linked into one of ours."""
    common = ["--locked", "--manifest-path", manifest]
    edges = ["--edges", "normal,no-proc-macro", "--prefix", "none"]
    tree = cargo("tree", *common, "--package", name, "--target", target, *edges)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    known = json.loads(cargo("metadata", *common, "--format-version", "1", "--filter-platform", target))["packages"]
    # Lua's C comes in through a build script.
    return [
        package
        for package in known
        if package["source"] and ((package["name"], f"v{package['version']}") in linked or package["name"] == "lua-src")
    ]


def texts_of(package: dict[str, Any]) -> list[str]:
    folder = Path(package["manifest_path"]).parent
    files = sorted([*folder.glob("*"), *folder.glob("fonts/*")])
    texts = [file.read_text(errors="replace") for file in files if file.is_file() and LICENCE_FILE.search(file.name)]
    if package["name"] == "lua-src":
        header = max(folder.glob("lua-5.4*/lua.h")).read_text()
        texts.append(header[header.rindex("* Copyright (C)") : header.rindex("*/")])
    authors = ", ".join(package["authors"]) or f"the authors of {package['name']}"
    return texts or [f"By {authors}, under {package['license']}. It has no licence file: see {package['repository']}."]


def main(target: str) -> None:
    users: defaultdict[str, set[str]] = defaultdict(set)
    users[(ROOT / "assets" / "Phosphor-LICENSE").read_text().strip()].add("The Phosphor icons (MIT)")
    users["See https://www.rust-lang.org/policies/licenses."].add("Rust's standard library (MIT OR Apache-2.0)")
    for manifest, name in [("Cargo.toml", "tickwright"), ("engines/Cargo.toml", "tickwright-c")]:
        for package in packages(manifest, name, target):
            for text in texts_of(package):
                users[text.strip()].add(f"{package['name']} {package['version']} ({package['license']})")
    for text, names in sorted(users.items(), key=lambda entry: min(entry[1])):
        print("=" * 100, *sorted(names), "", text, "", sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
