"""Commands that compare a lexicon with neurons, or with people."""

import textwrap
from itertools import zip_longest
from typing import Any

import click

import nengo_lexicon as nl
from nengo_lexicon.analysis.chance import explain_chance
from nengo_lexicon.cli import shared
from nengo_lexicon.errors import check_integer
from nengo_lexicon.gui.files import scripts
from nengo_lexicon.lexicon.storage import LEXICON
from nengo_lexicon.outputs import check_writable, output_folder

_out = shared.together(
    click.option("--out", default="lexicon-report", metavar="DIR", help="For the report's files."),
    shared.force,
)


def _sizes(questions: int, queries: int) -> shared.Decorator:
    return shared.together(
        click.option("--questions", default=questions, help="For each task, to measure accuracy."),
        click.option("--queries", default=queries, help="For each task, to measure agreement."),
    )


def _report(
    lexicon: "nl.Lexicon",
    sentences: Any,
    out: str,
    questions: int,
    queries: int,
    force: bool,
    **neurons: Any,
) -> None:
    from nengo_lexicon.analysis.report import write_report

    with shared.brain_for(lexicon, **neurons) as brain:
        results = write_report(brain, out, queries, sentences, questions=questions, force=force)
    _print_examples(lexicon, results["examples"], results["neurons_name"])
    if results["accuracy"]:
        click.echo("\naccuracy: questions to which the top word is the corpus's answer")
    for task, row in results["accuracy"].items():
        counts = ", ".join(f"{name} {right}" for name, right in row["right"].items())
        click.echo(f"  {task}, of {row['questions']}: {counts}")
    if results["corpus_is_training_text"] is False:
        click.echo("this corpus is not the text that the lexicon learned, which lowers accuracy")
    click.echo(f"\nagreement of {results['neurons_name']} with the ideal model (95% intervals)")
    for task, row in results["agreement"].items():
        click.echo(f"{task}: same top word {row['top_word']}, top-5 overlap {row['top5_overlap']}")
    click.echo(f"\n{textwrap.fill(results['summary'], 80)}")
    click.echo(f"report: {output_folder(out) / 'report.html'}")


def _print_examples(lexicon: "nl.Lexicon", examples: list[Any], neurons: str) -> None:
    from nengo_lexicon.analysis.report import TASK_NAMES

    for example in examples:
        click.echo(f"\n{TASK_NAMES[example.query.task]}: {example.query.in_words()}")
        left, right = (str(answer).split("\n") for answer in (example.ideal, example.spiking))
        for ideal, spiking in ("ideal model", neurons), *zip_longest(left, right, fillvalue=""):
            click.echo(f"  {ideal:<36}  {spiking}".rstrip())
    if any(example.ideal.at_chance or example.spiking.at_chance for example in examples):
        click.echo(f"\n{explain_chance(lexicon, 'neighbors')}")


@shared.commands.command()
@_out
@_sizes(questions=15, queries=10)  # As many as leave a first run on two cores well under 90 s.
@shared.neurons
def demo(out: str, force: bool, **options: Any) -> None:
    """Train on the State of the Union addresses, and compare neurons with the ideal model."""
    from nengo_lexicon.analysis.report import report_folder

    for name in "questions", "queries":
        check_integer(name, options[name], 1)
    path, corpus = report_folder(out, force) / "demo.lexicon", nl.default_corpus()
    check_writable(path, LEXICON, force)
    lexicon = nl.train(corpus)
    lexicon.save(path, force=force)
    click.echo(f"{path}: {repr(lexicon).strip('<>')}")
    _report(lexicon, corpus, out, force=force, **options)


@shared.commands.command()
@shared.lexicon_path
@_out
@_sizes(questions=50, queries=100)
@click.option(
    "--corpus", multiple=True, metavar="FILE|DIR", help="The training text, which accuracy needs."
)
@shared.reading
@shared.neurons
def compare(path: str, corpus: tuple[str, ...], reading: dict[str, Any], **options: Any) -> None:
    """Write a report that compares spiking neurons with the ideal model."""
    lexicon = nl.Lexicon.load(path)
    _report(lexicon, nl.read_corpus(*corpus, **reading) if corpus else None, **options)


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
@click.option("--model", type=click.Choice(list(scripts())), default="resonance")
@click.option("--port", default=0, type=click.IntRange(0, 65535), help="0 picks a free one.")
@click.option("--browser/--no-browser", default=True, help="Open the page.")
@shared.simulator
def gui(**options: Any) -> None:
    """Watch a model in Nengo GUI, on the default corpus if no LEXICON is given."""
    from nengo_lexicon.gui.server import serve

    serve(**options)
