"""The entry point: the engine's batch commands, and `serve`."""

import click

from engine.cli.main import COMMANDS, Commands


@click.group("embedlab", cls=Commands, commands=COMMANDS, invoke_without_command=True)
@click.version_option(package_name="embedding-lab")
def main() -> None:
    """Train word vectors, compare them and export them. Alone, it opens the dashboard."""
