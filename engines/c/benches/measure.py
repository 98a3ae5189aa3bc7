"""Counts the instructions of a tick through C and from Rust, with valgrind. It builds both for release."""

import re
import subprocess
import tempfile
from pathlib import Path

ENGINES = Path(__file__).resolve().parents[2]
TARGET = ENGINES.parent / "target" / "engines"
ROUNDS = 2000


def tree(yes: str, no: str) -> str:
    """A fallback of 10 sequences, each of nine true conditions and a false one."""
    sequence = f"Sequence(children: [{f'Condition({yes}), ' * 9}Condition({no})]), "
    return f'Tree(format: 1, world: "bench", root: Fallback(children: [{sequence * 10}]))'


def count(command: list[str | Path], rounds: int) -> tuple[int, str]:
    """Gives the instructions that it ran, and what it printed."""
    valgrind = ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null"]
    done = subprocess.run([*valgrind, *command, str(rounds)], capture_output=True, text=True, check=True)
    return int(re.findall(r"Collected : (\d+)", done.stderr)[0]), done.stdout


def cost(command: list[str | Path]) -> tuple[float, str]:
    """Gives the instructions of one round, without those of starting up."""
    few, _ = count(command, ROUNDS)
    many, printed = count(command, 2 * ROUNDS)
    return (many - few) / ROUNDS, printed


def build(work: Path) -> None:
    manifest = ENGINES / "c" / "Cargo.toml"
    commands: list[list[str | Path]] = [
        ["cargo", "build", "--quiet", "--release", "--examples", "--manifest-path", manifest, "--target-dir", TARGET],
        [ENGINES / "c" / "install.sh", work / "package"],
        ["cmake", "-S", ENGINES / "c", "-B", work, f"-DCMAKE_PREFIX_PATH={work}/package", "-DCMAKE_BUILD_TYPE=Release"],
        ["cmake", "--build", work, "--target", "ticks", "tag_c"],
    ]
    for command in commands:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def measure(work: Path) -> None:
    project = work / "ai"
    (project / "trees").mkdir(parents=True)
    (project / "trees" / "native.ron").write_text(tree('leaf: "yes"', 'leaf: "no"'))
    (project / "trees" / "lua.ron").write_text(tree('lua: "world:health() > 10"', 'lua: "world:health() < 10"'))
    cases: list[tuple[str, str, str, list[str | Path]]] = [
        ("A step of tag", "tag", "tag_c", [ENGINES / "game", "7"]),
        ("100 Lua conditions that make a query", "ticks", "ticks", [project, "lua"]),
        ("100 conditions in the game's own language", "ticks", "ticks", [project, "native"]),
    ]
    for name, rust_program, c_program, arguments in cases:
        in_rust, rust_printed = cost([TARGET / "release" / "examples" / rust_program, *arguments])
        in_c, c_printed = cost([work / c_program, *arguments])
        if rust_printed != c_printed:
            raise SystemExit(f"{name}: Rust printed {rust_printed!r}, and C {c_printed!r}")
        print(f"{name}: {in_rust:,.0f} from Rust, {in_c:,.0f} through C, {in_c / in_rust:.2f} times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder))
        measure(Path(folder))
