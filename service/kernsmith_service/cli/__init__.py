"""The `kernsmith` command."""

from __future__ import annotations

from typing import Annotated

import typer

app = typer.Typer(no_args_is_help=True, add_completion=False)


@app.callback()
def main() -> None:
    """A compile service for GPU kernels."""


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on, at 127.0.0.1.")] = 8000,
) -> None:
    """Start the HTTP service."""
    # Imported here so that `--help` is instant.
    import uvicorn

    from kernsmith_service.api.app import create_app
    from kernsmith_service.settings import Settings

    uvicorn.run(create_app(Settings()), host="127.0.0.1", port=port)
