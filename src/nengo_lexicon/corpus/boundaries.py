"""Where sentences end.

A capital is only ever a hint at a doubtful place, so text in one case is still split at
every plain full stop.
"""

import re
from functools import cache

_CASED = [chr(point) for point in (*range(0x590), *range(0x1E00, 0x2000))]
_UPPER = f"[{''.join(filter(str.isupper, _CASED))}]"
_LOWER = f"[{''.join(filter(str.islower, _CASED))}]"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: A full stop after one of these ends no sentence.
_TITLES = _words("""
    mr mrs ms messrs mme mlle dr drs prof rev hon gen col capt lt sgt maj adm gov sen rep pres
    mt vs cf viz e.g i.e p.s
    """)
#: Nor after one of these, or a single letter, unless a word that opens sentences follows.
_SHORTENED = _words("""
    st jr sr al etc inc ltd co corp bros dept univ assn govt ave blvd rd ft approx esp incl
    pp fig figs vol vols eq eqs ed eds jan feb apr aug sep sept oct nov dec
    """)
#: These are words too, so they are shortened only before a number.
_NUMBERED = _words("no nos art sec ch chap para ref op ca est ext tel mar jun jul tab exp")
_OPENERS = _words("""
    A An The This That These Those There Here I It Its He She We They You His Her Our Their My
    Your But And So Yet If When While As In On At For After Then Thus However Now What Who Why
    How Where Some Many Most All Each No Not Do Does Did Is Are Was Can Please Also Further
    """)

_ABBREVIATIONS = _TITLES | _SHORTENED | _NUMBERED
_MARKS = ".!?…।॥؟։。！？"
_CLOSERS = r"""["'’”“»«)\]*_¹²³⁰⁴-⁹†‡]*"""
#: The numbers of footnotes that have lost their superscript: grew.12 Trade
_NOTES = (
    r"""(?:(?<=[^\W\d_]{2}.)|(?<=["”’)]))\d{1,3}(?:[,–-]\d{1,3})*"""
    rf"""(?=\s+["“]?{_UPPER}|[^\S\n]*(?:\n|\Z))"""
)
#: A mark that ends a word, or that runs into a capitalised one. There is a pattern for each
#: mark, since one character is found many times faster than any of several. A line end
#: needs no help to close a sentence.
_CANDIDATE = (
    rf"(?!\n)({_CLOSERS})(?:(?!\S)|({_NOTES})"
    rf"|(?:(?<=[^\W\d_]{{2}}.)|(?<=[¹²³⁰⁴-⁹]))(?={_UPPER}{_LOWER}|[AI][\s'’]))"
)
_WORD_BEFORE = re.compile(r"[\w'’.]*")
_WORD_AFTER = re.compile(r"""[^\S\n]*["'‘“(\[_*]*(\w*)(\.?)""")
_SAID = "said|says|asked|cried|replied|shouted|exclaimed|thought|whispered|called|yelled"
_GOES_ON = re.compile(rf"[^\S\n]+(?:{_LOWER}|\w+ (?:{_SAID})[.,;\n])")


@cache
def _candidates(mark: str) -> re.Pattern[str]:
    return re.compile(re.escape(mark) + _CANDIDATE)


def _stop_ends(match: re.Match[str]) -> bool:
    text, start = match.string, match.start()
    before = text[start - 8 if start > 8 else 0 : start].lower()
    word = before.rpartition(" ")[2]
    if len(word) > 1 and word.isalpha() and word not in _ABBREVIATIONS:
        return True
    if match[2]:  # Fig.3
        return re.split(r"\W", word)[-1] not in _ABBREVIATIONS
    if before.endswith("."):  # An ellipsis.
        return not _GOES_ON.match(text, match.end())
    word = _WORD_BEFORE.findall(before[::-1])[0][::-1].strip("'’._")
    last = word.rpartition(".")[2]
    if word in _TITLES or last in _TITLES:
        return False
    following, point = _WORD_AFTER.findall(text, match.end(), match.end() + 30)[0]
    if last in _NUMBERED:
        return not following[:1].isdigit()
    if last == "etc":
        return following.istitle()
    if last in _SHORTENED or (len(last) == 1 and last.isalpha() and word != "i"):
        # A lone capital may be another initial, or part of a text in capitals.
        return following in _OPENERS and (len(following) > 1 or (following, point) == ("I", ""))
    return True


def _exclamation_ends(match: re.Match[str]) -> bool:
    return not ((match[1] or match[0] == "…") and _GOES_ON.match(match.string, match.end()))


def mark_sentence_ends(text: str, keep_marks: bool = False) -> str:
    """Put a line end after each sentence of `text`, in the place of its closing punctuation."""

    def replace(match: re.Match[str]) -> str:
        if not is_end(match):
            return match[0]
        return match[0] + "\n" if keep_marks else "\n"

    for mark in _MARKS:
        if mark in text:
            is_end = _stop_ends if mark == "." else _exclamation_ends
            text = _candidates(mark).sub(replace, text)
    return text
