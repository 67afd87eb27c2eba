"""The entry point: the engine's batch commands, and `serve`."""

try:
    import click

    from engine.cli.main import Commands
except KeyboardInterrupt:  # Before the command itself can catch it.
    raise SystemExit(130) from None


@click.group("embedlab", cls=Commands, invoke_without_command=True)
@click.version_option(package_name="embedding-lab")
@click.pass_context
def main(context: click.Context) -> None:
    """Train word vectors, compare them and export them. Alone, it opens the dashboard."""
    if context.invoked_subcommand is None:
        context.invoke(serve)


@main.command()
@click.option("--port", type=click.IntRange(0, 65535), help="[default: the first free from 8501]")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.option("--classroom", is_flag=True, help="Listen on the network, behind an access code.")
@click.option("--host", metavar="ADDRESS", help="The classroom's address.  [default: all]")
@click.option("--code", help="The classroom's access code.  [default: a random one]")
def serve(
    port: int | None, no_browser: bool, classroom: bool, host: str | None, code: str | None
) -> None:
    """Open the dashboard."""
    if not classroom and (host is not None or code is not None):
        raise click.UsageError("--host and --code are for a classroom. Add --classroom.")
    if code is not None and not code.strip():
        raise click.UsageError("The access code is empty. Leave --code out to get a random one.")
    from dashboard import launch  # Only this command needs Streamlit.

    launch.serve(port, not no_browser, classroom, host, code)
