"""The visible text of HTML and Markdown."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from nengo_lexicon.corpus.formats.source import Source

_UNSEEN = """
    head, script, style, template, noscript, iframe, object, svg, math, select, rt, pre code,
    [hidden], [style*="display:none"], [style*="display: none"], sup.reference, sup:has(a),
    a > sup, .footnote-ref, .footnote-backref, .mw-editsection, .pagenum, div.math, span.math
    """
_BLOCKS = """
    address, article, aside, blockquote, button, caption, center, dd, details, div, dl, dt,
    fieldset, figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li,
    main, nav, ol, p, pre, section, summary, table, td, th, tr, ul
    """
_BLOCK_END, _LINE_END = "\x1e", "\x1f"
#: XHTML may close these in their opening tags, where HTML would take the rest as their content.
_SELF_CLOSED = re.compile(r"(?i)<(script|style|title|textarea|iframe)\b[^<>]*/>")
_WRAP = re.compile(r"(?<=\w-)\n[ \t]*(?=\w)")
_ADDRESS = re.compile(r"(?:https?://|www\.)[^\s\x1e\x1f]*[\w/]")
#: TOML front matter; Pandoc's, Quarto's and kramdown's fences, attributes, citations, shortcodes.
_EXTENSIONS = re.compile(
    r"(?m)\A\+\+\+\n(?s:.*?)\n\+\+\+\n|^:::.*|\{(?:[#.]\w|\w+=|:)[^{}\n]*\}|\{\{[<%].*?[>%]\}\}"
    r"|\[(?:[\w ]* )?-?@[^\[\]]+\](?!\()"
)


def html_paragraphs(html: str) -> Iterator[str]:
    """What `read_html` gives for a file of this text."""
    page = LexborHTMLParser(_SELF_CLOSED.sub("", html))
    for node in reversed(page.css(_UNSEEN)):
        node.remove()
    for node in page.css("br"):
        node.insert_after(_LINE_END)
    for node in page.css("pre"):
        text = node.text().replace("\n", _LINE_END)
        node.insert_before(f"{_BLOCK_END}{text}{_BLOCK_END}")
        node.remove()
    for node in page.css(_BLOCKS):
        node.insert_before(_BLOCK_END)
        node.insert_after(_BLOCK_END)
    text = _ADDRESS.sub("", _WRAP.sub("", page.body.text() if page.body else ""))
    paragraphs = text.replace("\n", " ").replace(_LINE_END, "\n").split(_BLOCK_END)
    return filter(str.strip, paragraphs)


def read_html(source: Source) -> Iterator[str]:
    """Each paragraph, heading, list item and table cell."""
    return html_paragraphs(source.text())


def read_markdown(source: Source) -> Iterator[str]:
    """As `read_html`, without front matter, code blocks and formulas."""
    return markdown_paragraphs(source.text())


def markdown_paragraphs(text: str) -> Iterator[str]:
    """What `read_markdown` gives for a file of this text."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).use(footnote_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False)
    return html_paragraphs(parser.render(_EXTENSIONS.sub("", text)))
