"""What a report finds: the accuracy of each kind of neurons, and the result in two sentences."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import Any

from scipy import stats

from nengo_lexicon.analysis.accuracy import Item, Questions, answers
from nengo_lexicon.analysis.agreement import proportion
from nengo_lexicon.errors import InputError, QueryError
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.models import SpikingLexicon
from nengo_lexicon.models.settings import NAMED

IDEAL_MODEL, CUSTOM = "ideal model", "custom neurons"
#: A loss of accuracy is called real if luck would give one as large less often than this.
_SIGNIFICANCE = 0.05

#: Why there may be no accuracy to report, each to follow "because".
UNMEASURED = {
    "imported": "imported vectors hold no word order to ask about",
    "trees": "this lexicon holds grammatical relations, and the questions are about word order",
    "encoding": "neurons cannot recall words from this lexicon's encoding of word order",
    "no corpus": "no corpus was given to take the right answers from",
    "no questions": "the corpus holds no question with a clear answer",
}


def neurons_name(brain: SpikingLexicon) -> str:
    """ "precise neurons" or "cortical neurons", unless they were changed or prepared."""
    named = (name for name, settings in NAMED.items() if settings.resolved() == brain.settings)
    return CUSTOM if brain._prepare else next((f"{name} neurons" for name in named), CUSTOM)


def obstacle(lexicon: Lexicon) -> str | None:
    """The key in `UNMEASURED` of what, in the lexicon itself, rules accuracy out."""
    if not lexicon.contents.sums:
        return "imported"
    if not lexicon.encoding.has_word_order:
        return "trees"
    try:
        lexicon.position(1)
    except QueryError:
        return "encoding"
    return None


def measure_accuracy(brain: SpikingLexicon, source: Questions, count: int) -> dict[str, Any]:
    """For each task that `source` has questions for: up to `count`, and how they were answered.

    The ideal model, precise neurons, cortical neurons and `brain` all get the same ones.
    """
    items = {}
    for task, draw in ("decoding", source.decodings), ("resonance", source.resonances):
        try:
            items[task] = draw(count, brain.seed)
        except InputError:
            continue
    others = {f"{name} neurons": settings for name, settings in NAMED.items()}
    words, own = {IDEAL_MODEL: _answer_all(brain.lexicon, items)}, neurons_name(brain)
    for name in dict.fromkeys([*others, own]):
        with (
            nullcontext(brain)
            if name == own
            else SpikingLexicon(brain.lexicon, brain.seed, brain._simulator, others[name])
        ) as model:
            words[name] = _answer_all(model, items)
    return {task: _scored(items[task], {n: w[task] for n, w in words.items()}) for task in items}


def _answer_all(model: Any, items: Mapping[str, Sequence[Item]]) -> dict[str, Any]:
    return {task: answers(model, batch) for task, batch in items.items()}


def _scored(items: Sequence[Item], words: Mapping[str, Sequence[str | None]]) -> dict[str, Any]:
    rows: list[dict[str, Any]] = [
        {"query": item.query, "right_answer": item.answer, **{n: w[i] for n, w in words.items()}}
        for i, item in enumerate(items)
    ]
    hits = {name: [row[name] == row["right_answer"] for row in rows] for name in words}
    return {
        "questions": len(items),
        "right": {name: sum(each) for name, each in hits.items()},
        "share": {name: proportion(each) for name, each in hits.items()},
        "answers": rows,
    }


def _listing(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def accuracy_summary(accuracy: Mapping[str, Any]) -> str:
    """Two sentences: who got how many right, and whether neurons lose anything."""
    rows = [row for task in accuracy.values() for row in task["answers"]]
    names = next(iter(accuracy.values()))["right"]
    hits = {name: {i for i, r in enumerate(rows) if r[name] == r["right_answer"]} for name in names}
    ideal = hits.pop(IDEAL_MODEL)
    counts = [f"the {IDEAL_MODEL} (exact arithmetic) got {len(ideal)} of {len(rows)} right"]
    counts += [f"{name} got {len(right)}" for name, right in hits.items()]
    worse = [name for name, right in hits.items() if len(right) < len(ideal)]
    clearly = [  # A sign test, on the questions that only one of the two got right.
        name
        for name in worse
        if stats.binomtest(len(ideal - hits[name]), len(ideal ^ hits[name])).pvalue < _SIGNIFICANCE
    ]
    if not ideal:
        verdict = f"With the {IDEAL_MODEL} always wrong, this says nothing about the neurons."
    elif clearly:
        verdict = f"So {_listing(clearly)} lose accuracy, by more than luck explains."
    elif worse:
        verdict = f"With this many questions, the shortfall of {_listing(worse)} could be luck."
    else:
        verdict = "So on these questions, running in spiking neurons cost no accuracy."
    return f"Asked to recall words from a corpus of text, {_listing(counts)}. {verdict}"


def agreement_summary(agreement: Mapping[str, Any], neurons: str, reason: str) -> str:
    """Two sentences for a report with no accuracy: the agreement, and the `reason`."""
    total = sum(row["queries"] for row in agreement.values())
    same = sum(round(row["top_word"].value * row["queries"]) for row in agreement.values())
    return (
        f"{neurons.capitalize()} gave the same top word as the {IDEAL_MODEL} (exact arithmetic) "
        f"in {same} of {total} random queries. Accuracy, which is whether those words are right, "
        f"was not measured, because {reason}."
    )
