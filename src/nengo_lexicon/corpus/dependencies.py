"""One form for a parsed sentence, whether its labels are Universal Dependencies' or spaCy's.

Content words head phrases, punctuation is dropped, and a passive becomes its active.
Each rule is set off by labels that only one scheme has, so a parse need not name its scheme.
"""

from dataclasses import dataclass

from nengo_lexicon.corpus.tree import Tree

#: Labels that differ between the two schemes, or from the paper's. Other subtypes are dropped.
_LABELS = {
    **dict.fromkeys(["nsubj", "obl:agent", "nmod:agent"], "subj"),
    **dict.fromkeys(["dobj", "nsubj:pass", "nsubjpass"], "obj"),
    **dict.fromkeys(["csubj:pass", "csubjpass"], "ccomp"),
    **dict.fromkeys(["advmod", "neg", "quantmod"], "adv"),
    **dict.fromkeys(["nmod", "npadvmod", "pobj", "prep", "pcomp"], "obl"),
    **dict.fromkeys(["oprd", "acomp", "attr"], "xcomp"),
    **{"amod": "adj", "dative": "iobj", "nmod:poss": "poss", "compound:prt": "prt"},
    **{"relcl": "acl", "predet": "det", "preconj": "cc", "intj": "discourse"},
    **{"nmod:desc": "compound"},
}
_PASSIVE_SUBJECTS = ("nsubj:pass", "nsubjpass")
_PASSIVE = {"aux:pass", "auxpass", "csubj:pass", "csubjpass", *_PASSIVE_SUBJECTS}
_DROPPED = {"punct", "aux:pass", "auxpass"}
_CAUSING = {"let", "make", "help", "have", "keep", "get"}
_NOUNS = {"NOUN", "PROPN", "PRON", "NUM"}


@dataclass
class Word:
    """A word of a parse. `head` is an index into the sentence, -1 for the root.

    `tag` is its universal part of speech, if that is known.
    """

    form: str
    lemma: str
    head: int
    label: str
    tag: str = ""


def to_tree(words: list[Word], lemmas: bool, text: str) -> Tree:
    """The tree of a valid parse. `words` are changed on the way."""
    for rule in _copula, _preposition, _infinitive, _small_clause, _name, _amount, _recipient:
        for i in range(len(words)):
            rule(words, i)
    _flatten(words)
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


def _swap(words: list[Word], old: int, new: int, new_label: str, old_label: str) -> None:
    """Make the dependent `new` the head of `old`, and of its other dependents."""
    head = words[old].head
    for word in words:
        if word.head == old:
            word.head = new
    words[new].head, words[new].label = head, new_label
    words[old].head, words[old].label = new, old_label


def _copula(words: list[Word], i: int) -> None:
    """spaCy hangs a predicate under "be". Only "there is" keeps "be" as its head."""
    if words[i].lemma != "be":
        return
    if _dependents(words, i, "expl") and (things := _dependents(words, i, "attr")):
        words[things[0]].label = "nsubj"
    elif predicates := _dependents(words, i, "attr", "acomp") or [
        j for j in _dependents(words, i, "prep") if j > i
    ]:
        _swap(words, i, predicates[0], words[i].label, "cop")


def _preposition(words: list[Word], i: int) -> None:
    """spaCy hangs a noun, a clause or a second preposition under its preposition."""
    word = words[i]
    under = _dependents(words, i, "pobj") or _dependents(words, i, "pcomp")
    if not under and word.label == "prep":  # "out of"
        under = [j for j in _dependents(words, i, "prep") if j == i + 1]
    if not under:
        return
    inner, label, marker = words[under[0]], word.label, "case"
    if inner.label == "pcomp" and inner.tag != "ADP":
        marker = "mark"
        if label == "prep":
            label = "acl" if word.head >= 0 and words[word.head].tag in _NOUNS else "advcl"
    elif inner.label == "pobj":
        for j in _dependents(words, i, "pcomp"):  # "because of"
            words[j].label = "case"
        label = {"prep": "obl", "dative": "obl", "agent": "obl:agent"}.get(label, label)
    _swap(words, i, under[0], label, marker)


def _infinitive(words: list[Word], i: int) -> None:
    """spaCy calls the "to" of an infinitive an auxiliary."""
    if words[i].label == "aux" and words[i].form.lower() == "to":
        words[i].label = "mark"


def _small_clause(words: list[Word], i: int) -> None:
    """In "let me know" and "made it easy", spaCy hangs the object under the complement."""
    word = words[i]
    if word.label != "ccomp" or word.head < 0 or words[word.head].lemma not in _CAUSING:
        return
    subjects = [j for j in _dependents(words, i, "nsubj") if word.head < j < i]
    if subjects and not _dependents(words, i, "mark", "aux", "cop"):
        word.label, words[subjects[0]].head, words[subjects[0]].label = "xcomp", word.head, "obj"


def _name(words: list[Word], i: int) -> None:
    """A name's last word heads it, as in any compound. Universal Dependencies has the first."""
    if (parts := _dependents(words, i, "flat", "flat:name")) and parts[-1] > i:
        for part in parts:
            words[part].label = "compound"
        _swap(words, i, parts[-1], words[i].label, "compound")


def _amount(words: list[Word], i: int) -> None:
    """spaCy's nmod stands before its head with no preposition: a currency, or a compound."""
    word = words[i]
    if word.label == "nmod" and i < word.head and not _dependents(words, i, "case"):
        if word.tag == "SYM":
            _swap(words, word.head, i, words[word.head].label, "nummod")
        else:
            word.label = "compound"


def _recipient(words: list[Word], i: int) -> None:
    """In "he was given a book", the passive's subject is the active's indirect object."""
    if words[i].label in _PASSIVE_SUBJECTS and _dependents(words, words[i].head, "obj", "dobj"):
        words[i].label = "iobj"


def _flatten(words: list[Word]) -> None:
    """Conjuncts hang on the first, "and" on the next; and both words of "out of" on the noun."""
    for i, word in enumerate(words):
        if word.label == "cc" and word.head < i:
            later = [j for j in _dependents(words, word.head, "conj") if j > i]
            word.head = later[0] if later else word.head
    for word in words:
        above = words[word.head] if word.head >= 0 else None
        if above is None or above.head < 0:
            continue
        if word.label == above.label == "conj":
            word.head = above.head
        elif word.label == "fixed" and above.label in ("case", "mark"):
            word.head, word.label = above.head, above.label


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
