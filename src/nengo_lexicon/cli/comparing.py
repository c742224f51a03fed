"""Commands that compare a lexicon with neurons, or with people."""

from typing import Any

import click

import nengo_lexicon as nl
from nengo_lexicon.cli import shared
from nengo_lexicon.errors import check_integer
from nengo_lexicon.gui import SCENES
from nengo_lexicon.outputs import output_folder

_out = click.option(
    "--out", default="lexicon-report", metavar="DIR", help="Where to write the report."
)


def _report(lexicon: "nl.Lexicon", sentences: Any, out: str, queries: int, **neurons: Any) -> None:
    from nengo_lexicon.analysis.report import TASK_NAMES, write_report

    with shared.brain_for(lexicon, **neurons) as brain:
        results = write_report(brain, out, queries, sentences)
    for example in results["examples"]:
        click.echo(f"\n{TASK_NAMES[example.query.task]}: {example.query}")
        click.echo(shared.side_by_side(example.ideal, example.spiking))
    click.echo()
    for name, row in results["agreement"].items():
        click.echo(f"{name}: same top word {row['top_word']}, top-5 overlap {row['top5_overlap']}")
    click.echo(f"report: {output_folder(out) / 'report.html'}")


@click.command()
@_out
@click.option("--queries", default=40, help="Random queries for each task.")
@shared.neurons
def demo(out: str, queries: int, **neurons: Any) -> None:
    """Train on the State of the Union addresses, and compare spiking with ideal answers."""
    check_integer("queries", queries, 1)
    path, corpus = output_folder(out) / "demo.lexicon", nl.default_corpus()
    lexicon = nl.train(corpus)
    lexicon.save(path)
    click.echo(f"{path}: {repr(lexicon).strip('<>')}")
    _report(lexicon, corpus, out, queries, **neurons)


@click.command()
@shared.lexicon_path
@_out
@click.option("--queries", default=100, help="Random queries for each task.")
@click.option("--corpus", multiple=True, metavar="FILE|DIR", help="Text to draw phrases from.")
@shared.neurons
def compare(path: str, corpus: tuple[str, ...], **options: Any) -> None:
    """Write a report that compares spiking with ideal answers."""
    _report(nl.Lexicon.load(path), nl.read_corpus(*corpus) if corpus else None, **options)


@click.command()
@shared.lexicon_path
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@shared.space("meaning")
@click.option("--column", help="The column of ratings, by heading or number, if several could be.")
@shared.encoding
@shared.as_json
def evaluate(path: str, files: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Score a lexicon on word-pair ratings or multiple-choice synonym questions."""
    lexicon = nl.Lexicon.load(path)
    scores = {name: nl.evaluate(lexicon, name, **options) for name in files}
    rows = [{"file": name, **score._asdict()} for name, score in scores.items()]
    shared.show(rows, as_json, "\n".join(f"{name}: {score}" for name, score in scores.items()))


@click.command()
@click.argument("path", metavar="[LEXICON]", required=False)
@click.option("--model", type=click.Choice(SCENES), default="resonance")
@click.option("--port", default=0, type=click.IntRange(0, 65535), help="0 picks a free one.")
@click.option("--browser/--no-browser", default=True, help="Open the page.")
@shared.simulator
def gui(**options: Any) -> None:
    """Watch a model in Nengo GUI, on the default corpus if no LEXICON is given."""
    from nengo_lexicon.gui.server import serve

    serve(**options)


COMMANDS = demo, compare, evaluate, gui
