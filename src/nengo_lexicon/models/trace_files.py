"""A `Trace` as one compressed ``.npz`` file, with no pickle."""

import json
import zipfile
import zlib
from pathlib import Path

import numpy as np

from nengo_lexicon.errors import StorageError
from nengo_lexicon.models.trace import Recording, Trace
from nengo_lexicon.networks.competition import Scale
from nengo_lexicon.outputs import Kind, replacing
from nengo_lexicon.system import PathLike

_DESCRIPTION = "nengo-lexicon trace"
_ARRAYS = ("activity", "threshold", "probe", "per_spike")


def _is_trace(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as file:
        return f"{_DESCRIPTION}.npy" in file.namelist()


def save(trace: Trace, path: PathLike, force: bool) -> None:
    """Write `trace`. Its stages and probes are stored by their place in the description."""
    description = {
        "words": list(trace.words),
        "stages": list(trace.stages),
        "probes": list(trace.probes),
        "read_time": trace.read_time,
        "length": trace.length,
        "zero": trace.zero,
    }
    arrays = {name: getattr(trace, name) for name in _ARRAYS}
    arrays |= {"scale": trace.scale, _DESCRIPTION: json.dumps(description)}
    arrays |= {f"probe {i}": data for i, data in enumerate(trace.probes.values())}
    for i, stage in enumerate(trace.stages.values()):
        arrays |= {f"stage {i} {name}": array for name, array in stage._asdict().items()}
    with replacing(path, Kind("a trace", _is_trace), force) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **arrays)


def load(path: PathLike) -> Trace:
    """Read what `save` wrote."""
    try:
        with Path(path).expanduser().open("rb") as raw, np.lib.npyio.NpzFile(raw) as file:
            fields = json.loads(file[_DESCRIPTION].item())
            fields["words"], fields["scale"] = tuple(fields["words"]), Scale(*file["scale"])
            fields["probes"] = {n: file[f"probe {i}"] for i, n in enumerate(fields["probes"])}
            fields["stages"] = {
                name: Recording(*(file[f"stage {i} {part}"] for part in Recording._fields))
                for i, name in enumerate(fields["stages"])
            }
            return Trace(**fields | {name: file[name] for name in _ARRAYS})
    except OSError as error:
        raise StorageError(f"cannot read {path}: {error.strerror or error}") from error
    except (KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise StorageError(f"{path} is not a trace, or is truncated or damaged") from error
