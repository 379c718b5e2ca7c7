"""The benchmark still runs. Its times are no business of a test."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support.outside.programs import find


def test_a_handful_of_phones_are_measured_against_both_baselines():
    for program in ("node", "npm"):
        find([program], "Install Node: on Debian, `apt install nodejs npm`.")
    command = [sys.executable, "-m", "tests.bench", "--phones", "8", "--runs", "1", "--json"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    figures = json.loads(done.stdout.splitlines()[-1])
    times = {"anno_p95_ms", "socketio_p95_ms", "floor_p95_ms"}
    assert figures.keys() == {"phones", "answers_sent", "answers_stored", "rss_mb", *times}
    assert None not in figures.values()
    assert figures["phones"] == 8
    assert figures["answers_stored"] == figures["answers_sent"] == 6  # Two teams, three rounds.
