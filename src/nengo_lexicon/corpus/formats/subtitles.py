"""The spoken lines of subtitles."""

import html
import itertools
import re
from collections.abc import Iterable, Iterator

from nengo_lexicon.corpus.boundaries import mark_sentence_ends
from nengo_lexicon.corpus.formats.source import Source
from nengo_lexicon.errors import InputError

#: [door slams], a line that is all (laughs), and a SPEAKER: in capitals.
_UNSPOKEN = re.compile(r"(?m)\[[^\[\]]*\]|^[- ]*(?:\([^()]*\)|[A-Z][A-Z .'-]+:(?=.*[a-z]|$))")
_TRAILING_OFF = re.compile(r"(?:\.\.\.|…) (?:\.\.\.|…)? ?(?=[a-z])")
#: With a sentence mark in fewer cues than one in this many, each cue is taken for a sentence.
_CUES_A_MARK = 5


def _spoken(cues: Iterable[str]) -> Iterator[str]:
    """The cues as one text, since a sentence may run over several."""
    lines = [" ".join(_UNSPOKEN.sub("", html.unescape(cue)).split()) for cue in cues]
    text = _TRAILING_OFF.sub(" ", " ".join(filter(None, lines)))
    is_punctuated = _CUES_A_MARK * mark_sentence_ends(text).count("\n") >= len(lines)
    return iter([text] if is_punctuated else lines)


def _unreadable(source: Source, reason: object) -> InputError:
    return InputError(
        f"{source.name} cannot be read as subtitles ({reason}): mend it, or give its --format"
    )


def read_subtitles(source: Source) -> Iterator[str]:
    """SubRip and SubStation Alpha."""
    import pysubs2

    if not (text := source.text()).strip():
        return iter([])
    try:
        events = pysubs2.SSAFile.from_string(text)
    except (pysubs2.Pysubs2Error, ValueError) as error:
        raise _unreadable(source, error) from error
    return _spoken(event.plaintext for event in events if event.is_text)


def read_web_vtt(source: Source) -> Iterator[str]:
    """WebVTT. Automatic captions, which time each word, show each line again as it scrolls."""
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    if not (text := source.text().strip()):
        return iter([])
    try:
        # A line of one space there is no end of a cue.
        captions = webvtt.from_string(re.sub(r"\n +(?=\n.*<\d\d:)", "", text)).captions
    except (MalformedCaptionError, MalformedFileError) as error:
        raise _unreadable(source, error) from error
    cues = [caption.text for caption in captions]
    if re.search(r"<[\d:.]+><c>", text):
        lines = (line.strip() for cue in cues for line in cue.split("\n") if line.strip())
        cues = [line for line, _ in itertools.groupby(lines)]
    return _spoken(cues)
