"""`anno demo`"""

from pathlib import Path

import click

from anno.commands.opening import data_option, opened
from anno.services.accounts import teachers
from anno.services.teaching import demo as sample


@click.command()
@data_option
def demo(data: Path | None) -> None:
    """Add a sample course of eight lessons, played by simulated teams, to the first teacher's courses."""
    with opened(data):
        course = sample.add(teachers.placeholder())
        click.echo(f'Added "{course.title}". It is on the home page.')
