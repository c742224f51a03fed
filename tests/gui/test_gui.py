import os
import re
import runpy
import shutil
import socket
import subprocess
import sys
import urllib.request

import nengo_gui.config
import pytest

import nengo_lexicon as nl
from nengo_lexicon.gui import LEXICON_VARIABLE, SCENES
from nengo_lexicon.gui.layouts import layout
from nengo_lexicon.gui.script import Watched

BROWSER = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
QUERIES = {
    "resonance": ("make _ while", "hay"),
    "decoding": ("grey", "cat"),
    "cleanup": ("baker", "baker"),
    "sentences": ("dog chases cat", None),
    "binding": ("cat -2", 0.99),
    "summation": ("grey cat dog", 0.98),
    "learning": ("the dog ate the bone", 0.6),
}


def answer(sim, panel):
    """The display once the next query has settled."""
    was_working = False
    for _ in range(3000):
        sim.step()
        if 'class="lexicon-answer"' not in panel._nengo_html_:
            was_working = True
        elif was_working:
            return panel._nengo_html_
    pytest.fail("no answer within three simulated seconds")


@pytest.mark.parametrize("scene", SCENES)
def test_scripts_layouts_and_typed_queries(scene, root, saved, monkeypatch):
    monkeypatch.setenv(LEXICON_VARIABLE, str(saved))
    (script,) = (
        path for folder in ("models", "networks") for path in (root / folder).glob(f"{scene}.py")
    )
    model = runpy.run_path(script)["model"]
    # The GUI skips a bad line silently, so each is run here.
    for text in layout(model.panel), script.with_suffix(".py.cfg").read_text():
        exec(
            text, {"model": model, "nengo_gui": nengo_gui, "_viz_config": nengo_gui.config.Config()}
        )
    query, expected = QUERIES[scene]
    with nl.Simulator(model, progress_bar=False) as sim:
        answer(sim, model.panel)
        model.panel.ask(query)
        page = answer(sim, model.panel)
        if isinstance(expected, float):
            assert float(re.search(r'lexicon-cosine">([^<]*)', page)[1]) > expected
        else:
            spiking, ideal = (
                re.search(f'lexicon-{side}">([^<]*)', page)[1] for side in ("spiking", "ideal")
            )
            assert spiking == ideal == (expected or ideal)
        model.panel.ask("zzz zzz zzz" if scene == "sentences" else "zzz")
        page = answer(sim, model.panel)
        assert "is not in the lexicon" in page
        assert query.split()[0] in page


def test_words_never_become_markup():
    model = Watched("decoding", lexicon=nl.train([["<b>", '"x"']] * 2, 64))
    with nl.Simulator(model, progress_bar=False) as sim:
        model.panel.ask("<img/src=x>")
        page = answer(sim, model.panel)
    assert "&lt;b&gt;" in page
    assert page.count("<b>") == 1
    assert "<img" not in page
    assert '"x"' not in page


def test_a_busy_port(saved):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = str(other.getsockname()[1])
        command = [sys.executable, "-m", "nengo_lexicon", "gui", saved, "--no-browser"]
        done = subprocess.run(
            [*command, "--port", port], capture_output=True, text=True, timeout=120
        )
    assert done.returncode == 2
    assert f"port {port} is in use" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(not BROWSER and not os.environ.get("CI"), reason="needs Chromium on the PATH")
def test_in_a_browser(harbour, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    path = tmp_path / 'it\'s "mine".lexicon'
    nl.train([*harbour, ["don't", "café"]], 128, min_count=1).save(path)
    command = [sys.executable, "-m", "nengo_lexicon", "gui", path, "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://localhost:\d+\S+", server.stdout.readline())[0]
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with opener.open(address.partition("?")[0]) as without_token:
                assert b"lexicon-query" not in without_token.read()
            with sync_playwright() as playwright:
                flags = [
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--disable-quic",
                ]
                page = playwright.chromium.launch(executable_path=BROWSER, args=flags).new_page()
                page.goto(address)
                page.wait_for_function("Nengo.netgraph.svg_objects['model.networks[0]']")
                page.click("#pause_button")
                for query, word in ("make _ while", "hay"), ("_ café", "don't"):
                    page.fill("#lexicon-query", query)
                    page.press("#lexicon-query", "Enter")
                    expect(page.locator(".lexicon-answer b")).to_have_text(query, timeout=90_000)
                    expect(page.locator(".lexicon-answer .lexicon-spiking").first).to_have_text(
                        word, timeout=30_000
                    )
        finally:
            server.terminate()
