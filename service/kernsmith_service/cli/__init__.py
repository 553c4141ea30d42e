"""The `kernsmith` command. Each command imports what it needs when it runs, so that `--help` is instant."""

from __future__ import annotations

import typer

from kernsmith_service.cli import doctor, servers, tokens

app = typer.Typer(
    help="A compile service for GPU kernels.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(servers.serve)
app.command()(servers.worker)
app.command()(doctor.doctor)
app.add_typer(tokens.app, name="token")
