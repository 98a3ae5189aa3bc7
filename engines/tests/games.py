"""Runs each engine's programs as its page says to, and looks at them from outside.

Usage: games.py TICKWRIGHT REFERENCE ENGINE...

TICKWRIGHT is the command line, and REFERENCE is the Rust version of tag. Each ENGINE is NAME=DOOR=TAG, where the last
two are commands. The name begins with that of the engine's page.
"""

import json
import os
import queue
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ENGINES = ROOT / "engines"
GAME = ENGINES / "game"
TOKEN = "only-for-this-test"
PATIENCE = 120
DOORS = {
    "c": ["c/examples/door.c", "c/examples/door.cpp"],
    "csharp": ["csharp/Door/Door.cs"],
    "bevy": ["bevy/examples/bevy_door.rs"],
    "love": ["love/door/main.lua"],
}
# The others do not offer a game that can be played again.
REPEATABLE = ("c", "csharp")


def output_of(*command):
    done = subprocess.run(command, check=False, capture_output=True, text=True, timeout=10 * PATIENCE)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout[-2000:]}{done.stderr}"
    return done.stdout


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, folder):
    """Starts a game, and gives a function that waits until it prints a line."""
    variables = {**os.environ, "TICKWRIGHT_TOKEN": TOKEN, "BEVY_ASSET_ROOT": str(folder)}
    game = subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.PIPE, text=True)
    lines = queue.Queue()

    def listen():
        for line in game.stdout:
            lines.put(line.strip())

    def wait_for(wanted):
        deadline = time.monotonic() + PATIENCE
        while lines.get(timeout=PATIENCE) != wanted:
            assert time.monotonic() < deadline, f"{command} never printed {wanted!r}"

    threading.Thread(target=listen, daemon=True).start()
    try:
        yield wait_for
    finally:
        game.kill()
        game.wait()


class Editor:
    """The editor's side of the attach protocol, as docs/attach.md gives it."""

    def __init__(self, port, knows=()):
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE)
                break
            except ConnectionRefusedError:
                assert time.monotonic() < deadline, "the game never listened"
                time.sleep(0.1)
        self.lines = self.socket.makefile(encoding="utf-8")
        self.send({"tickwright_attach": 1, "token": TOKEN, "knows": list(knows)})

    def send(self, message):
        self.socket.sendall(json.dumps(message).encode() + b"\n")

    def receive(self, kind, holds=lambda _: True):
        deadline = time.monotonic() + PATIENCE
        for line in self.lines:
            assert time.monotonic() < deadline, f"the game never sent {kind}"
            message = json.loads(line)
            self.send("ping")
            if isinstance(message, dict) and kind in message and holds(message[kind]):
                return message[kind]
        raise AssertionError(f"the game hung up before sending {kind}")


def the_page_shows_the_code_that_is_tested(page):
    text = (ROOT / "docs" / f"{page}.md").read_text()
    for source in DOORS[page]:
        assert (ENGINES / source).read_text() in text, f"docs/{page}.md does not show {source} as it is"


def the_door_reloads_and_takes_an_editors_edit(tickwright, page, command, folder):
    tree = re.search(r"```ron\n(.*?)```", (ROOT / "docs" / "engines.md").read_text(), re.DOTALL)[1]
    project = folder / ("assets/ai" if page == "bevy" else "ai")
    output_of(tickwright, "new", project, "--empty")
    (project / "trees").mkdir(exist_ok=True)
    (project / "trees" / "door.ron").write_text(tree)
    if page == "bevy":
        (project / "project.tickwright").touch()
    if page == "love":
        shutil.copy(ENGINES / "love" / "tickwright.lua", folder)
        shutil.copy(ENGINES / "love" / "door" / "main.lua", folder)
    port = free_port()
    with running([*command, f"127.0.0.1:{port}"], folder) as wait_for:
        wait_for("knock 1")
        (project / "trees" / "door.ron").write_text(tree.replace("knock(1)", "knock(2)"))
        wait_for("knock 2")
        editor = Editor(port)
        assert "knock" in json.dumps(editor.receive("welcome"))
        agents, _ = editor.receive("agents", lambda listed: listed[0])
        editor.send({"watch": agents[0]["id"]})
        assert editor.receive("tick")["trace"]
        editor.send({"push": {"trees/door.ron": tree.replace("knock(1)", "knock(3)")}})
        assert "Ok" in editor.receive("reloaded")
        wait_for("knock 3")


def tag_gives_the_trace_that_rust_does(reference, page, command):
    traces = set()
    for seed in ("7", "8"):
        expected = output_of(reference, GAME, seed)
        arguments = ["--trace", seed] if page == "love" else [GAME, seed]
        assert output_of(*command, *arguments) == expected, f"seed {seed} gives another trace"
        traces.add(expected)
    assert len(traces) == 2 and all(trace.count("\n") > 2000 for trace in traces)


def the_lab_plays_tag(tickwright, command, folder):
    program = folder / "tag.sh"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    program.chmod(0o755)
    options = ["--project", GAME, "--program", program, "--games", "40", "--json"]
    report = json.loads(output_of(tickwright, "simulate", "guard", *options))
    assert 0 < report["wins"][0] < report["games"] == 40 and report["faults"] == 0
    return [report[field] for field in ("wins", "hash", "mean_scores")]


def the_editor_rewinds_tag(command, folder):
    port = free_port()
    with running([*command, GAME, "7", "200", f"127.0.0.1:{port}"], folder):
        editor = Editor(port, knows=["events", "recording", "rewind"])
        editor.receive("offers", lambda offers: "rewind" in offers)
        for _ in range(10):
            editor.receive("recorded")
        editor.send({"rewind": 3})
        assert editor.receive("rewound") is None, "a step's hash differed"


def main(tickwright, reference, *engines):
    reports = []
    for engine in engines:
        name, door, tag = engine.split("=")
        page = re.match("[a-z]+", name)[0]
        door, tag = shlex.split(door), shlex.split(tag)
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            the_page_shows_the_code_that_is_tested(page)
            tag_gives_the_trace_that_rust_does(reference, page, tag)
            the_door_reloads_and_takes_an_editors_edit(tickwright, page, door, folder)
            if page in REPEATABLE:
                reports.append(the_lab_plays_tag(tickwright, tag, folder))
            if name == "c":
                the_editor_rewinds_tag(tag, folder)
        print(f"{name}: the same trace, a reload and an attached edit")
    assert all(report == reports[0] for report in reports), "the lab's games differ between engines"


if __name__ == "__main__":
    main(*sys.argv[1:])
