"""Where the scenes' scripts are, and how they are told which lexicon and simulator to use."""

from pathlib import Path

#: Environment variables: the lexicon file that a script opens, and "nengo" for `nengo.Simulator`.
LEXICON_VARIABLE = "NENGO_LEXICON"
SIMULATOR_VARIABLE = "NENGO_LEXICON_SIMULATOR"

_HERE = Path(__file__).resolve().parent
#: A wheel holds the repository's two folders in here. An editable install has the repository.
_ROOT = _HERE / "scripts" if (_HERE / "scripts").is_dir() else _HERE.parents[2]


def scripts(root: Path = _ROOT) -> dict[str, Path]:
    """Each scene's script, by name."""
    found = (sorted((root / folder).glob("*.py")) for folder in ("models", "networks"))
    return {path.stem: path for paths in found for path in paths}
