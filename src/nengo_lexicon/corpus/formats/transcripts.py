"""The sentences of annotated corpora: CHILDES transcripts and CoNLL-U treebanks."""

import re
from collections.abc import Iterator

from nengo_lexicon.corpus import conll
from nengo_lexicon.corpus.formats.source import Source
from nengo_lexicon.errors import InputError

#: CHAT's marks of lengthening, pauses, stress and pitch, which stand inside words.
_PROSODY = re.compile("[:^ˈˌ↑↓]")


def read_chat(source: Source) -> Iterator[str]:
    """Every speaker's utterances as they were meant: no fillers, retracings or codes."""
    import pylangacq

    text = source.text()
    chat = pylangacq.CHAT.from_strs(
        [text], parallel=False, strict=False, mor_tier=None, gra_tier=None
    )
    utterances = chat.words(by_utterance=True)
    if text.strip() and not utterances and "@Begin" not in text:
        raise InputError(f"{source.name} holds no CHAT utterances: give its --format")
    for number, line in enumerate(text.split("\n"), 1):
        if line[:1] not in "@*% \t\ufeff":  # The library would pass over it.
            raise InputError(
                f"{source.name}, line {number}: start this CHAT line with @, *, % or a tab"
            )
    return (_PROSODY.sub("", " ".join(words)) for words in utterances)


def read_conllu(source: Source) -> Iterator[str]:
    """Each sentence as it was written, so that ``don't`` stays one word."""
    for rows, text in conll.sentences(source.lines()):
        yield text or conll.surface(conll.tokens(source.name, rows))
