"""The comparison report: one self-contained page, with its pictures and numbers beside it."""

import base64
import itertools
import warnings
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from matplotlib.figure import Figure

from nengo_lexicon.analysis import plots
from nengo_lexicon.analysis.agreement import Comparison, compare, summarize
from nengo_lexicon.analysis.queries import (
    Query,
    decoded_sentences,
    example_queries,
    random_decodings,
    random_resonances,
)
from nengo_lexicon.analysis.tables import write_csv, write_json
from nengo_lexicon.errors import InputError, check_integer
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.models import SpikingLexicon
from nengo_lexicon.outputs import Kind, check_writable, first_bytes, output_folder, replacing
from nengo_lexicon.system import PathLike

TASK_NAMES = {"neighbors": "neighbours", "decode": "decoding", "resonate": "resonance"}


_SOFTWARE = "nengo-lexicon, with Matplotlib"
_PLOT = Kind("a plot", lambda path: b"Matplotlib" in first_bytes(path))


def save_figure(figure: Figure, path: Path, force: bool | None = None) -> None:
    """Write a PNG. Letters that the font lacks show as boxes."""
    with replacing(path, _PLOT, force) as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(scratch, format="png", dpi=110, metadata={"Software": _SOFTWARE})


#: The files of a report, and what each has near its start.
_FILES = {
    "report.html": b"<title>Spiking against ideal: nengo-lexicon",
    "report.json": b' "lexicon": {',
    "queries.csv": b"task,query,rank,ideal_word",
    **dict.fromkeys(["agreement.png", "race.png", "raster.png"], _SOFTWARE.encode()),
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
    force: bool = False,
) -> dict[str, Any]:
    """Compare `brain` with its lexicon, and write ``report.html`` and its data to `folder`.

    `queries` random ones are run for each task. Resonance phrases come from
    `sentences`, or else are strung together from what random words decode to.
    Without `force`, only an earlier report's files are replaced.
    Returns what ``report.json`` holds.
    """
    folder, lexicon, seed = report_folder(folder, force), brain.lexicon, brain.seed
    random, favourites = _queries(lexicon, queries, sentences, seed)
    groups = {name: compare(brain, batch) for name, batch in random.items()}
    examples = compare(brain, favourites)
    results = {
        "lexicon": lexicon.describe(),
        "neurons": {name: network.n_neurons for name, network in brain.networks().items()},
        "phrases_from_corpus": sentences is not None,
        "agreement": {name: summarize(group) for name, group in groups.items()},
        "examples": examples,
    }
    for name, figure in _figures(brain, results["agreement"], groups, examples).items():
        save_figure(figure, folder / f"{name}.png", force)
    write_json(folder / "report.json", results, force)
    write_csv(
        folder / "queries.csv", (row for g in groups.values() for c in g for row in _rows(c)), force
    )

    def picture(name: str) -> str:
        return base64.b64encode((folder / f"{name}.png").read_bytes()).decode()

    template = resources.files(__package__).joinpath("report.html").read_text("utf-8")
    page = jinja2.Template(template, autoescape=True).render(
        results, picture=picture, names=TASK_NAMES
    )
    with replacing(folder / "report.html", _part("report.html"), force) as scratch:
        scratch.write_text(page, encoding="utf-8")
    return results


def _queries(
    lexicon: Lexicon, count: int, sentences: Iterable[Sequence[str]] | None, seed: int
) -> tuple[dict[str, list[Query]], list[Query]]:
    """Random queries for each task, and examples. Imported vectors have only neighbours."""
    if not lexicon.contents.sums:
        usable = [lexicon.words[row] for row in np.flatnonzero(lexicon.memory().any(axis=1))]
        if len(usable) < 2:
            raise InputError("a comparison needs two or more words with vectors")
        drawn = np.random.default_rng(seed).choice(len(usable), check_integer("queries", count, 1))
        stops = lexicon.settings.stop_words
        plain = (w for w in usable if len(w) > 3 and w.isalpha() and w.lower() not in stops)
        shown = [*itertools.islice(plain, 4)] or usable[:4]
        random = [Query("neighbors", (usable[i],)) for i in drawn]
        return {"neighbours": random}, [Query("neighbors", (word,)) for word in shown]
    batches = {"decoding": random_decodings(lexicon, count, seed)}
    if lexicon.encoding.has_word_order:
        source = decoded_sentences(lexicon, count, seed) if sentences is None else sentences
        batches["resonance"] = random_resonances(lexicon, source, count, seed)
    return batches, example_queries(lexicon)


def _rows(c: Comparison) -> Iterable[dict[str, Any]]:
    for place, ideal in enumerate(c.ideal):
        row = {"task": c.query.task, "query": str(c.query), "rank": place + 1}
        row |= {"ideal_word": ideal.word, "ideal_score": ideal.score}
        if place < len(c.spiking):
            word, score = c.spiking[place]
            row |= {
                "spiking_word": word,
                "spiking_score": score,
                "its_ideal_score": c.cosines[place],
            }
        yield row


def _figures(
    brain: SpikingLexicon, summaries: Any, groups: Any, examples: list[Comparison]
) -> dict[str, Figure]:
    figures = {"agreement": Figure((10, 3.8), layout="constrained")}
    left, right = figures["agreement"].subplots(1, 2)
    plots.plot_agreement(summaries, left)
    plots.plot_scores(groups, right)
    firsts = {c.query.task: c for c in reversed(examples)}
    shown = [c for task, c in firsts.items() if task != "neighbors" or len(firsts) == 1]
    for name in "race", "raster":
        figures[name] = Figure((10, 3.8), layout="constrained")
    for i, c in enumerate(reversed(shown), 1):
        trace = brain.trace(c.query.task, *c.query.arguments)
        title = plots.as_text(f"{TASK_NAMES[c.query.task]}: {c.query}")
        plots.plot_race(trace, c.ideal, figures["race"].add_subplot(1, len(shown), i, title=title))
        plots.plot_raster(trace, figures["raster"].add_subplot(1, len(shown), i, title=title))
    return figures
