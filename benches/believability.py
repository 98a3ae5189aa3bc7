"""The NPCs' timing and good sense, judged from their moves alone. The figures are in docs/performance.md.

cargo build --release && python3 benches/believability.py target/release/tickwright TIMES.csv [GAMES [FIRST_SEED]]

TIMES.csv holds people's think times at a card game, with the columns game, seconds and opens_turn. Nothing here is shared
with `tells`: the figures of a game and the classifier are different ones.
"""

import csv
import json
import math
import re
import statistics
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).parent.parent
NPCS = ["aggressive", "annoying", "defensive", "novice"]
# The easy NPC has a beginner's faults on purpose.
SENSIBLE = NPCS[:3]
FOLDS = 5

Move = dict[str, Any]
# Each move's seconds, and whether it opens a turn.
Times = list[tuple[float, bool]]


def play(seed: int) -> dict[str, list[list[Move]]]:
    """Gives each NPC's turns in one game. Every game has a sensible NPC, and every pairing comes round."""
    first = SENSIBLE[seed % 3]
    players = [first, [npc for npc in NPCS if npc != first][seed // 3 % 3]]
    command = [sys.argv[1], "play", *(f"npc:{npc}" for npc in players), "--seed", str(seed), "--json"]
    game = json.loads(subprocess.run(command, cwd=PROJECT, stdout=subprocess.PIPE, check=True).stdout)
    turns: dict[str, list[list[Move]]] = {npc: [] for npc in players}
    for seat, moves in groupby(game["moves"], key=lambda move: int(move["seat"])):
        turns[players[seat]].append(list(moves))
    return turns


def buffs() -> dict[str, list[str]]:
    """For each card that adds attack to companies in play, the companies that it can reach."""
    lines = [line for file in PROJECT.glob("data/cards/*.ron") for line in file.read_text().splitlines()]
    company = r'Company.*name: "(.+?)".*?sector: (\w+)'
    companies = [found.groups() for line in lines if (found := re.search(company, line))]
    adds_attack = r'name: "(.+?)".*(?:effects|on_purchase): \[[^\]]*Buff\([1-9]\d*, \d+, All(?:In\(Ours, (\w+))?'
    found_buffs = [found.groups() for line in lines if (found := re.search(adds_attack, line))]
    return {card: [name for name, own in companies if sector in (None, own)] for card, sector in found_buffs}


def follies(turn: list[Move], cards: dict[str, list[str]]) -> Counter[str]:
    kinds = [move["move"].split()[0] for move in turn]
    found: Counter[str] = Counter()
    for place, kind in enumerate(kinds):
        story = turn[place]["story"]
        if kind == "borrow":
            found["loans"] += 1
            found["silly loans"] += "repay" in kinds[:place] or "buy" not in kinds[place:]
        for card, reached in cards.items():
            if story.startswith(f"buys {card} "):
                attacks = [move["story"].split(";")[0] for move in turn[:place] if move["move"].startswith("attack")]
                found["buffs"] += 1
                is_late = any(attack.split(" with ")[1] in reached for attack in attacks)
                wins = "the rival's health falls to 0" in turn[-1]["story"]
                found["late buffs that won" if wins else "wasted buffs"] += is_late
    return found


def first_over_later(times: Times) -> float:
    first, later = (statistics.median(time for time, opens in times if opens == kind) for kind in (True, False))
    return first / later


def shape(times: Times) -> list[float]:
    """Five figures of a game that do not depend on the player's speed."""
    seconds = [time for time, _ in times]
    mean, deviation = statistics.fmean(seconds), statistics.pstdev(seconds)
    scores = [(time - mean) / deviation for time in seconds]
    longest = sorted(times, reverse=True)[: math.ceil(len(times) / 5)]
    return [
        deviation / mean,
        statistics.fmean(score**3 for score in scores),
        statistics.fmean(a * b for a, b in pairwise(scores)),
        math.log(first_over_later(times)),
        statistics.fmean(opens for _, opens in longest),
    ]


def separation(npc: list[list[float]], people: list[list[float]]) -> float:
    """The area under the ROC curve of Gaussian naive Bayes, on the games that it was not fitted to."""
    right = []
    for fold in range(FOLDS):
        fitted = [[game for place, game in enumerate(side) if place % FOLDS != fold] for side in (npc, people)]
        ours, theirs = ([statistics.NormalDist.from_samples(figure) for figure in zip(*side)] for side in fitted)

        def odds(game: list[float], models: Any = (ours, theirs)) -> float:
            return sum(math.log((a.pdf(x) + 1e-12) / (b.pdf(x) + 1e-12)) for x, a, b in zip(game, *models))

        of_people = [odds(game) for game in people[fold::FOLDS]]
        right += [odds(game) > other for game in npc[fold::FOLDS] for other in of_people]
    return statistics.fmean(right)


def has_a_shape(times: Times) -> bool:
    return len(times) >= 10 and not all(opens for _, opens in times)


def main() -> None:
    count, first_seed = map(int, [*sys.argv[3:], *["1000", "70000"][len(sys.argv) - 3 :]])
    recorded: dict[str, Times] = defaultdict(list)
    with open(sys.argv[2], newline="") as file:
        for row in csv.DictReader(file):
            recorded[row["game"]].append((float(row["seconds"]), row["opens_turn"] == "1"))
    people = [times for times in recorded.values() if has_a_shape(times)]
    with ThreadPoolExecutor(2) as pool:
        games = list(pool.map(play, range(first_seed, first_seed + count)))

    def figures(all_times: list[Times]) -> str:
        medians = [statistics.median(figure) for figure in zip(*map(shape, all_times))]
        ratio = statistics.median(map(first_over_later, all_times))
        return f"first over later {ratio:.1f}, shape {[round(median, 2) for median in medians]}"

    print(f"people: {len(people)} games, {figures(people)}")
    cards = buffs()
    for npc in NPCS:
        own = [game[npc] for game in games if npc in game]
        timed = [[(move["think_seconds"], move is turn[0]) for turn in turns for move in turn] for turns in own]
        timed = [times for times in timed if has_a_shape(times)]
        area = separation([shape(times) for times in timed], [shape(times) for times in people])
        found: Counter[str] = Counter()
        for turns in own:
            for turn in turns:
                found.update(follies(turn, cards))
        print(f"{npc}: {len(own)} games, AUC {area:.2f}, {figures(timed)}, {dict(found)}")


if __name__ == "__main__":
    main()
