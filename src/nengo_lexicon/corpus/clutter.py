"""What copying from the web or a terminal leaves in a text that is otherwise plain."""

import html
import re

_CITATION = re.compile(
    r"\[(?:\^?\d{1,3}(?:[,;–-] ?\d{1,3})*|(?:note|nb|n) ?\d{1,3}|(?:citation|clarification) needed"
    r"|(?<=[.,;!?\]]\[)[a-z](?=\](?!\w)))\](?::\u200a[\d–]+)?"
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_ENTITY = re.compile(r"&(?:#\d+|#x[\da-fA-F]+|[a-zA-Z]+);")
_TAG = re.compile(
    r"(?i)</?(?:(br|hr|p|div|li|ul|ol|h[1-6]|blockquote|pre|table|tbody|thead|tr|td|th)"
    r"|a|b|i|u|em|strong|span|font|img|code|sub|sup)(?: \w+=[^<>\n]*| ?/)?>"
)


def without_clutter(text: str) -> str:
    """`text` less citation marks such as ``[1]``, colour codes, and stray HTML."""
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    if "<" in text:
        text = _TAG.sub(lambda tag: "\n" if tag[1] else "", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return _CITATION.sub(" ", text) if "[" in text else text
