"""`deepfont serve`."""

from contextlib import suppress
from pathlib import Path

import click

from deepfont.cli.common import catalog_option, model_option, with_builtin_option


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8765, help="0 takes any free one.")
@catalog_option
@with_builtin_option
@model_option
def serve(port: int, catalog: Path | None, with_builtin: bool, model: Path | None) -> None:
    """Start the web page and the HTTP API, on this computer only."""
    import socket

    from deepfont.web.app import run_server
    from deepfont.web.library import Library

    library = Library(model, catalog, with_builtin)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise click.ClickException(f"port {port} is taken, or not allowed; try --port") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"deepfont is at http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    with listener, suppress(KeyboardInterrupt):
        run_server(library, listener)
