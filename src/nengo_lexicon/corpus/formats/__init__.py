"""One small reader for each type of file. Each yields a `Source`'s documents, as plain text."""

import importlib
from collections.abc import Iterator

from nengo_lexicon.corpus.formats.source import Source

#: A format's reader, which is imported on first use, and its suffixes other than its name.
_READERS = {
    "jsonl": ("records.read_json_lines", "ndjson jsonlines"),
    "json": ("records.read_json", ""),
    "csv": ("delimited.read_table", ""),
    "tsv": ("delimited.read_table", "tab"),
    "parquet": ("records.read_parquet", "pq"),
    "html": ("pages.read_html", "htm xhtml"),
    "markdown": ("pages.read_markdown", "md mdown mkd rmd qmd"),
    "srt": ("subtitles.read_subtitles", ""),
    "ass": ("subtitles.read_subtitles", "ssa"),
    "vtt": ("subtitles.read_web_vtt", ""),
    "chat": ("transcripts.read_chat", "cha"),
    "conllu": ("transcripts.read_conllu", "conll"),
}
FORMATS = ("auto", "text", *_READERS)
#: The format that each suffix stands for. A ``.chat`` file is more often a log than a transcript.
BY_SUFFIX = {
    suffix: name
    for name, (_, others) in _READERS.items()
    for suffix in {name, *others.split()} - {"chat"}
}
#: Formats whose documents are single sentences, which punctuation does not split.
OF_SENTENCES = ("chat", "conllu")


def documents(source: Source, format: str) -> Iterator[str]:
    """The texts in a file of one of the `FORMATS`, other than "auto" and "text"."""
    module, function = _READERS[format][0].split(".")
    return getattr(importlib.import_module(f"{__name__}.{module}"), function)(source)
