"""Dependency trees, and their bracket notation."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from nengo_lexicon.corpus.tokens import fold_case
from nengo_lexicon.errors import TreeError

MAX_DEPTH = 1000
MAX_WORDS = 2000

_BARE = r'[^\s(),"]+'
_TOKEN = re.compile(rf'"(?:[^"\\]|\\.)*"|{_BARE}|\S')
_OPENED = re.compile(rf'\s*(?:"(?:[^"\\]|\\.)*"|{_BARE})\(')
#: What prose never has after ``word(``: one of the main relations, or a second such bracket.
_INSIDE = re.compile(rf"\s*(?:(?:n?subj|[di]?obj|obl|det|adj|adv|amod)\s|{_BARE}\s+{_BARE}\()")


@dataclass(frozen=True)
class Tree:
    """A dependency tree, held flat so that no operation on it recurses.

    Attributes
    ----------
    words : tuple of str
        Heads before their dependents; sisters ordered by relation, then as in the sentence.
    heads : tuple of int
        The place of each word's head; -1 for the root.
    relations : tuple of str
        Each word's relation to its head; "" for the root.
    text : str
        The sentence, if known. It plays no part in comparisons.
    """

    words: tuple[str, ...]
    heads: tuple[int, ...]
    relations: tuple[str, ...]
    text: str = field(default="", compare=False)

    @classmethod
    def from_heads(
        cls, words: Sequence[str], heads: Sequence[int], relations: Sequence[str], text: str = ""
    ) -> "Tree":
        """Build a tree from words in sentence order, each with its head's index (root: -1)."""
        if not len(words) == len(heads) == len(relations):
            raise TreeError("a tree needs one head and one relation for each word")
        if fault := find_fault(heads):
            raise TreeError(f"word {fault[0] + 1}: {fault[1]}")
        labels = [fold_case(relation) for relation in relations]
        children = children_of(heads)
        order, pending = [], [list(heads).index(-1)]
        while pending:
            order.append(node := pending.pop())
            pending += sorted(children[node], key=labels.__getitem__)[::-1]
        place = {node: i for i, node in enumerate(order)} | {-1: -1}
        return cls(
            tuple(fold_case(words[node]) for node in order),
            tuple(place[heads[node]] for node in order),
            ("", *(labels[node] for node in order[1:])),
            text,
        )

    @classmethod
    def parse(cls, notation: str) -> "Tree":
        """Read ``drinks(subj john, obj beer(adj strong))``. Double quotes protect any word."""
        tokens = [(m[0], m.start() + 1) for m in _TOKEN.finditer(notation)][::-1]

        def expected(what: str) -> TreeError:
            found = f"{tokens[-1][0]!r} at character {tokens[-1][1]}" if tokens else "the end"
            return TreeError(
                f"expected {what} but found {found}; a tree looks like bites(subj dog, obj man)"
            )

        def take(mark: str) -> bool:
            return bool(tokens) and tokens[-1][0] == mark and bool(tokens.pop())

        def name(what: str) -> str:
            if not tokens or tokens[-1][0] in ("(", ")", ",", '"', '""'):
                raise expected(what)
            try:
                value = json.loads(tokens[-1][0]) if tokens[-1][0][0] == '"' else tokens[-1][0]
            except ValueError as error:
                raise expected(what) from error
            tokens.pop()
            return str(value)

        words, heads, relations = [name("a word")], [-1], [""]
        open_heads: list[int] = []
        while True:
            if take("("):
                open_heads.append(len(words) - 1)
            else:
                while open_heads and take(")"):
                    open_heads.pop()
                if not open_heads:
                    break
                if not take(","):
                    raise expected("',' or ')'")
            heads.append(open_heads[-1])
            relations.append(name("a relation"))
            words.append(name("a word"))
        if tokens:
            raise expected("the end")
        return cls.from_heads(words, heads, relations)

    @property
    def shape(self) -> tuple[tuple[int, ...], tuple[str, ...]]:
        """The tree's type: its bracketed relations, without the words."""
        return self.heads, self.relations

    def branches(self) -> list[dict[str, list[int]]]:
        """For each word, its dependents' places, grouped by relation."""
        groups: list[dict[str, list[int]]] = [{} for _ in self.words]
        for node in range(1, len(self)):
            groups[self.heads[node]].setdefault(self.relations[node], []).append(node)
        return groups

    def fragment(self, nodes: Iterable[int]) -> "Tree":
        """The connected part of the tree made of the words at these places."""
        place = {node: i for i, node in enumerate(sorted(nodes))}
        return Tree.from_heads(
            [self.words[node] for node in place],
            [place.get(self.heads[node], -1) for node in place],
            [self.relations[node] for node in place],
        )

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __str__(self) -> str:
        def quoted(name: str) -> str:
            return name if re.fullmatch(_BARE, name) else json.dumps(name, ensure_ascii=False)

        written = [quoted(word) for word in self.words]
        for node, children in reversed(list(enumerate(children_of(self.heads)))):
            if parts := [f"{quoted(self.relations[c])} {written[c]}" for c in children]:
                written[node] += f"({', '.join(parts)})"
        return written[0]

    def __repr__(self) -> str:
        return f"Tree.parse({str(self)!r})"


def is_brackets(text: str) -> bool:
    """Whether `text` is a tree in bracket notation, or is plainly meant as one."""
    if "(" not in text or not (opened := _OPENED.match(text)):
        return False
    try:
        return bool(Tree.parse(text))
    except TreeError:
        is_cut_short = ")" not in text and text.rstrip()[-1] not in ".!?"
        return is_cut_short or bool(_INSIDE.match(text, opened.end()))


def children_of(heads: Sequence[int]) -> list[list[int]]:
    """For each word, the places of the words that it heads."""
    children: list[list[int]] = [[] for _ in heads]
    for node, head in enumerate(heads):
        if head >= 0:
            children[head].append(node)
    return children


def find_fault(heads: Sequence[int]) -> tuple[int, str] | None:
    """The place of a word that stops `heads` from being a tree within limits, and why."""
    if not 0 < len(heads) <= MAX_WORDS:
        return 0, f"a tree has from 1 to {MAX_WORDS:,} words, not {len(heads):,}"
    for node, head in enumerate(heads):
        if not -1 <= head < len(heads):
            return node, "its head is not a word of the sentence"
    level = [node for node, head in enumerate(heads) if head == -1]
    if len(level) > 1:
        return level[1], "the sentence has two roots"
    children, unreached = children_of(heads), set(range(len(heads)))
    for _ in range(MAX_DEPTH):
        if not level:
            break
        unreached.difference_update(level)
        level = [child for node in level for child in children[node]]
    if level:
        return level[0], f"the tree is more than {MAX_DEPTH:,} words deep"
    return (min(unreached), "its heads form a cycle") if unreached else None
