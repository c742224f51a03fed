"""Builds the school corpus: ten OpenStax textbooks, some 700 children's stories and ten novels.

Each source is a public Git repository at a pinned commit (school_sources.csv). Only running prose
is kept, a paragraph to a line. Beside the text go its credits, which any copy must carry.
"""

import argparse
import csv
import hashlib
import io
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import nengo_lexicon as nl
from nengo_lexicon.analysis.tables import write_csv
from nengo_lexicon.corpus.formats.pages import html_paragraphs, markdown_paragraphs
from nengo_lexicon.outputs import Kind, output_folder, replacing
from nengo_lexicon.system import progress

HERE = Path(__file__).parent
FOLDERS = {"textbook": "contents", "stories": "en", "novel": "src/epub/text"}
#: A novel's pages that are not its author's.
PUBLISHERS = {"colophon", "endnotes", "halftitlepage", "imprint", "loi", "titlepage", "uncopyright"}
#: Pages and sections that hold exercises, lists or sources.
NOT_PROSE = re.compile(
    r"(?i)\W*(preface|glossary|references|footnotes|learning objectives|key equations|websites"
    r"|.*\b(questions?|exercises|problems|quiz)\W*$|short answer|free response|multiple choice"
    r"|fill in the blank|true/false|art connections|critical thinking\W*$|further research"
    r"|for further exploration|articles|videos|books|collaborative group activities)"
)
#: Formulas and pointers to figures, which would leave a hole in their sentence.
HOLE, POINTER = "\ue000", r"\[\\\[link\\\]\]\([^()]*\)"
#: A textbook's paragraph has this many words or more. Shorter ones are labels and options.
SHORTEST = 12


def git(folder, *arguments):
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=False)
    if done.returncode:
        raise nl.LexiconError(f"git failed in {folder}: {done.stderr.decode().strip()}")
    return done.stdout


def pages(source, clones, scratch):
    """The name and text of each page at the source's commit, in order of name."""
    name, commit = source["repository"].split("/")[1], source["commit"]
    clone = Path(clones or scratch) / name
    if not clones:
        git(scratch, "init", "--bare", name)
        git(clone, "fetch", "--depth=1", f"https://github.com/{source['repository']}", commit)
    packed = git(clone, "-c", "core.autocrlf=false", "archive", commit, FOLDERS[source["kind"]])
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        for page in sorted(name for name in archive.getnames() if name.endswith((".md", ".xhtml"))):
            yield page, archive.extractfile(page).read().decode()


def textbook_prose(page):
    title = re.search(r'(?m)^title: "(.*)"', page)
    if title and NOT_PROSE.match(title[1]):
        return
    sections = re.split(r"(?m)^(?=#+ )", page)
    page = "".join(s for s in sections if not (s[:1] == "#" and NOT_PROSE.match(heading(s))))
    page = re.sub(rf"\s?\((?:see )?{POINTER}\w?\)", "", page)
    page = re.sub(rf"(?s){POINTER}|<math\b.*?</math>", HOLE, page)
    # kramdown reads Markdown inside these elements, which CommonMark does only after a blank line.
    page = re.sub(r'(?m)^(<\w+ [^<>]*markdown="1"[^<>]*>)$', r"\1\n", page)
    for paragraph in markdown_paragraphs(page):
        sentences = re.split(r"(?<=[.!?]) ", " ".join(paragraph.split()))
        kept = " ".join(s for s in sentences if not re.search(rf"{HOLE}|[\[{{<]|__|\*\*|\\", s))
        if len(kept.split()) >= SHORTEST and is_prose(kept) and not kept[0].islower():
            yield kept


def is_prose(paragraph):
    return paragraph.rstrip('”’")').endswith((".", "!", "?"))


def heading(section):
    return re.split(r"[{\n]", section.lstrip("# "))[0]


def novel_prose(name, page):
    if Path(name).stem not in PUBLISHERS:
        lines = (" ".join(line.replace("\u2060", "").split()) for line in html_paragraphs(page))
        yield from filter(is_prose, lines)


def works(source, every):
    """The paragraphs of each book or story of a source, with its credit, licence and file."""
    if source["kind"] == "textbook":
        lines = [line for _, page in every for line in textbook_prose(page)]
        yield lines, source["credit"], "CC BY 3.0", ""
    elif source["kind"] == "novel":
        yield [line for pair in every for line in novel_prose(*pair)], source["credit"], "CC0", ""
    else:
        for name, page in every:
            facts = dict(re.findall(r"(?m)^\* (\w+): *\[?(.*?)\]?\s*$", page))
            if facts.get("License") in ("CC-BY", "Public Domain"):  # Others limit their use.
                told = markdown_paragraphs(re.sub(r"(?m)^(#|\* \w+:).*", "", page))
                author = facts.get("Text", "an unnamed author")
                credit = f"{heading(page).strip()}, by {author} ({source['credit']})"
                yield [" ".join(line.split()) for line in told], credit, facts["License"], name


def build(sources, clones):
    """The corpus's paragraphs, each only once, and a row of credit for each book and story."""
    paragraphs, credits = {}, []
    for source in progress(sources, "Reading"):
        with tempfile.TemporaryDirectory() as scratch:
            for lines, *about in works(source, pages(source, clones, scratch)):
                paragraphs |= dict.fromkeys(lines)
                found = {name: source[name] for name in ("repository", "commit")}
                credits.append(dict(zip(["work", "licence", "file"], about, strict=True)) | found)
    return list(paragraphs), credits


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", default="results/school", help="default: %(default)s")
    parser.add_argument("--clones", help="a folder of the repositories, so that none is downloaded")
    parser.add_argument("--sources", type=Path, help="another table of repositories")
    args = parser.parse_args()
    with (args.sources or HERE / "school_sources.csv").open(encoding="utf-8-sig") as file:
        sources = list(csv.DictReader(file))
    out = output_folder(args.out)
    paragraphs, credits = build(sources, args.clones)
    data = "".join(f"{line}\n" for line in paragraphs).encode()
    earlier = Kind("an earlier school corpus", lambda _: (out / "credits.csv").is_file())
    with replacing(out / "school.txt", earlier) as scratch:
        scratch.write_bytes(data)
    write_csv(out / "credits.csv", credits)
    checksum, tokens = hashlib.sha256(data).hexdigest(), len(nl.tokenize(data.decode()))
    print(f"{out / 'school.txt'}: {tokens:,} tokens, SHA-256 {checksum}")
    if not args.sources and checksum != (HERE / "school.sha256").read_text().split()[0]:
        raise nl.LexiconError(
            "that is not the checksum in school.sha256, so results may differ a little; the cause "
            "is probably another version of markdown-it-py or selectolax"
        )


if __name__ == "__main__":
    try:
        main()
    except (nl.LexiconError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
