"""`anno password`"""

from pathlib import Path

import click

from anno.commands.opening import data_option, opened
from anno.services.accounts import teachers


@click.command()
@click.argument("name")
@data_option
def password(name: str, data: Path | None) -> None:
    """Give the teacher called NAME a new password."""
    with opened(data, existing=True):
        if not (teacher := teachers.named(name)):
            raise click.ClickException(f"No teacher is called {name}.")
        teachers.set_password(teacher, click.prompt("New password", hide_input=True, confirmation_prompt=True))
        click.echo(f"{teacher.name} has a new password, and is signed out everywhere.")
