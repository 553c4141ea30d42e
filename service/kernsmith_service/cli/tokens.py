"""`kernsmith token`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from kernsmith_service.access import Scope
from kernsmith_service.cli.common import fail, load_settings

if TYPE_CHECKING:
    from kernsmith_service.access.tokens import TokenFile

app = typer.Typer(help="Make and revoke tokens. A running server sees a change at once.", no_args_is_help=True)


@contextmanager
def _token_file() -> Iterator[TokenFile]:
    from kernsmith_service.access.tokens import TokenError, TokenFile

    try:
        yield TokenFile(load_settings().tokens_file)
    except (TokenError, OSError) as error:
        fail(str(error))


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="Who it is for. The name shows in the logs.")],
    scope: Annotated[list[Scope] | None, typer.Option(help="May be repeated. By default, compile.")] = None,
) -> None:
    """Print a new token. It is shown only this once."""
    with _token_file() as file:
        typer.echo(file.create(name, scope or [Scope.COMPILE]))


@app.command("list")
def list_tokens() -> None:
    """Print each token's name, scopes and date."""
    with _token_file() as file:
        for token in file.read():
            typer.echo(f"{token.name}\t{','.join(token.scopes)}\t{token.created:%Y-%m-%d}")


@app.command()
def revoke(name: str) -> None:
    """Refuse a token from now on."""
    with _token_file() as file:
        file.revoke(name)
