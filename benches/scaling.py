"""Runs commands on an input of one size and of ten times that size, and prints what each took.

    cargo build --release && python3 benches/scaling.py target/release/tickwright [PART OF A JOB'S NAME]

A cost in step with its job grows tenfold at most. Each figure is the least of three runs.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

# Fills a new project, and gives the arguments to run in it.
Job = Callable[[Path, int], list[str]]


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def tree(nodes: Iterable[str], keys: Iterable[str] = ()) -> str:
    return f"Tree(format: 1, blackboard: {{{','.join(keys)}}}, root: Sequence(children: [\n{(',' + chr(10)).join(nodes)}]))"


def xml(nodes: Iterable[str], more: str = "") -> str:
    main = f'<BehaviorTree ID="main"><Sequence>{chr(10).join(nodes)}</Sequence></BehaviorTree>'
    return f'<root BTCPP_format="4" main_tree_to_execute="main">{main}{more}</root>'


def scenarios(project: Path, size: int) -> list[str]:
    text = (project / "data/scenarios/fights/takes_a_free_one.ron").read_text()
    for number in range(size):
        write(project / f"data/scenarios/many/s{number}.ron", text)
    return ["check"]


def scenarios_with_trees(project: Path, size: int) -> list[str]:
    for number in range(size):
        write(project / f"trees/many/t{number}.ron", 'Tree(format: 1, world: "nim", root: Succeed(name: "a"))')
        scenario = f'Scenario(format: 1, tree: "many/t{number}", must_run: ["a"])'
        write(project / f"data/scenarios/many/s{number}.ron", scenario)
    return ["check"]


def keys(project: Path, size: int) -> list[str]:
    declared = (f'"key{number}": Number()' for number in range(size))
    write(project / "trees/big.ron", tree((f'Set(key: "key{number}")' for number in range(0, size, 2)), declared))
    return ["check"]


def shared_keys(project: Path, size: int) -> list[str]:
    for number in range(size):
        write(project / f"trees/many/t{number}.ron", tree(["Succeed()"], [f'"key{number}": Any(scope: Shared)']))
    return ["check"]


def unknown_leaves(project: Path, size: int) -> list[str]:
    write(project / "scripts/many.lua", "".join(f"action('leaf_{number}', print)\n" for number in range(size)))
    for number in range(size):
        write(project / f"trees/many/t{number}.ron", tree([f'Action(leaf: "laef_{number}")']))
    return ["check"]


def unknown_trees(project: Path, size: int) -> list[str]:
    for number in range(size):
        write(project / f"trees/many/t{number}.ron", tree([f'Subtree(tree: "mayn/t{number}")']))
        write(project / f"data/npcs/n{number}.ron", f'Npc(format: 1, tree: "mayn/t{number}")')
    return ["check"]


def unknown_globals(project: Path, size: int) -> list[str]:
    leaves = (f"G{n} = 1\naction('leaf_{n}', function() G{n} = H{n} end)\n" for n in range(size))
    write(project / "scripts/many.lua", "".join(leaves))
    return ["check"]


def unknown_cards(project: Path, size: int) -> list[str]:
    listed = ",\n".join(f'"card_{number}": 1' for number in range(size))
    write(project / "data/decks/big.ron", f"Deck(format: 1, cards: {{{listed}}})")
    return ["check"]


def imported_keys(project: Path, size: int) -> list[str]:
    write(project / "in.xml", xml(f'<Walk to="{{key{number}}}"/>' for number in range(size)))
    return ["import", "in.xml", "--force"]


def imported_leaves(project: Path, size: int) -> list[str]:
    write(project / "in.xml", xml(f"<Leaf{number}/>" for number in range(size)))
    write(project / "scripts/many.lua", "".join(f"action('Leaf{number}', print)\n" for number in range(size)))
    return ["import", "in.xml", "--force"]


def imported_ports(project: Path, size: int) -> list[str]:
    write(project / "in.xml", xml(f'<Walk port{number}="1"/>' for number in range(size)))
    return ["import", "in.xml", "--force"]


def imported_trees(project: Path, size: int) -> list[str]:
    chain = (f'<BehaviorTree ID="t{n}"><SubTree ID="t{n + 1}"/></BehaviorTree>' for n in range(size))
    write(project / "in.xml", xml(['<SubTree ID="t0"/>'], "".join(chain)))
    return ["import", "in.xml", "--force"]


def games(_project: Path, size: int) -> list[str]:
    return ["games", "--player", "greedy", "--games", str(size), "--out", "games.csv"]


def unused_scripts(project: Path, size: int) -> list[str]:
    for number in range(size):
        script = f"local plans = require('lib.plans')\naction('leaf_{number}', function() return plans end)"
        write(project / f"scripts/many/s{number}.lua", script)
    return ["simulate", "starter", "random", "--games", "200", "--jobs", "1"]


JOBS: list[tuple[str, int, Job]] = [
    ("check, scenarios", 500, scenarios),
    ("check, scenarios with a tree each", 200, scenarios_with_trees),
    ("check, keys of one tree", 5000, keys),
    ("check, trees with a shared key each", 500, shared_keys),
    ("check, trees with an unknown leaf", 200, unknown_leaves),
    ("check, trees and NPCs with an unknown tree", 200, unknown_trees),
    ("check, leaves with an unknown global", 500, unknown_globals),
    ("check, unknown cards in a deck", 2000, unknown_cards),
    ("import, keys", 500, imported_keys),
    ("import, leaves", 1000, imported_leaves),
    ("import, ports of one leaf", 1000, imported_ports),
    ("import, a chain of trees", 400, imported_trees),
    ("games, games", 200, games),
    ("simulate 200 games, unused scripts", 100, unused_scripts),
]


def measure(tickwright: Path, job: Job, size: int) -> tuple[float, float]:
    """CPU seconds outside the kernel, and peak memory in MB."""
    runs = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([tickwright, "new", folder], check=True, stdout=subprocess.DEVNULL)
            command = [str(tickwright), *job(Path(folder), size)]
            process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode not in ((0, 1) if command[1] == "check" else (0,)):
                sys.exit(f"{command} ended with {process.returncode}")
            runs.append((usage.ru_utime, usage.ru_maxrss / 1024))
    return min(seconds for seconds, _ in runs), min(peak for _, peak in runs)


def main() -> None:
    tickwright = Path(sys.argv[1]).resolve()
    for name, size, job in JOBS:
        if all(part in name for part in sys.argv[2:]):
            (short, small), (long, large) = (measure(tickwright, job, count) for count in (size, 10 * size))
            print(f"{name:45} {size:5} {short:6.2f} s {small:4.0f} MB   x10: {long:6.2f} s {large:4.0f} MB", flush=True)


if __name__ == "__main__":
    main()
