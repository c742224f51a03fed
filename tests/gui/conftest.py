import os

import pytest

import nengo_lexicon as nl
from nengo_lexicon.harness.browser import CHROMIUM, chromium, served


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("needs Chromium on the PATH")
    with chromium() as context:
        context.set_default_timeout(120_000)
        yield context


@pytest.fixture(scope="module")
def server(harbour, tmp_path_factory):
    folder = tmp_path_factory.mktemp("gui")
    path, log = folder / 'it\'s "mine".lexicon', folder / "errors"
    nl.train([*harbour, ["don't", "café"]], 256, min_count=1, epochs=1).save(path)
    with log.open("w") as errors, served(path, cwd=folder, stderr=errors) as (_, address):
        yield address, log


@pytest.fixture(scope="session")
def with_predictor(predicting, tmp_path_factory):
    predicting.save(path := tmp_path_factory.mktemp("gui") / "predicting.lexicon")
    return path
