"""Options and printing that several commands share."""

import functools
import json
from collections.abc import Callable, Iterable
from typing import Any

import click

import nengo_lexicon as nl
from nengo_lexicon.analysis.tables import plain
from nengo_lexicon.corpus.formats import FORMATS
from nengo_lexicon.corpus.formats.source import DEFAULT_FIELD
from nengo_lexicon.corpus.sentences import LAYOUTS
from nengo_lexicon.errors import StorageError
from nengo_lexicon.outputs import Kind, check_writable, real_path
from nengo_lexicon.reference.lexicon import SPACES

Decorator = Callable[[Any], Any]
Printed = tuple[Any, list[str]]


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="nengo-lexicon")
def commands() -> None:
    """Word meaning and order in holographic vectors, retrieved by spiking neurons."""


def together(*decorators: Decorator) -> Decorator:
    """Several options as one."""
    return lambda command: functools.reduce(lambda c, add: add(c), reversed(decorators), command)


def space(default: str, choices: Iterable[str] = SPACES) -> Decorator:
    """The ``--space`` option."""
    return click.option("--space", type=click.Choice(list(choices)), default=default)


lexicon_path = click.argument("path", metavar="LEXICON")
top = click.option("--top", default=5, help="How many answers.")
encoding = click.option("--encoding", help="Of the input files; detected by default.")
force = click.option("--force", is_flag=True, help="Replace a file of any kind.")
_reading = together(
    click.option(
        "--layout",
        type=click.Choice(LAYOUTS),
        default="auto",
        help="Whether line ends close sentences (lines) or are only wraps (prose).",
    ),
    encoding,
    click.option("--field", default=DEFAULT_FIELD, help="The text's field in records and tables."),
    click.option(
        "--format",
        type=click.Choice(FORMATS),
        default="auto",
        help="The type of the input files, if their suffixes do not tell.",
    ),
)
simulator = click.option(
    "--simulator",
    type=click.Choice(["compiled", "nengo"]),
    default="compiled",
    help="The Nengo backend: ours, or nengo.Simulator.",
)
neurons = together(
    click.option(
        "--neurons",
        type=click.Choice(["precise", "cortical"]),
        help="Fast and noiseless (the default), or slow, noisy and varied. Implies spiking.",
    ),
    simulator,
    click.option("--seed", default=0, help="For neurons and sampling."),
)


def reading(command: Any) -> Any:
    """The options of `read_corpus`, which the command gets as one dictionary, `reading`."""

    @functools.wraps(command)
    def gather(**options: Any) -> Any:
        given = {name: options.pop(name) for name in ("layout", "encoding", "field", "format")}
        return command(reading=given, **options)

    return _reading(gather)


def printing(command: Any) -> Any:
    """Print a command's result. It returns the data, for ``--json``, and the lines of text."""

    @functools.wraps(command)
    def show(as_json: bool, **options: Any) -> None:
        data, lines = command(**options)
        click.echo(json.dumps(plain(data)) if as_json else "\n".join(lines))

    return click.option("--json", "as_json", is_flag=True, help="Print JSON.")(show)


def backend(simulator: str) -> Any:
    """The class that ``--simulator`` names."""
    import nengo

    return nengo.Simulator if simulator == "nengo" else nl.Simulator


def brain_for(
    lexicon: "nl.Lexicon", simulator: str, seed: int, neurons: str | None, **changes: Any
) -> "nl.SpikingLexicon":
    """A `SpikingLexicon` on the backend that ``--simulator`` names."""
    settings = nl.CORTICAL if neurons == "cortical" else nl.PRECISE
    return nl.SpikingLexicon(lexicon, seed, backend(simulator), settings, **changes)


def check_output(output: str, inputs: Iterable[str], kind: Kind | None, force: bool) -> None:
    """Refuse, before any work, an output that may not be written or that is one of the inputs."""
    if real_path(output) in map(real_path, inputs):
        raise StorageError(f"{output} is an input too; choose another output")
    check_writable(output, kind, force)
