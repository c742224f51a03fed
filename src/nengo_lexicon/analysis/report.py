"""The comparison report: one self-contained page, with its pictures and numbers beside it."""

import base64
import warnings
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.figure import Figure

from nengo_lexicon.analysis import findings, report_figures
from nengo_lexicon.analysis.accuracy import Questions
from nengo_lexicon.analysis.agreement import NEAR, Comparison, compare, summarize
from nengo_lexicon.analysis.chance import FALSE_ALARMS, chance_level, mark_chance
from nengo_lexicon.analysis.queries import (
    Query,
    decoded_sentences,
    example_queries,
    neighbor_queries,
    random_decodings,
    random_resonances,
)
from nengo_lexicon.analysis.tables import write_csv, write_json
from nengo_lexicon.errors import check_integer
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.models import SpikingLexicon
from nengo_lexicon.outputs import Kind, check_writable, first_bytes, output_folder, replacing
from nengo_lexicon.system import PathLike

TASK_NAMES = {"decode": "decoding", "resonate": "resonance", "neighbors": "neighbours"}

#: Dots an inch in the plots, which keeps them sharp on a phone's dense screen.
_DPI = 200
_SOFTWARE = "nengo-lexicon, with Matplotlib"
_PLOT = Kind("a plot", lambda path: b"Matplotlib" in first_bytes(path))


def save_figure(figure: Figure, path: Path, force: bool | None = None, dpi: int = 110) -> None:
    """Write a PNG. Letters that the font lacks show as boxes."""
    with replacing(path, _PLOT, force) as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(scratch, format="png", dpi=dpi, metadata={"Software": _SOFTWARE})


#: The files of a report, and what each has near its start.
_FILES = {
    "report.html": b"<title>Spiking against ideal: nengo-lexicon",
    "report.json": b' "lexicon": {',
    "queries.csv": b"task,query,rank,ideal_word",
    **dict.fromkeys(
        ["accuracy.png", "agreement.png", "race.png", "raster.png"], _SOFTWARE.encode()
    ),
}


def _part(name: str) -> Kind:
    def recognises(path: Path) -> bool:
        page = path.with_name("report.html")
        return _FILES[name] in first_bytes(path) or (
            name.endswith(".png")  # The page holds a copy of each of its pictures.
            and page.is_file()
            and base64.b64encode(path.read_bytes()) in page.read_bytes()
        )

    return Kind("part of an earlier report", recognises)


def report_folder(path: PathLike, force: bool = False) -> Path:
    """As `output_folder`, refusing one in which a report would replace other files."""
    folder = output_folder(path)
    for name in _FILES:
        check_writable(folder / name, _part(name), force)
    return folder


def write_report(
    brain: SpikingLexicon,
    folder: PathLike,
    queries: int = 100,
    sentences: Iterable[Sequence[str]] | None = None,
    *,
    questions: int | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """Compare `brain` with its lexicon, and write ``report.html`` and its data to `folder`.

    Returns what ``report.json`` holds.

    Parameters
    ----------
    queries : int
        Random queries for each task, on which `brain`'s agreement is measured.
    sentences : optional
        The corpus that was learned. Without it there is no accuracy, and phrases are strung
        together from what random words decode to.
    questions : int, optional
        For each task, on which the accuracy of the ideal model, of precise and cortical neurons,
        and of `brain` is measured. By default, as many as `queries`.
    force : bool
        Without it, only an earlier report's files are replaced.
    """
    check_integer("queries", queries, 1)
    questions = check_integer("questions", queries if questions is None else questions, 1)
    folder, lexicon = report_folder(folder, force), brain.lexicon
    why = findings.obstacle(lexicon) or ("no corpus" if sentences is None else None)
    source = None if why else Questions(lexicon, sentences)
    random, favourites = _queries(lexicon, queries, source, brain.seed)
    accuracy = findings.measure_accuracy(brain, source, questions) if source else {}
    reason = None if accuracy else findings.UNMEASURED[why or "no questions"]
    groups = {name: compare(brain, batch) for name, batch in random.items()}
    agreement = {name: summarize(group) for name, group in groups.items()}
    examples = [
        c._replace(
            ideal=mark_chance(lexicon, c.query, c.ideal),
            spiking=mark_chance(lexicon, c.query, c.spiking),
        )
        for c in compare(brain, favourites)
    ]
    neurons, level = findings.neurons_name(brain), chance_level(lexicon, "neighbors")
    results = {
        "lexicon": lexicon.describe(),
        "summary": findings.agreement_summary(agreement, neurons, reason)
        if reason
        else findings.accuracy_summary(accuracy),
        "accuracy": accuracy,
        "accuracy_not_measured": reason,
        "corpus_is_training_text": source.is_training_text if source else None,
        "chance_level": level,
        "neurons_name": neurons,
        "neurons": {name: network.n_neurons for name, network in brain.networks().items()},
        "phrases_from_corpus": source is not None,
        "agreement": agreement,
        "examples": examples,
    }
    # Resonance passes through the most stages, so it is the one to watch.
    watched = next((c for c in examples if c.query.task == "resonate"), examples[0])
    trace = brain.trace(watched.query.task, *watched.query.arguments)
    figures = {"accuracy": report_figures.accuracy_figure(accuracy)} if accuracy else {}
    figures["agreement"] = report_figures.agreement_figure(groups, neurons, level)
    figures["race"] = report_figures.race_figure(trace, watched, level)
    figures["raster"] = report_figures.raster_figure(trace)
    pictures = _save_pictures(figures, folder, force)
    write_json(folder / "report.json", results, force)
    rows = (row for group in groups.values() for c in group for row in _rows(c, level))
    write_csv(folder / "queries.csv", rows, force)
    stages = [*trace.spikes]
    _write_page(
        folder, force, **results, pictures=pictures, watched=watched, stages=stages, why=why
    )
    return results


def _save_pictures(figures: dict[str, Figure], folder: Path, force: bool) -> dict[str, str]:
    """Write the PNGs, and return them in base 64."""
    stale = folder / "accuracy.png"
    if "accuracy" not in figures and stale.is_file() and _part(stale.name).recognises(stale):
        stale.unlink()  # It would pass for this report's result.
    pictures = {}
    for name, figure in figures.items():
        save_figure(figure, path := folder / f"{name}.png", force, _DPI)
        pictures[name] = base64.b64encode(path.read_bytes()).decode()
    return pictures


def _write_page(folder: Path, force: bool, **values: Any) -> None:
    template = resources.files(__package__).joinpath("report.html").read_text("utf-8")
    page = jinja2.Template(template, autoescape=True, undefined=jinja2.StrictUndefined).render(
        values, names=TASK_NAMES, near=NEAR, false_alarms=FALSE_ALARMS
    )
    with replacing(folder / "report.html", _part("report.html"), force) as scratch:
        scratch.write_text(page, encoding="utf-8")


def _queries(
    lexicon: Lexicon, count: int, source: Questions | None, seed: int
) -> tuple[dict[str, list[Query]], list[Query]]:
    """Random queries for each task that neurons can do with this lexicon, and examples."""
    if findings.obstacle(lexicon) in ("imported", "encoding"):
        random, examples = neighbor_queries(lexicon, count, seed)
        return {"neighbours": random}, examples
    batches = {"decoding": random_decodings(lexicon, count, seed)}
    if lexicon.encoding.has_word_order:
        text = source.sentences() if source else decoded_sentences(lexicon, count, seed)
        batches["resonance"] = random_resonances(lexicon, text, count, seed)
    return batches, example_queries(lexicon)


def _rows(c: Comparison, level: float) -> Iterable[dict[str, Any]]:
    for place, ideal in enumerate(c.ideal):
        answer = (*c.spiking[place], c.cosines[place]) if place < len(c.spiking) else [None] * 3
        yield {
            "task": c.query.task,
            "query": str(c.query),
            "rank": place + 1,
            "ideal_word": ideal.word,
            "ideal_score": ideal.score,
            **dict(zip(("spiking_word", "spiking_score", "its_ideal_score"), answer, strict=True)),
            "chance_level": level,
        }
