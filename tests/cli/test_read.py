import pandas as pd
import pytest

import nengo_lexicon as nl

CLEAN = "item,prime,target,soa,gain\n007,NULL,war,0.2,-1.5\n008,=the,budget,0.25,2\n"


@pytest.fixture(scope="module")
def path(predicting, tmp_path_factory):
    predicting.save(path := tmp_path_factory.mktemp("read") / "reader.lexicon")
    return path


@pytest.fixture
def trials(tmp_path):
    (file := tmp_path / "trials.csv").write_text(CLEAN)
    return file


def test_the_command_writes_what_the_api_gives(cli, path, predicting, trials, tmp_path):
    out = tmp_path / "out.csv"
    status, printed, _ = cli("read", path, trials, "-o", out, "--participants", 2, "--seed", 4)
    assert status == 0
    assert "8 words shown; 100.0% of those in the lexicon" in printed
    assert "'null'" in printed
    written = pd.read_csv(out, keep_default_na=False, dtype={"item": str})
    assert written["response"].tolist() == ["", "war", "the", "budget"] * 2
    assert written["participant"].tolist() == [4] * 4 + [5] * 4
    assert written["prime"][:4].tolist() == ["NULL", "NULL", "'=the", "'=the"]
    assert written.loc[0, ["item", "gain", "rt"]].tolist() == ["007", -1.5, ""]
    with nl.Reader(predicting, 4) as reader:
        table = reader.run(nl.read_trials(trials))
    assert written["n400"][:4].tolist() == pytest.approx(table["n400"], abs=1e-3)
    assert cli("read", path, trials, "-o", out, "--cut", "frequency", "--seed", 4)[0] == 0
    assert pd.read_csv(out)["n400"][3] < written["n400"][3]


def test_mistakes_are_named_and_lose_nothing(cli, path, saved, trials, tmp_path):
    (notes := tmp_path / "notes.csv").write_text("mine")
    for arguments, message in [
        ((saved, trials, "-o", tmp_path / "out.csv"), "train --epochs 3"),
        ((path, trials, "-o", trials), "is an input too"),
        ((path, trials, "-o", notes), "--force"),
        ((path, notes, "-o", tmp_path / "out.csv"), "no heading for its words"),
        ((path, trials, "-o", tmp_path / "out.csv", "--field", "cue"), "'cue'"),
    ]:
        status, _, error = cli("read", *arguments)
        assert (status, message in error) == (2, True), error
    assert (trials.read_text(), notes.read_text()) == (CLEAN, "mine")
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    "saved_as",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace(",", "\t").encode("utf-8-sig"),
        lambda text: text.replace(",", ";").replace(".", ",").encode(),
        lambda text: ("My stimuli,,,,\n\n" + text.replace("\n", "\n,,,,\n")).encode(),
        lambda text: text.replace(",", ", ").replace("\n", ",\n").encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_table(saved_as, trials, tmp_path):
    (other := tmp_path / "other.csv").write_bytes(saved_as(CLEAN))
    clean = nl.read_trials(trials)
    assert clean["soa"].tolist() == [0.2, 0.25]
    pd.testing.assert_frame_equal(nl.read_trials(other), clean)


def test_one_column_of_sentences_keeps_its_commas(tmp_path):
    (file := tmp_path / "one.csv").write_text('Sentence\nWell, it rained\n"So, then"\n')
    assert nl.read_trials(file)["Sentence"].tolist() == ["Well, it rained", "So, then"]


def test_the_one_pace_that_is_no_number_is_named(trials):
    trials.write_text(CLEAN.replace("0.25", "250 ms"))
    with pytest.raises(nl.LexiconError, match="'250 ms' under soa"):
        nl.read_trials(trials)
