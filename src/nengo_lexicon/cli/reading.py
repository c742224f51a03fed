"""The command that runs a reading experiment."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import nengo_lexicon as nl
from nengo_lexicon.analysis.tables import write_csv
from nengo_lexicon.cli import shared


@shared.commands.command()
@shared.lexicon_path
@click.argument("trials", metavar="TRIALS.csv")
@click.option("-o", "--output", required=True, metavar="CSV", help="The table to write.")
@click.option("--participants", default=1, help="How many read every trial.")
@click.option("--soa", default=0.3, help="Seconds from one word to the next, unless a column says.")
@click.option("--field", multiple=True, help="A column of words to show; repeat it for several.")
@click.option(
    "--cut",
    multiple=True,
    type=click.Choice(["frequency", "context", "meaning"]),
    help="A pathway to cut; repeat it for several.",
)
@click.option("--neurons", type=click.Choice(["cortical", "precise"]), default="cortical")
@click.option("--seed", default=0, help="The first participant.")
@click.option("--scheduler", metavar="ADDRESS", help="Run participants on this Dask cluster.")
@shared.simulator
@shared.encoding
@shared.force
def read(
    path: str,
    trials: str,
    output: str,
    cut: tuple[str, ...],
    neurons: str,
    seed: int,
    simulator: str,
    encoding: str | None,
    force: bool,
    **options: Any,
) -> None:
    """Show trials to spiking readers, and write each word's response, time and N400."""
    from nengo_lexicon.models.reader import columns_for
    from nengo_lexicon.models.settings import NAMED

    shared.check_output(output, [path, trials], None, force)
    table, lexicon = nl.read_trials(trials, options["field"], encoding), nl.Lexicon.load(path)
    summary = []

    def rows() -> Iterator[dict[str, Any]]:
        """Run only once `output` has proved to be one that may be replaced."""
        settings, backend = NAMED[neurons], shared.backend(simulator)
        with nl.Reader(lexicon, seed, settings, lambda m: m.cut(*cut), simulator=backend) as reader:
            results = reader.run(table, **options)
        summary.append(_summary(results))
        results["n400"] = results["n400"].round(3)
        yield from results.astype(object).where(results.notna(), None).to_dict("records")

    write_csv(Path(output), rows(), force, columns_for(table))
    click.echo(f"{output}: {summary[0]}")


def _summary(results: Any) -> str:
    known, lacking = results[results.known], results.word[~results.known].unique()
    line = f"{len(results):,} words shown"
    if len(known):
        line += f"; {known.correct.mean():.1%} of those in the lexicon were recognised"
    if len(lacking):
        line += f"; it lacks {len(lacking):,}, such as {', '.join(map(repr, lacking[:5]))}"
    return line
