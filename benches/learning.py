"""What tuning and learning achieve, through the command line. The figures are in docs/performance.md.

cargo build --release && python3 benches/learning.py target/release/tickwright [SECTION [PLAYER [RUNS]]]
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

NUMBER = r"-?[\d.]+"


def run(project: Path, *arguments: str) -> Any:
    command = [sys.argv[1], *arguments, "--json", "--project", str(project)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)


def scramble(file: Path, rng: random.Random) -> None:
    """Draws each marked number evenly from its range."""

    def draw(low: str, high: str) -> str:
        value = rng.uniform(float(low), float(high))
        return str(round(value) if float(high) > 100 else round(value, 2))

    key = rf"default: {NUMBER}, (tune: \(({NUMBER}), ({NUMBER})\))"
    text = re.sub(key, lambda found: f"default: {draw(found[2], found[3])}, {found[1]}", file.read_text())
    for name, low, high in re.findall(rf'"(?:\w+\.)?(\w+)": \(({NUMBER}), ({NUMBER})\)', text):
        text = re.sub(rf'(\b{name}"?: ){NUMBER}', rf"\g<1>{draw(low, high)}", text)
    file.write_text(text)


def tuning(project: Path, player: str, runs: int, goal: list[str]) -> None:
    file = project / (f"data/npcs/{player[4:]}.ron" if player.startswith("npc:") else f"trees/{player}.ron")
    for seed in range(1, runs + 1):
        scramble(file, random.Random(seed))
        check = run(project, "tune", player, "--seed", str(seed), *goal)["check"]
        before, after = check["win_rates"]
        gain = "endless" if check["elo_gain"] is None else f"{check['elo_gain']:+.0f}"
        print(f"{player} {' '.join(goal)}: {before:.1%} to {after:.1%}, {gain} Elo", flush=True)


def models(project: Path) -> None:
    oware = run(project, "simulate", "minimax:2,model=oware", "minimax:2", "--world", "oware", "--seed", "7")
    print(f"Learned evaluation against the score difference: {oware['score']:.1%}, {oware['elo']:+.0f} Elo")
    npcs = ["novice", "defensive"]
    for npc in npcs:
        run(project, "learn", npc, "--player", f"npc:{npc}", "--against", "greedy", "--games", "300")
    for npc in npcs:
        for model in npcs:
            games = ["--player", f"npc:{npc}", "--against", "greedy", "--games", "200", "--seed", "2"]
            moves = run(project, "learn", model, "--test", *games)["moves"]
            print(f"Moves of {npc}, by the model of {model}: {moves['accuracy']:.1%}; any: {moves['baseline']:.1%}")


def main() -> None:
    section, player, runs = [*sys.argv[2:], *["all", "starter", "5"][len(sys.argv) - 2 :]]
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        subprocess.run([sys.argv[1], "new", folder], stdout=subprocess.DEVNULL, check=True)
        if section in ("all", "wins"):
            tuning(project, player, int(runs), [])
        if section in ("all", "target"):
            tuning(project, player, int(runs), ["--target", "35%"])
        if section in ("all", "models"):
            models(project)


if __name__ == "__main__":
    main()
