"""`python -m tests.browser.screenshots` takes the manual's pictures. The lessons in them are simulated.

With `--strips FOLDER` it records instead a reveal of each mode as a strip of frames, for 4, 12 and 100 teams.
"""

import argparse
import time
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw, ImageOps
from playwright.sync_api import sync_playwright

from anno.paths import CHECKOUT
from anno.rules.modes import MODES
from tests.support import filming
from tests.support.browser import School, launch
from tests.support.lessons import game_in
from tests.support.server import Server
from tests.support.tour import backstage

FOLDER = CHECKOUT / "docs" / "pictures"
INK, MARGIN = "#261d15", 12
SLOWER = 8  # A screenshot takes longer than a frame lasts, so the reveal is filmed in slow motion.
FILM_SECONDS, LAST_FRAME_SECONDS, FILM_WIDTH = 4, 3, 900


def shot(page):
    return Image.open(BytesIO(page.screenshot())).convert("RGB")


def loaded(page):
    page.get_by_text("Looking for the hardest cards").wait_for(state="detached")
    return page


def take(screens, *names):
    return {name: shot(loaded(page)) for name, page in screens if name in names}


def side_by_side(*screens):
    framed = [ImageOps.expand(screen, MARGIN, INK) for screen in screens]
    height = max(screen.height for screen in framed)
    picture, left = Image.new("RGBA", (sum(screen.width + 2 * MARGIN for screen in framed) - 2 * MARGIN, height)), 0
    for screen in framed:
        corners = Image.new("L", screen.size)
        ImageDraw.Draw(corners).rounded_rectangle((0, 0, screen.width - 1, screen.height - 1), 20, fill=255)
        picture.paste(screen, (left, height - screen.height), corners)
        left += screen.width + 2 * MARGIN
    return picture


def frame(tour):
    phone = shot(tour.phone)  # First, or on a busy machine it would seem to be ahead of the wall.
    both = side_by_side(shot(tour.desk), phone)
    return both.resize((FILM_WIDTH, both.height * FILM_WIDTH // both.width), Image.LANCZOS)


def slow_down(tour, times):
    for page in (tour.desk, tour.phone):
        page.evaluate("breath => document.body.style.setProperty('--breath', breath)", f"{0.7 * times}s")
        page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 1 / times})


def film(tour, path):
    lesson = filming.dealt(tour, "easy", 8)
    button = filming.until_reveal(tour, lesson, turned=4)
    filming.watch(tour, lesson)
    slow_down(tour, SLOWER)
    tour.desk.locator(button).click()
    tour.desk.locator("[data-pending]").wait_for()
    start, frames, moments = time.monotonic(), [], []
    while (moment := (time.monotonic() - start) / SLOWER) < FILM_SECONDS:
        frames.append(frame(tour))
        moments.append(moment)
    lengths = [round(1000 * (end - begin)) for begin, end in pairwise([*moments, FILM_SECONDS + LAST_FRAME_SECONDS])]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=lengths, quality=70, minimize_size=True)


def strip(tour, lesson, button, path):
    """One frame as the beat begins, one after its first step, and one at its end."""
    filming.watch(tour, lesson)
    slow_down(tour, 2)
    tour.desk.locator(button).dispatch_event("click")
    frames = []
    for moment in ("[data-pending]", "[data-taken*=' ']", "[data-taken]:not([data-pending])"):
        tour.desk.locator(moment).wait_for()
        tour.desk.wait_for_timeout(600)
        frames.append(frame(tour))
    sheet = Image.new("RGB", (FILM_WIDTH, (frames[0].height + MARGIN) * len(frames)), "white")
    for nth, one in enumerate(frames):
        sheet.paste(one, (0, nth * (one.height + MARGIN)), one)
    sheet.save(path)
    tour.visit("", tour.desk, f"/lessons/{lesson.id}")  # So that the services see what the press has changed.


def strips(tour, folder):
    folder.mkdir(exist_ok=True)
    for teams in (4, 12, 100):
        for mode in MODES:
            deck = MODES[mode].deck
            lesson = filming.dealt(tour, mode, min(teams, deck.most_teams) if deck else teams)
            turned = 0 if deck else 2 if teams == 4 else len(game_in(lesson).table.dealt) - 1
            strip(tour, lesson, filming.until_reveal(tour, lesson, turned), folder / f"{mode}-{teams}.png")
        lesson = filming.dealt(tour, "easy", teams)
        tour.plan(lesson, "hard", tour.series[2].cards, tour.series[2].title)
        tour.play_planned(lesson)
        for name in ("scores", "podium"):
            strip(tour, lesson, "#next", folder / f"{name}-{teams}.png")


def manual(tour):
    FOLDER.mkdir(exist_ok=True)
    pictures = {"lobby": take(tour.frame(), "wall-lobby")["wall-lobby"]}
    tour.desk.set_viewport_size({"width": 1280, "height": 1100})
    pictures |= take(tour.course(), "standings", "review")
    for name, picture in pictures.items():
        picture.save(FOLDER / f"{name}.png", optimize=True)
    tour.desk.set_viewport_size({"width": 1280, "height": 720})
    for page in (tour.desk, tour.phone):
        page.emulate_media(reduced_motion="no-preference")
    film(tour, FOLDER / "reveal.webp")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strips", type=Path, metavar="FOLDER")
    chosen = parser.parse_args()
    with (
        TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        Server(Path(folder) / "data") as server,
        School(launch(playwright), server) as school,
        backstage(school) as tour,
    ):
        if chosen.strips:
            strips(tour, chosen.strips)
        else:
            manual(tour)


if __name__ == "__main__":
    main()
