"""Commands that compare a lexicon with neurons, or with people."""

from itertools import zip_longest
from typing import Any

import click

import nengo_lexicon as nl
from nengo_lexicon.cli import shared
from nengo_lexicon.errors import check_integer
from nengo_lexicon.gui import SCENES
from nengo_lexicon.lexicon.storage import LEXICON
from nengo_lexicon.outputs import check_writable, output_folder

_out = shared.together(
    click.option("--out", default="lexicon-report", metavar="DIR", help="For the report's files."),
    shared.force,
)


def _report(
    lexicon: "nl.Lexicon", sentences: Any, out: str, queries: int, force: bool, **neurons: Any
) -> None:
    from nengo_lexicon.analysis.report import TASK_NAMES, write_report

    with shared.brain_for(lexicon, **neurons) as brain:
        results = write_report(brain, out, queries, sentences, force=force)
    for example in results["examples"]:
        click.echo(f"\n{TASK_NAMES[example.query.task]}: {example.query}")
        left, right = (str(answer).split("\n") for answer in (example.ideal, example.spiking))
        for ideal, spiking in ("ideal", "spiking"), *zip_longest(left, right, fillvalue=""):
            click.echo(f"  {ideal:<30}  {spiking}".rstrip())
    click.echo()
    for name, row in results["agreement"].items():
        click.echo(f"{name}: same top word {row['top_word']}, top-5 overlap {row['top5_overlap']}")
    click.echo(f"report: {output_folder(out) / 'report.html'}")


@shared.commands.command()
@_out
@click.option("--queries", default=40, help="Random queries for each task.")
@shared.neurons
def demo(out: str, queries: int, force: bool, **neurons: Any) -> None:
    """Train on the State of the Union addresses, and compare spiking with ideal answers."""
    from nengo_lexicon.analysis.report import report_folder

    check_integer("queries", queries, 1)
    path, corpus = report_folder(out, force) / "demo.lexicon", nl.default_corpus()
    check_writable(path, LEXICON, force)
    lexicon = nl.train(corpus)
    lexicon.save(path, force=force)
    click.echo(f"{path}: {repr(lexicon).strip('<>')}")
    _report(lexicon, corpus, out, queries, force, **neurons)


@shared.commands.command()
@shared.lexicon_path
@_out
@click.option("--queries", default=100, help="Random queries for each task.")
@click.option("--corpus", multiple=True, metavar="FILE|DIR", help="Text to draw phrases from.")
@shared.reading
@shared.neurons
def compare(path: str, corpus: tuple[str, ...], reading: dict[str, Any], **options: Any) -> None:
    """Write a report that compares spiking with ideal answers."""
    from nengo_lexicon.corpus.sources import sentences_of

    lexicon = nl.Lexicon.load(path)
    text = sentences_of(nl.read_corpus(*corpus, **reading), lexicon.contents.tokenizer_version)
    _report(lexicon, text if corpus else None, **options)


@shared.commands.command()
@shared.lexicon_path
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@shared.space("meaning")
@click.option("--column", help="The column of ratings, by heading or number, if several could be.")
@click.option("--columns", metavar="WORD,WORD,RATING", help="All three, by heading or number.")
@shared.encoding
@shared.printing
def evaluate(path: str, files: tuple[str, ...], space: str, **options: Any) -> shared.Printed:
    """Score a lexicon on word-pair ratings or multiple-choice synonym questions."""
    from nengo_lexicon.analysis.evaluation import score_norms
    from nengo_lexicon.analysis.norms import read_norms

    lexicon, rows, lines = nl.Lexicon.load(path), [], []
    for name in files:
        score = score_norms(lexicon, norms := read_norms(name, **options), space)
        rows.append({"file": name, **score._asdict(), "columns": norms.columns})
        lines.append(f"{name}: {score}, from columns {', '.join(norms.columns)}")
    return rows, lines


@shared.commands.command()
@click.argument("path", metavar="[LEXICON]", required=False)
@click.option("--model", type=click.Choice(SCENES), default="resonance")
@click.option("--port", default=0, type=click.IntRange(0, 65535), help="0 picks a free one.")
@click.option("--browser/--no-browser", default=True, help="Open the page.")
@shared.simulator
def gui(**options: Any) -> None:
    """Watch a model in Nengo GUI, on the default corpus if no LEXICON is given."""
    from nengo_lexicon.gui.server import serve

    serve(**options)
