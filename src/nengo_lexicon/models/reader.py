"""Reading experiments on spiking neurons."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from nengo_lexicon.backend import Simulator
from nengo_lexicon.errors import LexiconError, check_integer
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.models.reading import Recognition
from nengo_lexicon.models.reading_trials import Outcome, ReadingRig, ReadingTrace
from nengo_lexicon.models.session import Trials, Turns
from nengo_lexicon.models.settings import CORTICAL, SpikingSettings, stage_names
from nengo_lexicon.models.trial_lists import Field, Trial, check_soa, parse_trials, words_of
from nengo_lexicon.reference.expectation import require_reader
from nengo_lexicon.system import progress
from nengo_lexicon.training.cluster import connect, map_in_order

#: The columns of `Reader.run`'s table, which the trials' own then follow.
COLUMNS = (
    *("trial", "word", "response", "rt", "n400"),
    *("participant", "position", "final", "known", "correct"),
)
_MAX_PARTICIPANTS, _MAX_GENERATED = 10_000, 10_000


def columns_for(conditions: Iterable[Any]) -> list[Any]:
    """The columns of the results. A condition's name that is already taken gains "_given"."""
    names = list(COLUMNS)
    for name in conditions:
        while name in names or name == "waveform":
            name = f"{name}_given"
        names.append(name)
    return names


class Reader:
    """A simulated participant, who reads words one at a time with a lexicon's whole vocabulary.

    The network is built on first use. Threads may share it, and take turns.

    Parameters
    ----------
    lexicon : Lexicon
        Trained with `epochs`, so that it has a predictor.
    seed : int
        The participant: it decides the tuning curves, and with a run's seed, the noise.
    settings : SpikingSettings
        Any of its fields may also be given by keyword.
    prepare : callable, optional
        Called with the `Recognition` model before it is built, to add probes or lesions.
    simulator : callable
        A Nengo backend, such as `nengo.Simulator`.
    record : str or sequence of str
        Stages of which a trace holds every neuron, and not a sample.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        seed: int = 0,
        settings: SpikingSettings = CORTICAL,
        prepare: Callable[[Any], None] | None = None,
        *,
        simulator: Callable[..., Any] = Simulator,
        record: str | Iterable[str] = (),
        **changes: Any,
    ) -> None:
        require_reader(lexicon)
        self.lexicon, self.settings = lexicon, settings.resolved(**changes)
        self.seed = check_integer("seed", seed, 0)
        self._simulator, self._prepare = simulator, prepare
        self._record = stage_names("record", record)
        self._rig: ReadingRig | None = None
        self._trials, self._closed, self._turns = Trials(self.seed), False, Turns()

    def session(self) -> ReadingRig:
        """The built network: its `model` and its `simulator`."""
        with self._turns.take():
            if self._closed:
                raise LexiconError("this Reader is closed")
            self._rig = self._rig or ReadingRig(
                lambda: Recognition(self.lexicon, self.settings),
                self.seed,
                self._simulator,
                self._prepare,
                self._record,
            )
            return self._rig

    def run(
        self,
        trials: Any,
        soa: float = 0.3,
        seed: int | None = None,
        *,
        field: Field = None,
        participants: int = 1,
        scheduler: Any = None,
        waveforms: bool = False,
    ) -> pd.DataFrame:
        """Show each trial from rest, and return a table with a row for each word.

        Parameters
        ----------
        trials : list of texts or of token lists, or a table
            A table's words are in "text", "sentence", "prime" and "target", or "word". Its
            columns are repeated in the result, and one called "soa" sets each trial's own.
        soa : float
            Seconds from each word's onset to the next, from 0.15 to 1.2.
        seed : int, optional
            Makes the run repeatable. Without one, a trial that is run again gets new noise.
        field : str or sequence of str, optional
            Other columns from which to take the words, in order.
        participants : int
            How many do every trial: this reader, and those with the seeds after its own.
        scheduler : str or distributed.Client, optional
            A Dask cluster, whose workers each take a participant at a time.
        waveforms : bool
            Add the column "waveform": the N400's time course, a value a millisecond from onset.

        Returns
        -------
        DataFrame
            `trial` and `position` count from 0, and `final` marks a trial's last word. `response`
            is None if there was none, `rt` is in seconds from the word's onset, and `n400` is
            larger for a less expected word. It is `correct` to name a `known` word, or to ignore
            any other.
        """
        parsed, conditions = parse_trials(trials, soa, field, self.lexicon.tokenize)
        count = check_integer("participants", participants, 1, _MAX_PARTICIPANTS)
        seeds = range(self.seed, self.seed + count)
        work = self, list(zip(parsed, self._noises(parsed, seed), strict=True))
        with connect(scheduler) as client:
            if client is None:
                results: Iterator[Any] = (_participate(work, each) for each in seeds)
            else:
                results = map_in_order(client, _participate, work, seeds)
            outcomes = progress(results, "Participants", total=count) if count > 1 else results
            tables = [self._table(parsed, *pair) for pair in zip(seeds, outcomes, strict=True)]
        conditions.columns = columns_for(conditions)[len(COLUMNS) :]
        table = pd.concat(tables, ignore_index=True).join(conditions, on="trial")
        return table if waveforms else table.drop(columns="waveform")

    def trace(self, trial: Any, soa: float = 0.3, seed: int | None = None) -> ReadingTrace:
        """Show one trial, a text or a token list, and keep the recordings."""
        shown = Trial(words_of(trial, self.lexicon.tokenize), check_soa(soa))
        with self._turns.take():
            return self.session().trace(*shown, self._mixed(*self._noises([shown], seed)))

    def generate(self, text: Any, n_words: int = 3, seed: int | None = None) -> list[str]:
        """The words that follow `text`, each the one whose expectation neurons fire most.

        Each is then shown as the next word. The list ends early if none of them fire.
        """
        words = words_of(text, self.lexicon.tokenize, "the text")
        count = check_integer("n_words", n_words, 1, _MAX_GENERATED)
        with self._turns.take():
            noise = self._mixed(*self._noises([Trial(words, 0)], seed))
            return self.session().generate(words, count, noise)

    def _noises(self, trials: Sequence[Trial], seed: int | None) -> list[int]:
        """A number for each trial, which does not depend on the other trials."""
        if self._closed:
            raise LexiconError("this Reader is closed")
        source = self._trials if seed is None else Trials(check_integer("seed", seed, 0))
        with self._turns.take():
            return [source.next_seed(ascii(trial).encode()) for trial in trials]

    def _mixed(self, noise: int) -> int:
        return int(np.random.SeedSequence([self.seed, noise]).generate_state(1)[0])

    def _table(self, trials: Sequence[Trial], seed: int, outcomes: Sequence[Outcome]) -> Any:
        rows, known = [], self.lexicon.words
        for number, ((words, _), outcome) in enumerate(zip(trials, outcomes, strict=True)):
            each = zip(words, self.lexicon.rows_in_place(words), *outcome, strict=True)
            for place, (word, row, said, rt, n400, wave) in enumerate(each):
                response = known[said] if said >= 0 else None
                measured = number, known[row] if row >= 0 else word, response, round(rt, 3), n400
                labels = seed, place, place == len(words) - 1, row >= 0, said == row
                rows.append((*measured, *labels, wave))
        table = pd.DataFrame(rows, columns=[*COLUMNS, "waveform"])
        return table.assign(response=pd.Series([row[2] for row in rows], dtype=object))

    def close(self) -> None:
        """Free the network."""
        with self._turns.take():
            if self._rig:
                self._rig.simulator.close()
            self._rig, self._closed = None, True

    def __getstate__(self) -> dict[str, Any]:
        """A copy, such as a worker gets, starts afresh and builds its own network."""
        return vars(self) | {"_rig": None, "_trials": Trials(self.seed), "_turns": Turns()}

    def __enter__(self) -> "Reader":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Reader of {len(self.lexicon):,} words, participant {self.seed}>"


def _participate(work: tuple[Reader, list[tuple[Trial, int]]], seed: int) -> list[Outcome]:
    """One participant's outcomes for trials that come with their noise."""
    reader, trials = work
    if seed != reader.seed:
        with copy.copy(reader) as other:
            other.seed = seed
            return _participate((other, trials), seed)
    with reader._turns.take():
        rig, shown = reader.session(), progress(trials, "Reading", unit=" trials")
        return [rig.run(words, soa, reader._mixed(noise)) for (words, soa), noise in shown]
