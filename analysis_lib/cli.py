"""The `compendium` command. Each command imports what it needs, so that --help is instant."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from analysis_lib.errors import InputError
from analysis_lib.progress import step

app = typer.Typer(
    help="Three studies of property listings, to read as a book or to run on your own file.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
# Typer has no option that repeats with two values, so -p is read from the extra arguments.
TAKES_PARAMETERS = {"allow_extra_args": True, "ignore_unknown_options": True}
DATA_HELP = "A file, a folder of files or a data set's name."


@app.callback()
def _start() -> None:
    # jsonschema would spend a second on a grammar for web addresses, which no notebook is checked against.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from None


def _parameters(words: list[str]) -> dict[str, str]:
    names = [name.replace("-", "_") for name in words[1::3]]
    if len(words) % 3 or set(words[::3]) - {"-p"} or not all(name.isidentifier() for name in names):
        raise InputError(
            f"Cannot read {' '.join(words)!r}. Give each parameter as -p NAME VALUE, and quote a value with spaces."
        )
    return dict(zip(names, words[2::3], strict=True))


@app.command()
def fetch(names: Annotated[list[str] | None, typer.Argument(help="Data sets; by default all.")] = None) -> None:
    """Download data sets, verify their checksums and show their licences."""
    from analysis_lib.listings import registry

    with _plain_errors():
        for entry in [registry.data_set(name) for name in names or registry.data_sets()]:
            typer.echo(f"{entry.name}: {entry.credit}. Licence: {entry.licence}.")
            entry.fetch(progress=sys.stderr.isatty())
            typer.echo(f"  verified, in {entry.paths[0].parent}")


@app.command(context_settings=TAKES_PARAMETERS)
def check(context: typer.Context, file: Annotated[str, typer.Argument(help=DATA_HELP)]) -> None:
    """Show how a file is read, and which studies it can feed.

    Takes -p NAME VALUE for columns, area_unit, day_first, encoding, words and market.
    """
    from analysis_lib.running.check import check as lines

    with _plain_errors():
        with step("Checking the file"):
            found = list(lines(file, _parameters(context.args)))
        typer.echo("\n".join(found))


@app.command(context_settings=TAKES_PARAMETERS)
def run(
    context: typer.Context,
    study: Annotated[str, typer.Argument(help="value, review, spain, victoria or malaysia.")],
    data: Annotated[str | None, typer.Option(help=DATA_HELP)] = None,
) -> None:
    """Run one notebook, to an executed notebook and a one-file HTML report.

    Set any of the notebook's parameters with -p NAME VALUE.
    """
    from analysis_lib.running.report import run_study

    with _plain_errors():
        report, notes = run_study(study, ({"data": data} if data else {}) | _parameters(context.args))
    typer.echo("\n".join([*notes, f"The report is {report}"]))


@app.command()
def build(
    store: Annotated[bool, typer.Option("--store", help="Also copy the executed runs into book/runs.")] = False,
    check_stored: Annotated[bool, typer.Option("--check-stored", help="Fail if a stored run is stale.")] = False,
) -> None:
    """Execute the book's runs and render _build/html."""
    from analysis_lib.running import build as book
    from analysis_lib.running.runs import read_runs

    with _plain_errors():
        live = book.execute_runs(read_runs(), typer.echo)
        book.render(live, typer.echo)
        if store:
            book.store(live)
        if check_stored and (stale := [f"{run.name}: {change}" for run in live for change in run.differences()]):
            raise InputError("\n".join(["Stored runs are stale. Run `compendium build --store`.", *stale]))
    typer.echo(f"The book is {book.HTML / 'index.html'}")


@app.command()
def replicate(scheduler: Annotated[str | None, typer.Option(help="A Dask scheduler's address.")] = None) -> None:
    """Run each study on every market and seed of book/replications.yml that has no stored result."""
    from analysis_lib.running import replications

    with _plain_errors():
        replications.replicate(scheduler, typer.echo)


@app.command()
def init(folder: Annotated[Path, typer.Argument(help="Where to put them.")]) -> None:
    """Copy the notebooks and the book into a folder, to edit and build there."""
    from analysis_lib.running import build as book

    with _plain_errors():
        book.init(folder)
    typer.echo(f"Copied. In {folder}, run `compendium build` or `jupyter lab`.")
