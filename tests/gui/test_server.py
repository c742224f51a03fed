import os
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

from nengo_lexicon.gui.files import scripts
from nengo_lexicon.harness.browser import served


def test_the_page_needs_its_token(server):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(server[0].partition("?")[0]) as without_token:
        assert b"lexicon-query" not in without_token.read()


def test_saved_edits_outlive_the_server(browser, saved, tmp_path):
    with served(saved, "--model", "binding", env=os.environ | {"TMPDIR": str(tmp_path)}) as (
        server,
        address,
    ):
        page = browser.new_page()
        page.goto(address)
        page.wait_for_function("Nengo.ace.editor.getValue()")
        page.evaluate("Nengo.ace.editor.insert('# mine\\n')")
        page.click("#Save_file:not(.disabled)")
        page.wait_for_selector("#Save_file:not(.in-progress)")
        page.close()
        server.terminate()
        kept = Path(server.stdout.read().split()[-1])
    assert kept.read_text().startswith("# mine")
    assert not scripts()["binding"].read_text().startswith("# mine")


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
