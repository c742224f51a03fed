"""Options and printing that several commands share."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

import nengo_lexicon as nl
from nengo_lexicon.analysis.tables import plain
from nengo_lexicon.corpus.sentences import LAYOUTS
from nengo_lexicon.errors import StorageError
from nengo_lexicon.outputs import check_writable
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
reading = together(
    click.option(
        "--layout",
        type=click.Choice(LAYOUTS),
        default="auto",
        help="Whether line ends close sentences (lines) or are only wraps (prose).",
    ),
    encoding,
)
simulator = click.option(
    "--simulator",
    type=click.Choice(["compiled", "nengo"]),
    default="compiled",
    help="The Nengo backend: ours, or nengo.Simulator.",
)
neurons = together(simulator, click.option("--seed", default=0, help="For neurons and sampling."))


def brain_for(
    lexicon: "nl.Lexicon", simulator: str, seed: int, **settings: Any
) -> "nl.SpikingLexicon":
    """A `SpikingLexicon` on the backend that ``--simulator`` names."""
    import nengo

    backend = nengo.Simulator if simulator == "nengo" else nl.Simulator
    return nl.SpikingLexicon(lexicon, seed, backend, **settings)


def check_output(output: str, inputs: Iterable[str]) -> None:
    """Refuse, before any work, an output that cannot be written or that is one of the inputs."""
    check_writable(output)
    target = Path(output).expanduser().resolve()
    for given in (Path(name).expanduser().resolve() for name in inputs):
        if given == target or (
            given in target.parents and target.exists() and target.suffix == ".txt"
        ):
            raise StorageError(f"{output} is an input too; choose another output")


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
