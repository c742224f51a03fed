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
from nengo_lexicon.reference.ranking import Matches

Decorator = Callable[[Any], Any]


def together(*decorators: Decorator) -> Decorator:
    """Several options as one."""

    def decorate(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def space(default: str, choices: Iterable[str] = SPACES) -> Decorator:
    """The ``--space`` option."""
    return click.option("--space", type=click.Choice(list(choices)), default=default)


lexicon_path = click.argument("path", metavar="LEXICON")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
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
neurons = together(simulator, click.option("--seed", default=0, help="For neurons and sampling."))


def reading(command: Any) -> Any:
    """The options of `read_corpus`, which the command gets as one dictionary, `reading`."""

    @functools.wraps(command)
    def gather(**options: Any) -> Any:
        given = {name: options.pop(name) for name in ("layout", "encoding", "field", "format")}
        return command(reading=given, **options)

    return _reading(gather)


def brain_for(
    lexicon: "nl.Lexicon", simulator: str, seed: int, **settings: Any
) -> "nl.SpikingLexicon":
    """A `SpikingLexicon` on the backend that ``--simulator`` names."""
    import nengo

    backend = nengo.Simulator if simulator == "nengo" else nl.Simulator
    return nl.SpikingLexicon(lexicon, seed, backend, **settings)


def check_output(output: str, inputs: Iterable[str], kind: Kind, force: bool) -> None:
    """Refuse, before any work, an output that may not be written or that is one of the inputs."""
    if real_path(output) in map(real_path, inputs):
        raise StorageError(f"{output} is an input too; choose another output")
    check_writable(output, kind, force)


def show(result: Any, as_json: bool, text: str | None = None) -> None:
    """Print `result` as JSON, or else as `text` or as it prints itself."""
    click.echo(json.dumps(plain(result)) if as_json else str(result) if text is None else text)


def side_by_side(ideal: Matches, spiking: Matches) -> str:
    """The two answers to a query in two columns."""
    left, right = (["  " + name, *(f"  {line}" for line in str(answer).split("\n"))]
                   for name, answer in (("ideal", ideal), ("spiking", spiking)))  # fmt: skip
    left += [""] * (len(right) - len(left))
    right += [""] * (len(left) - len(right))
    return "\n".join(f"{a:<32}{b}".rstrip() for a, b in zip(left, right, strict=True))
