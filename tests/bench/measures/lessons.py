"""The targets for one lesson: in a classroom, and in a full hall."""

from statistics import mean, median

from tests.bench import sites
from tests.bench.classroom import MODES, Classroom
from tests.bench.fanout import ANSWERS_A_SECOND, MOST_TEAMS, PHONES_IN_A_TEAM
from tests.bench.report import Row, p95

CLASSROOM, HALL, ROUNDS = 40, 2000, 50
FEW_TEAMS = 50
LEVEL = 1.05  # The most that the last ten rounds may take, against rounds 11 to 20.


def rows(found):
    """A target is judged only at the size that it is set for."""
    return [_press(found), _answers(found), _memory(found)]


def presses(found):
    return "Median press, ms: " + "; ".join(f"{kind} {median(times):.0f}" for kind, times in found.presses.items())


async def cost(found):
    """The smaller lesson's teams answer ten times each, so that both servers get as many answers as quickly."""
    async with sites.started() as site:
        room = await Classroom(site).open(FEW_TEAMS * PHONES_IN_A_TEAM, FEW_TEAMS)
        bursts = [await room.hurry(MOST_TEAMS / ANSWERS_A_SECOND, MOST_TEAMS // FEW_TEAMS) for _ in MODES * 2]
    few, many = (median(burst.cpu_ms for burst in some) for some in (bursts, found.bursts))
    measured = f"{many:.2f} ms of CPU, {many / few:.2f} times {few:.2f} ms"
    name = f"Cost of one answer, {found.teams} teams against {FEW_TEAMS}"
    return Row(name, "at most 1.5 times", measured, many <= 1.5 * few)


def _press(found):
    name = f"Press to last phone, p95: {found.phones:,} phones in {found.teams} teams"
    anno, socketio, floor = (found.p95(server) for server in ("anno", "socketio", "floor"))
    rival = f"{anno / socketio:.1f} times Socket.IO's {socketio} ms" if socketio else "Socket.IO not measured"
    measured = f"{anno} ms; {rival}; bare stream {floor} ms; {mean(found.sizes) / 1000:.1f} kB a phone and press"
    if found.phones == CLASSROOM:
        met = anno < 25 and anno <= 4 * socketio if socketio else None
        return Row(name, "under 25 ms, and at most 4 times Socket.IO", measured, met)
    if found.phones == HALL:
        return Row(name, "at most 1.5 times Socket.IO", measured, anno <= 1.5 * socketio if socketio else None)
    return Row(name, "none", measured, None)


def _answers(found):
    summary, saved = found.summary(), median(p95(burst.milliseconds) for burst in found.bursts)
    sent, stored = summary["answers_sent"], summary["answers_stored"]
    return Row(
        f"{found.teams} teams answer within {found.teams / ANSWERS_A_SECOND:g} seconds",
        'all stored, p95 to "saved" under 250 ms',
        f"{stored:,} of {sent:,} stored, {saved:.0f} ms",
        stored == sent and saved < 250,
    )


def _memory(found):
    name, target = f"Server memory with {found.phones:,} phones", f"under 150 MB, and level over {ROUNDS} rounds"
    sizes = found.megabytes
    if len(sizes) < ROUNDS:
        measured = f"{max(sizes):.0f} MB at most, in {len(sizes)} rounds"
        return Row(name, target, measured, False if found.phones <= HALL and max(sizes) >= 150 else None)
    early, late = mean(sizes[10:20]), mean(sizes[-10:])
    measured = f"{max(sizes):.0f} MB at most; {early:.0f} MB in rounds 11 to 20, {late:.0f} MB in the last ten"
    return Row(name, target, measured, max(sizes) < 150 and late <= LEVEL * early)
