"""One run of a script: its options, its outputs and its resumable sweeps."""

import argparse
import hashlib
import json
import re
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from matplotlib.figure import Figure

from nengo_lexicon.analysis import plots
from nengo_lexicon.analysis.report import save_figure
from nengo_lexicon.analysis.tables import plain, write_csv, write_json
from nengo_lexicon.corpus.sources import Corpus, default_corpus, read_corpus
from nengo_lexicon.errors import InputError, LexiconError, check_integer
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.outputs import Kind, output_folder, replacing
from nengo_lexicon.system import progress
from nengo_lexicon.training import cluster
from nengo_lexicon.training.lexicons import train

Rows = Sequence[Mapping[str, Any]]

_ROWS = re.compile(rb"\|.*\|\r?\n(\| --- )+\|(\r?\n\|.*\|)*\s*")
_TABLE = Kind("an earlier table of results", lambda path: _ROWS.fullmatch(path.read_bytes()))

#: Seconds between looks at memory: about the time that it takes to fill 20 MB.
_MEMORY_INTERVAL = 0.01


class Experiment:
    """A script's run. As a context manager, it reports a user's mistake as the command line does.

    Each of `options` adds a command-line option with that default, whose value
    is then in `args`. A list takes several values, a bool is a flag, and None takes a string.
    """

    def __init__(self, script: str, description: str | None, **options: Any) -> None:
        parser = argparse.ArgumentParser(
            description=description, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        parser.add_argument("--max-words", type=int, default=options.pop("max_words", None))
        common = {
            "corpus": [],
            "dimensions": 1024,
            "seed": 0,
            "out": f"results/{Path(script).stem}",
        }
        for name, default in (common | options).items():
            flag, note = f"--{name.replace('_', '-')}", f"default: {default}"
            if isinstance(default, bool):
                parser.add_argument(flag, action="store_true")
            elif isinstance(default, list):
                kind = type(default[0]) if default else str
                parser.add_argument(flag, nargs="+", type=kind, default=default, help=note)
            else:
                kind = str if default is None else type(default)
                parser.add_argument(flag, type=kind, default=default, help=note)
        self.args = parser.parse_args()

    def __enter__(self) -> "Experiment":
        try:
            self.out = output_folder(self.args.out)
        except LexiconError as error:
            self.__exit__(LexiconError, error, None)
        return self

    def __exit__(self, kind: Any, error: BaseException | None, _: object) -> None:
        if isinstance(error, LexiconError):
            print(f"error: {error}", file=sys.stderr)
            sys.exit(2)

    @cached_property
    def corpus(self) -> Corpus:
        """``--corpus``, or the default corpus."""
        return read_corpus(*self.args.corpus) if self.args.corpus else default_corpus()

    def train(self, corpus: Any = None, **changes: Any) -> Lexicon:
        """Train on `corpus` (by default, the experiment's) with the command line's settings."""
        settings = {name: getattr(self.args, name) for name in ("dimensions", "max_words", "seed")}
        return train(self.corpus if corpus is None else corpus, **settings | changes)

    def predicting(self) -> Lexicon:
        """The saved ``--lexicon``, or else one trained with a predictor."""
        return Lexicon.load(self.args.lexicon) if self.args.lexicon else self.train(epochs=3)

    def seeds(self) -> Iterator[int]:
        """Make each of ``--seeds`` seeds, from ``--seed`` up, the experiment's own in turn."""
        first = self.args.seed
        for seed in range(first, first + check_integer("seeds", self.args.seeds, 1)):
            self.args.seed = seed
            yield seed

    def held_out(self, count: int) -> tuple[list[list[str]], list[list[str]]]:
        """Sentences to train on, and up to `count` others drawn at random."""
        sentences = list(self.corpus)
        if len(sentences) < 10:
            raise InputError("the corpus needs ten sentences or more, so that some can be held out")
        rng = np.random.default_rng(self.args.seed)
        held = rng.choice(len(sentences), min(count, len(sentences) // 5), replace=False).tolist()
        chosen = set(held)
        return [s for i, s in enumerate(sentences) if i not in chosen], [sentences[i] for i in held]

    def table(self, name: str, rows: Rows, raw: Any = None) -> None:
        """Print `rows` and save them as Markdown and CSV; and `raw`, or else them, as JSON."""
        columns = list({key: 0 for row in rows for key in row})
        lines = [
            columns,
            ["---"] * len(columns),
            *([_cell(r.get(c)) for c in columns] for r in rows),
        ]
        text = "".join(f"| {' | '.join(line)} |\n" for line in lines)
        print(f"\n{name}\n\n{text}", end="", flush=True)
        with replacing(self.out / f"{name}.md", _TABLE) as scratch:
            scratch.write_text(text, encoding="utf-8")
        write_csv(self.out / f"{name}.csv", rows)
        write_json(self.out / f"{name}.json", rows if raw is None else raw)

    @contextmanager
    def figure(
        self, name: str, columns: int = 1, rows: int = 1, width: float = 4.6
    ) -> Iterator[Any]:
        """Yield a flat list of axes, and then save their figure."""
        figure = Figure((width * columns, 3.5 * rows), layout="constrained")
        yield [plots.axes(ax) for ax in figure.subplots(rows, columns, squeeze=False).flat]
        save_figure(figure, self.out / f"{name}.png")

    def sweep(
        self, function: Callable[[Any, Any], Rows], shared: Any, cases: Iterable[Any]
    ) -> list[Any]:
        """The rows of ``function(shared, case)`` for each case, on ``--scheduler`` if there is one.

        Each finished case is kept in the output folder, so a stopped run goes on where it was.
        """
        text = hashlib.sha256()
        for block in self.corpus.blocks():
            text.update(block.encode())
        settings = {
            k: v for k, v in vars(self.args).items() if k not in ("out", "scheduler", "corpus")
        }
        folder = output_folder(self.out / "finished")

        def path_of(case: Any) -> Path:
            key = json.dumps(plain([text.hexdigest(), settings, case]), sort_keys=True)
            return folder / f"{hashlib.sha256(key.encode()).hexdigest()[:20]}.json"

        cases = list(cases)
        todo = [case for case in cases if not path_of(case).exists()]
        with cluster.connect(getattr(self.args, "scheduler", None)) as client:
            if client is None:
                results: Iterable[Rows] = (function(shared, case) for case in todo)
            else:
                results = cluster.map_in_order(client, function, shared, todo)
            for case, rows in zip(progress(todo, "Sweeping"), results, strict=True):
                write_json(path_of(case), rows)
        return [row for case in cases for row in json.loads(path_of(case).read_text("utf-8"))]


def _cell(value: Any) -> str:
    if isinstance(value, float | np.floating):
        number = float(value)
        return "" if np.isnan(number) else format(number, ",.0f" if abs(number) >= 1000 else ".3g")
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        return f"{value:,}"
    return "" if value is None else str(value).replace("|", r"\|").replace("<", "&lt;")


def timed(function: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    """What a call returns, and the seconds that it took."""
    started = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - started


@contextmanager
def peak_memory(pid: int | None = None) -> Iterator[Callable[[], float]]:
    """Yield a function for the most gigabytes that a process (by default, this one) has held since.

    It is sampled, since systems differ in whether and how they keep a peak.
    """
    process, done, sizes = psutil.Process(pid), threading.Event(), {0}

    def peak() -> float:
        with suppress(psutil.Error):  # The process has ended.
            sizes.add(process.memory_info().rss)
        return max(sizes.copy()) / 1e9

    def watch() -> None:
        while not done.wait(_MEMORY_INTERVAL):
            peak()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()


def over_seeds(rows: Rows, by: Sequence[str], measures: Sequence[str]) -> list[dict[str, Any]]:
    """The mean of each measure over the rows that agree in the columns `by`."""
    groups: dict[tuple[Any, ...], list[Any]] = {}
    for row in rows:
        groups.setdefault(tuple(row[key] for key in by), []).append([row[m] for m in measures])
    return [
        dict(zip([*by, *measures], [*key, *np.array(values, float).mean(axis=0)], strict=True))
        for key, values in groups.items()
    ]
