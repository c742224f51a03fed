"""The script that builds the school corpus, on repositories made here."""

import csv
import runpy
import subprocess

import pytest

import nengo_lexicon as nl

KEPT = "A neuron is a cell that carries signals from one part of the body to another."
BOOK = {
    "contents/a.md": """---
title: "Neurons"
---
A **neuron**{: data-type="term"} is a cell that carries signals
from one part of the body to another
([\\[link\\]](#one)). Its charge is <math><mi>q</mi></math> at rest.
See [\\[link\\]](#two) for more.

A caption.

### Review Questions

Which of the following cells carries signals from one part of the body to another part?
""",
    "contents/b.md": f'---\ntitle: "References"\n---\n{KEPT.replace("neuron", "nerve")}\n',
    "contents/c.md": f"{KEPT}\n",
}
STORIES = {
    "en/1.md": "# The goat\n\n##\nThe goat ran.\n\n##\n* License: [CC-BY]\n* Text: A. Writer\n",
    "en/2.md": "# The cow\n\n##\nThe cow ran.\n\n##\n* License: [CC-BY-NC]\n* Text: B. Writer\n",
}
NOVEL = {
    "src/epub/text/chapter-1.xhtml": "<h2>I</h2><p>“Tom!”</p><p>No <i>answer</i>.</p>",
    "src/epub/text/imprint.xhtml": "<p>This ebook is free.</p>",
}


def commit(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in ["init", "-q"], ["add", "."], ["commit", "-qm", "Text"], ["rev-parse", "HEAD"]:
        printed = subprocess.check_output([*git, *command], text=True)
    return printed.strip()


@pytest.fixture
def build(root, tmp_path, monkeypatch):
    rows = ["repository,commit,kind,credit"]
    for kind, files in {"textbook": BOOK, "stories": STORIES, "novel": NOVEL}.items():
        rows.append(f"owner/{kind},{commit(tmp_path / kind, files)},{kind},The {kind}")
    commit(tmp_path / "stories", {"en/1.md": STORIES["en/1.md"].replace("ran", "changed")})
    (tmp_path / "sources.csv").write_text("\n".join(rows))
    monkeypatch.chdir(tmp_path)

    def build(*options):
        monkeypatch.setattr(
            "sys.argv", ["school", "--sources", "sources.csv", "--out", "out", *options]
        )
        runpy.run_path(root / "corpus" / "school.py")["main"]()
        return (tmp_path / "out" / "school.txt").read_text("utf-8").splitlines()

    return build


def test_it_keeps_open_prose_at_the_pinned_commits_with_credit(build, tmp_path):
    assert build("--clones", ".") == [KEPT, "The goat ran.", "“Tom!”", "No answer."]
    with (tmp_path / "out" / "credits.csv").open(encoding="utf-8-sig") as file:
        works = [row["work"] for row in csv.DictReader(file)]
    assert works == ["The textbook", "The goat, by A. Writer (The stories)", "The novel"]


def test_fetching_gives_the_same_text(build, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.{tmp_path.as_uri()}/.insteadOf")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "https://github.com/owner/")
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    assert build() == build("--clones", ".")


def test_a_missing_clone_is_named_and_a_users_file_is_kept(build, tmp_path):
    with pytest.raises(nl.LexiconError, match="elsewhere"):
        build("--clones", "elsewhere")
    (mine := tmp_path / "out" / "school.txt").write_text("mine")
    with pytest.raises(nl.LexiconError, match=r"school\.txt"):
        build("--clones", ".")
    assert mine.read_text() == "mine"
