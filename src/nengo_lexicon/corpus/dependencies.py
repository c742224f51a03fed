"""One form for a parsed sentence, whether its labels are Universal Dependencies' or spaCy's.

Content words head phrases, punctuation is dropped, and a passive becomes its active.
"""

from dataclasses import dataclass

from nengo_lexicon.corpus.tree import Tree

#: Labels that differ between the two schemes, or from the paper's. Other subtypes are dropped.
_LABELS = {
    **dict.fromkeys(["nsubj", "obl:agent", "nmod:agent"], "subj"),
    **dict.fromkeys(["dobj", "nsubj:pass", "nsubjpass"], "obj"),
    **dict.fromkeys(["csubj:pass", "csubjpass"], "ccomp"),
    **dict.fromkeys(["advmod", "neg"], "adv"),
    **dict.fromkeys(["nmod", "npadvmod", "pobj"], "obl"),
    **{"amod": "adj", "dative": "iobj", "nmod:poss": "poss", "compound:prt": "prt"},
    **{"relcl": "acl", "oprd": "xcomp", "acomp": "xcomp", "predet": "det"},
}
_PASSIVE = {"aux:pass", "auxpass", "nsubj:pass", "nsubjpass", "csubj:pass", "csubjpass"}
_DROPPED = {"punct", "aux:pass", "auxpass"}


@dataclass
class Word:
    """A word of a parse. `head` is an index into the sentence; -1 for the root."""

    form: str
    lemma: str
    head: int
    label: str


def to_tree(words: list[Word], lemmas: bool, text: str) -> Tree:
    """The tree of a valid parse. `words` are changed on the way."""
    _promote_content_words(words)
    _find_agents(words)
    kept = [i for i, word in enumerate(words) if word.label not in _DROPPED or word.head < 0]
    place = {old: new for new, old in enumerate(kept)} | {-1: -1}
    heads = []
    for i in kept:
        head = words[i].head
        while head not in place:
            head = words[head].head
        heads.append(place[head])
    names = [
        words[i].lemma if lemmas and words[i].lemma not in "_" else words[i].form for i in kept
    ]
    return Tree.from_heads(names, heads, [_common(words[i].label) for i in kept], text)


def _common(label: str) -> str:
    general = label.partition(":")[0]
    return _LABELS.get(label, _LABELS.get(general, general))


def _dependents(words: list[Word], head: int, *labels: str) -> list[int]:
    return [i for i, word in enumerate(words) if word.head == head and word.label in labels]


def _promote_content_words(words: list[Word]) -> None:
    """spaCy hangs a noun under its preposition and a predicate under "be"; turn both over."""
    for i, word in enumerate(words):
        if word.label in ("prep", "agent", "dative") and (nouns := _dependents(words, i, "pobj")):
            _swap(words, i, nouns[0], "obl:agent" if word.label == "agent" else "obl", "case")
        elif word.lemma == "be" and (predicates := _dependents(words, i, "attr", "acomp")):
            _swap(words, i, predicates[0], word.label, "cop")
    # spaCy chains conjuncts, and hangs "and" on the one before it.
    for i, word in enumerate(words):
        later = (
            [j for j in _dependents(words, word.head, "conj") if j > i]
            if word.label == "cc"
            else []
        )
        if later and word.head < i:
            word.head = later[0]
    for word in words:
        if word.label == "conj" and word.head >= 0 and words[word.head].label == "conj":
            word.head = words[word.head].head


def _swap(words: list[Word], old: int, new: int, new_label: str, old_label: str) -> None:
    head = words[old].head
    for word in words:
        if word.head == old:
            word.head = new
    words[new].head, words[new].label = head, new_label
    words[old].head, words[old].label = new, old_label


def _find_agents(words: list[Word]) -> None:
    """Drop the "by" of an agent. Where a treebank marks none, a passive's "by" phrase is one."""
    passives = {word.head for word in words if word.label in _PASSIVE}
    marked = {word.head for word in words if word.label.endswith(":agent")}
    for marker in words:
        if marker.label == "case" and marker.head >= 0:
            noun = words[marker.head]
            unmarked = noun.label in ("obl", "nmod") and noun.head in passives - marked
            if noun.label.endswith(":agent") or (unmarked and marker.form.lower() == "by"):
                noun.label, marker.label = "obl:agent", "punct"
