"""`deepfont serve`."""

import os
from contextlib import suppress
from pathlib import Path

import click

from deepfont.cli.common import catalog_option, model_option, with_builtin_option


@click.command()
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="Listen here. Beyond this computer, as with 0.0.0.0, it needs DEEPFONT_TOKEN.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=8765, help="0 takes any free one.")
@catalog_option
@with_builtin_option
@model_option
def serve(
    host: str, port: int, catalog: Path | None, with_builtin: bool, model: Path | None
) -> None:
    """Start the web page and the HTTP API.

    By default it serves this computer only. If DEEPFONT_TOKEN is set, every user needs that token.
    """
    import errno
    import socket

    from deepfont.web.app import run_server
    from deepfont.web.guard import is_loopback
    from deepfont.web.library import Library

    host, token = host.strip("[]"), os.environ.get("DEEPFONT_TOKEN", "").strip()
    if not token and not is_loopback(host):
        raise click.ClickException(
            f"--host {host} lets other computers in, so set DEEPFONT_TOKEN to a long random secret"
        )
    if not (token.isascii() and token.isprintable()):
        raise click.ClickException("DEEPFONT_TOKEN must be printable ASCII, as an HTTP header is")
    library = Library(model, catalog, with_builtin)
    family, name = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # A name that cannot be encoded is a TypeError.
        if getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES):
            cause = f"port {port} is taken, or not allowed; try --port"
        else:
            cause = f"{host} is not an address of this computer; try --host 0.0.0.0"
        raise click.ClickException(cause) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if token:
        click.echo("The page and the API need the token in DEEPFONT_TOKEN.", err=True)
    print(f"deepfont is at http://{name}:{listener.getsockname()[1]}", flush=True)
    with listener, suppress(KeyboardInterrupt):
        run_server(library, listener, token)
