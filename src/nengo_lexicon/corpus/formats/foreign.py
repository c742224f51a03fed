"""Telling plain text from markup and data, which would be learned as words."""

import mimetypes
import re
from collections.abc import Iterator

from nengo_lexicon.corpus.files import NotTextError, suffixes_of
from nengo_lexicon.corpus.tree import is_brackets

#: Characters that decide what a text is.
SAMPLE = 1 << 13

_CONVERT = "convert it to plain text first, with pandoc for example"
_EXTRACT = "extract its text first"
_BY_SUFFIX = {
    suffix: description
    for suffixes, description in {
        "xml sgml sgm tei eaf ttml": f"XML: {_EXTRACT}",
        "rtf": f"RTF: {_CONVERT}",
        "tex latex bib": f"LaTeX: {_CONVERT}",
        "rst ipynb org": f"markup: {_CONVERT}",
        "doc docx odt epub pdf ppt pptx": "a formatted document: save it as plain text",
        "xls xlsx ods": "a spreadsheet: save it as CSV",
        "zip tar tgz 7z rar": "an archive: unpack it, and give the folder",
        "py js css yaml yml toml textgrid": f"code or data: {_EXTRACT}",
        "lexicon": "a lexicon, which is binary, not text",
    }.items()
    for suffix in suffixes.split()
}
SUFFIXES = tuple(_BY_SUFFIX)

_JSON = "JSON: give --format jsonl or json"
_TAGS = f"XML or HTML: give --format html, or {_EXTRACT}"
_STRING = r'"(?:[^"\\\n]|\\.)*"'
#: What a file starts with.
_OPENINGS = {
    rf"(?:\[\s*)?\{{\s*(?:{_STRING}|'\w+')\s*:": _JSON,
    rf"(?:\[\s*)+{_STRING}\s*(?:,\s*[\"\d]|\]\s*[,\]\[])": _JSON,
    r"(?i)<\?xml|<!doctype|<(?:html|mediawiki)\b|<\w+ [\w:]+=[\"']": _TAGS,
    r"\{\\rtf": _BY_SUFFIX["rtf"],
    r"(?:%.*\n\s*)*\\(?:documentclass|usepackage|begin|chapter|section)\b": _BY_SUFFIX["tex"],
    r"WEBVTT": "subtitles: give --format vtt",
    r"\d+\s+[\d:,.]+ --> \d": "subtitles: give --format srt",
    r"\[Script Info\]": "subtitles: give --format ass",
    r"\d+:\d\d:[\d.]+,\d+:\d\d:|\{\d+\}\{\d+\}": "subtitles: convert them to .srt first",
    r"@(?:UTF8|Begin)\b": "a CHAT transcript: give --format chat",
    r"\d+ \d+\n\S+(?: -?\d[\d.e+-]*){2}": "word vectors, not text",
}
#: What over half of a file's lines start with.
_LINES = {
    r"[\d.-]+(?:(?:\t| {2,})[^\t\n]+?){5}(?:\t| {2,})(?:\d+|_)\s": "CoNLL-U: give --format conllu",
    r"\*[A-Z\d]{3}:\t|%[a-z]{3}:\t": "a CHAT transcript: give --format chat",
    r"\S+(?=.*\d\.\d)(?: -?\d[\d.e+-]*){5}": "word vectors or other numbers, not text",
    r"\S+ [A-Z.,$]{1,4} (?:[BI]-[A-Z]+|O)\b": "tagged text: remove the tags first",
}
#: Marks, and in how many words there must be one, at least. Prose that quotes some has far fewer.
_DENSE = {
    r"</[A-Za-z][\w:]*>": (20, _TAGS),
    r"\([A-Z][A-Z$]* [^\s()]+\)": (4, "Penn Treebank brackets: extract the words first"),
    r"\S[/_|](?:[A-Z]{1,6}\d?\$?|[.,:])(?![^\s-])|\w/[a-z$]{2,4}(?![^\s-])": (
        1.6,
        "tagged text, as in word/TAG: remove the tags first",
    ),
    r"\[\[[^\[\]]+\]\]|\{\{\w": (20, f"wiki markup: {_EXTRACT}"),
    r"\]\(https?://": (30, "Markdown: give --format markdown"),
}
#: Fewer marks than this show nothing, however short the text.
_FEWEST = 3
_TABLE = "a table: give --format csv, and as --field the heading of its text"


def _is_table(lines: list[str]) -> bool:
    """Whether the lines have the same number of tabs, or the commas of a heading."""
    # A tab after a speaker's name or a paragraph's number is only layout.
    tabs = [len(re.findall(r"(?<![:.)\t])\t+", line)) for line in lines]
    if tabs[-1] and tabs.count(tabs[-1]) > 0.9 * len(lines):
        return True
    for separator in ",;|":
        name = r'"?[^\W\d]\w*"?'
        if re.fullmatch(rf'(?:{name}|"")?(?:[{separator}]{name})+', lines[0]):
            return all(separator in line for line in lines[1:_FEWEST])
    return False


def _descriptions(head: str) -> Iterator[str]:
    yield from (what for start, what in _OPENINGS.items() if re.match(start, head))
    lines = [line.strip() for line in head.split("\n") if line.strip() and line[0] != "#"]
    lines = lines[: -1 if len(head) >= SAMPLE - 100 else None][:100]
    for start, what in _LINES.items():
        if 2 * sum(map(bool, map(re.compile(start).match, lines))) > len(lines):
            yield what
    if holds_brackets(lines):
        yield "trees: train on them with --order-encoding relation"
    words = len(head.split())
    for mark, (spacing, what) in _DENSE.items():
        if len(re.findall(mark, head)) >= max(_FEWEST, words / spacing):
            yield what
    if len(lines) >= _FEWEST and _is_table(lines):
        yield _TABLE


def holds_brackets(lines: list[str]) -> bool:
    """Whether most of the lines with more than one word are trees in bracket notation."""
    longer = [line for line in lines if " " in line]
    return 2 * sum(map(is_brackets, longer)) > len(longer)


def check_name(name: str) -> None:
    """Refuse a file whose suffix says that it is not plain text."""
    if description := _BY_SUFFIX.get(suffixes_of(name)[0]):
        raise NotTextError(f"{name} is {description}")
    if (mimetypes.guess_type(name)[0] or "").startswith(("image/", "audio/", "video/")):
        raise NotTextError(f"{name} is a media file, not text")


def check_text(text: str, name: str, remedy: str = "--format text reads it as it is") -> None:
    """Refuse a text that starts like markup or data, saying which it is."""
    if description := next(_descriptions(text[:SAMPLE].lstrip()), None):
        raise NotTextError(f"{name} looks like {description} ({remedy})")
