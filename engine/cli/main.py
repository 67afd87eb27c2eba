"""The `embedlab` command, without `serve`, which the dashboard adds."""

import sys
from typing import Any

import click

from engine.cli.cache import cache
from engine.cli.claims import claims
from engine.cli.corpus import corpus
from engine.cli.evaluate import evaluate
from engine.cli.prepare import prepare
from engine.cli.sweep import sweep
from engine.cli.train import train
from engine.errors import Error

USER_ERROR = 2


class Commands(click.Group):
    """Reports each of a user's errors in a line or two, with exit status 2."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        options["standalone_mode"] = False
        try:
            sys.exit(super().main(*arguments, **options))
        except click.UsageError as error:
            command = error.ctx.command_path if error.ctx else "embedlab"
            message = f"{error.format_message()}\nSee '{command} --help'."
        except Error as error:
            message = str(error)
        except MemoryError:
            message = "The machine ran out of memory. Lower dim, window or max_vocab."
        except click.Abort:
            click.echo("Stopped.", err=True)
            sys.exit(130)
        click.echo(f"Error: {message}", err=True)
        sys.exit(USER_ERROR)


COMMANDS: list[click.Command] = [train, evaluate, corpus, sweep, claims, prepare, cache]
