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
        teacher = teachers.named(name)
        if teacher is None:
            raise click.ClickException(f"No teacher is called {name}.")
        typed = click.prompt("New password", hide_input=True, confirmation_prompt=True)
        teachers.set_password(teacher, typed)
        click.echo(f"{teacher.name} has a new password, and is signed out everywhere.")
