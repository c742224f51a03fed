"""Stop words: they give no context and receive none."""

import re
from collections.abc import Iterable
from os import PathLike

from nengo_lexicon.corpus.files import read_text
from nengo_lexicon.corpus.tokens import fold, tokenize
from nengo_lexicon.errors import ParameterError

#: English function words only: determiners, pronouns, prepositions, conjunctions, auxiliaries.
ENGLISH = frozenset(
    tokenize("""
    a an the this that these those each every either neither some any no all both such
    another other much many more most few less own same
    i me my mine myself we us our ours ourselves you your yours yourself yourselves
    he him his himself she her hers herself it its itself they them their theirs themselves
    who whom whose which what when where why how there here
    about above across after against along among around as at before behind below between
    beyond by down during for from in into of off on onto out over per since through
    throughout to toward towards under until up upon with within without
    and or nor but so yet if because although though while whether unless than then thus
    am is are was were be been being have has had having do does did
    can cannot could may might must shall should will would
    not also only very too just
    i'm i've i'll i'd we're we've we'll you're you've you'll he's she's it's that's there's
    they're they've they'll isn't aren't wasn't weren't hasn't haven't hadn't
    don't doesn't didn't can't couldn't won't wouldn't shouldn't
    """)
)

StopWords = Iterable[str] | str | PathLike[str] | None

#: Snowball's lists use a bar; but a line with several has words between them.
_COMMENT = re.compile(
    r"(?<!\b\w)#.*|//.*|/\*.*|^\s*(?:[|;%]|--).*|\s--\s.*|\s;\s[^;]*$|^\w+ .*:\s*$"
)
#: A first row that names the list, or its first column, as tidytext's does.
_HEADING = re.compile(r"(?:\w+ )?stop ?(?:words?|list)|words?|term|token|(word lexicon)")
_NUMBER = re.compile(r"\d[\d.,]*(?:e-?\d+)?")


def _listed(text: str) -> list[str]:
    """The words of a list, less comments, the counts or ranks beside them, and their heading."""
    lines = (_COMMENT.sub("", line) for line in re.sub(r"(?s)/\*.*?\*/", "", text).splitlines())
    cells = (line.partition("|")[0] if line.count("|") == 1 else line for line in lines)
    rows = [row for row in map(tokenize, cells) if row]
    if len(rows) > 1 and (heading := _HEADING.fullmatch(" ".join(rows[0]))):
        rows = [row[:1] if heading[1] else row for row in rows[1:]]
    words = [[word for word in row if not _NUMBER.fullmatch(word)] for row in rows]
    # Numbers are stop words themselves where they stand alone, or among several words.
    counted = [len(row) > len(kept) == 1 for row, kept in zip(rows, words, strict=True)]
    has_heading = len(rows) > 1 and len(words[0]) > 1 and 2 * sum(counted) >= len(rows)
    chosen = [kept if count else row for row, kept, count in zip(rows, words, counted, strict=True)]
    return [word for row in chosen[has_heading:] for word in row]


def stop_list(given: StopWords) -> frozenset[str]:
    """The normalised words of a collection, or of the file at a path. None is no words."""
    if isinstance(given, str | PathLike):
        return frozenset(_listed(read_text(given)))
    words = [] if given is None else list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(word, str) for word in words):
        raise ParameterError("stop_words must be a collection of strings, a path, or None")
    return frozenset(fold(word).strip() for word in words)
