"""One lesson against the two baselines: presses, answers and memory."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import median

from tests.bench import baselines, sites
from tests.bench.classroom import MODES, RUNS, Burst, Classroom
from tests.bench.report import p95

PHONES_IN_A_TEAM, MOST_TEAMS = 4, 500
CLASS_TEAMS = 30
ANSWERS_A_SECOND = 250
BREATH_SECONDS = 0.01  # So that one server's clearing up does not fall into the next one's time.


@dataclass
class Fanout:
    phones: int
    teams: int
    runs: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))  # By server, each run's p95.
    presses: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))  # Anno's, by kind.
    sizes: list[int] = field(default_factory=list)  # The mean bytes of a phone's view, at each press.
    bursts: list[Burst] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)  # After each round.

    def p95(self, server):
        return round(median(self.runs[server]), 1) if self.runs[server] else None

    def summary(self):
        return {
            "phones": self.phones,
            **{f"{server}_p95_ms": self.p95(server) for server in ("anno", "socketio", "floor")},
            "answers_sent": sum(len(burst.milliseconds) for burst in self.bursts),
            "answers_stored": sum(burst.stored for burst in self.bursts),
            "rss_mb": round(max(self.megabytes), 1),
        }


async def measure(phones, runs=RUNS, rounds=0):
    """After the timed runs, play on up to so many rounds, for the memory's sake."""
    found = Fanout(phones, min(max(phones // PHONES_IN_A_TEAM, 1), MOST_TEAMS))
    async with baselines.socketio(phones) as socketio, baselines.floor(phones) as floor, sites.started() as site:
        room = await Classroom(site).open(phones, found.teams)
        rivals = {"floor": floor} | ({"socketio": socketio} if socketio else {})
        for _ in range(runs):
            times = defaultdict(list)
            for mode in MODES:
                await _round(room, mode, rivals, found, times)
                found.megabytes.append(site.megabytes)
            for server, milliseconds in times.items():
                found.runs[server].append(p95(milliseconds))
        while len(found.megabytes) < rounds:
            await room.hurry()
            found.megabytes.append(site.megabytes)
    return found


async def _round(room, mode, rivals, found, times):
    """Deal, close the answers, turn each card, show the scores. Each baseline follows each press with as many bytes."""
    kind = ""
    while kind != "scores":
        if burst := await room.prepare(found.teams / ANSWERS_A_SECOND):
            found.bursts.append(burst)
        kind = _next_press(room.game)
        await asyncio.sleep(BREATH_SECONDS)
        times["anno"].append(await room.press())
        found.presses[f"{mode}, {kind}"].append(times["anno"][-1])
        found.sizes.append(room.crowd.mean_size)
        if found.teams > CLASS_TEAMS:
            await room.site.until_idle()  # Marking a hall's next card must not slow a baseline's turn.
        for name, rival in rivals.items():
            await asyncio.sleep(BREATH_SECONDS)
            times[name].append(await rival.press(room.crowd.mean_size))


def _next_press(game):
    if game is None or game.over:
        return "scores" if game else "deal"
    return "close" if game.slot else "turn" if len(game.unturned) > 1 else "last turn"
