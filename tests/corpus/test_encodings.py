import pytest

import nengo_lexicon as nl
from nengo_lexicon.corpus import files

PAGES = {
    "cp1250": "Rybak wraca późno z połowu i wiesza sieci przy łodzi. Jego żona piecze świeży "
    "chleb, a dzieci uczą się czytać książki. Wieczorem cała wieś słucha, jak śpiewają ptaki. ",
    "iso-8859-2": "Rybář se vrací pozdě večer a věší sítě u člunu. Jeho žena peče čerstvý chléb a "
    "děti se učí číst. Celá vesnice potom poslouchá, jak zpívají ptáci u řeky. ",
    "cp1254": "Balıkçı akşam geç saatte döner ve ağlarını kayığın yanına asar. Eşi taze ekmek "
    "pişirir, çocuklar da okumayı öğrenir. Bütün köy kuşların şarkısını dinler. ",
    "koi8-r": "Рыбак поздно возвращается домой и вешает сети у лодки. Его жена печёт свежий хлеб, "
    "а дети учатся читать. Вечером вся деревня слушает, как поют птицы. ",
    "mac-roman": "Le pêcheur rentre très tard et étend ses filets près du bateau. Sa femme prépare "
    "du pain à la maison, où les élèves apprennent déjà à lire. C’est l’été. ",
}


@pytest.mark.parametrize("encoding", PAGES)
def test_legacy_encodings(encoding, tmp_path):
    (tmp_path / "a.txt").write_bytes((page := PAGES[encoding] * 10).encode(encoding))
    assert files.read_text(tmp_path / "a.txt") == page


@pytest.mark.parametrize("encoding", PAGES)
@pytest.mark.parametrize("sample", [1 << 22, 101])
def test_one_bad_byte_is_placed(encoding, sample, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_SAMPLE", sample)
    good = (PAGES[encoding] + "\n").encode() * 7
    (tmp_path / "a.txt").write_bytes(good + b"\xe9 " + good)
    with pytest.raises(nl.LexiconError, match=f"line 8, byte {len(good):,} .0xE9.*damaged utf-8"):
        files.read_text(tmp_path / "a.txt")


@pytest.mark.parametrize(
    "line", ["He said “no” – it’s late.", "Le café est très bon.", "Der Bär läuft über die Straße."]
)
def test_a_line_of_windows_1252(line, tmp_path):
    (tmp_path / "a.txt").write_bytes(line.encode("cp1252"))
    assert files.read_text(tmp_path / "a.txt") == line


def test_too_little_to_go_by(tmp_path):
    (tmp_path / "a.txt").write_bytes("on śpi".encode("cp1250"))
    with pytest.raises(nl.LexiconError, match=r"line 1, byte 3 .*likeliest, give --encoding \w"):
        files.read_text(tmp_path / "a.txt")


@pytest.mark.parametrize("size", [1, 2, 3, 5])
def test_line_ends_and_letters_across_chunks(size, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_SAMPLE", size)
    monkeypatch.setattr(files, "_CHUNK", size)
    (tmp_path / "a.txt").write_bytes("\ufeffé\r\r\nb\r\n\r\nc\r\rd\r".encode())
    lines = files.lines_of(files.read_chunks(tmp_path / "a.txt", "utf-8"))
    assert list(lines) == ["é", "b", "", "c", "", "d"]
