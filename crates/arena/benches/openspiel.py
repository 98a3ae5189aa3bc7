"""Tickwright's MCTS beside OpenSpiel's C++ one, on one thread. The figures are in docs/performance.md.

    pip install open_spiel && python crates/arena/benches/openspiel.py

Both search the first position with UCT, one random rollout to the end for each simulation, the same
exploration, and no solver. They take turns, so that a busy machine slows both. Exits 1 if a target is missed.
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

import pyspiel  # type: ignore[import-not-found]

SIMULATIONS = (1_000, 10_000)
ROUNDS = 7
# Tickwright's 0.7 is for results from 0 to 1, and OpenSpiel's run from -1 to 1.
EXPLORATION = 1.4
# Our name, theirs, and how many times as fast we mean to be.
GAMES = (("oware", "oware", 10), ("tictactoe", "tic_tac_toe", 4))


def ours(world: str, simulations: int) -> float:
    """Simulations a second."""
    bench = ["cargo", "bench", "--quiet", "--package", "tickwright-arena", "--bench", "search"]
    command = [*bench, "--", "--rate", world, str(simulations)]
    return float(subprocess.check_output(command, cwd=Path(__file__).parent))


def theirs(name: str, simulations: int) -> float:
    """Simulations a second."""
    game = pyspiel.load_game(name)
    evaluator = pyspiel.RandomRolloutEvaluator(1, 1)
    bot = pyspiel.MCTSBot(game, evaluator, EXPLORATION, simulations, 1000, False, 1, False)
    done, start = 0, time.perf_counter()
    while time.perf_counter() - start < 1:
        done += bot.mcts_search(game.new_initial_state()).explore_count
    return done / (time.perf_counter() - start)


def main() -> int:
    print("| Game | Simulations a search | Tickwright | OpenSpiel | Ratio | Target |")
    missed = False
    for world, name, target in GAMES:
        for simulations in SIMULATIONS:
            rates = [(ours(world, simulations), theirs(name, simulations)) for _ in range(ROUNDS)]
            our_rate, their_rate = (statistics.median(column) for column in zip(*rates, strict=True))
            ratio = our_rate / their_rate
            print(f"| {world} | {simulations:,} | {our_rate:,.0f} | {their_rate:,.0f} | {ratio:.1f}× | {target}× |")
            missed |= ratio < target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
