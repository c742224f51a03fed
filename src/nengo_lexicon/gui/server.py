"""Starting Nengo GUI on one of the scenes, with no checkout."""

import errno
import importlib
import os
import runpy
import shutil
import signal
import sys
import tempfile
import warnings
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from nengo_lexicon.errors import LexiconError, check_choice, import_extra
from nengo_lexicon.gui.files import LEXICON_VARIABLE, SIMULATOR_VARIABLE, scripts


@contextmanager
def _working_copies() -> Iterator[dict[str, Path]]:
    """The scripts, in a folder where the GUI can save. It is kept if a script was saved there."""
    folder = Path(tempfile.mkdtemp(prefix="nengo-lexicon-"))
    try:
        for script in scripts().values():
            (folder / script.parent.name).mkdir(exist_ok=True)
            shutil.copyfile(script, folder / script.parent.name / script.name)
        yield scripts(folder)
    finally:
        originals = {script.read_bytes() for script in scripts().values()}
        if edited := [p for p in folder.rglob("*.py") if p.read_bytes() not in originals]:
            # The GUI holds `sys.stdout` while it runs a script.
            print("Your edits are kept in", *edited, file=sys.__stdout__)
        else:
            shutil.rmtree(folder)


def serve(path: str | None, model: str, port: int, browser: bool, simulator: str) -> None:
    """Serve the GUI on localhost, behind its token, until interrupted."""
    check_choice("model", model, scripts())
    gui = import_extra("nengo_gui", "gui")

    # The path goes by the environment, so that it is never part of the script's text.
    os.environ[SIMULATOR_VARIABLE] = simulator
    if path:
        os.environ[LEXICON_VARIABLE] = path
    importlib.import_module("nengo_lexicon.gui.patches")
    runpy.run_path(str(scripts()[model]))  # A bad lexicon is reported here, not in the browser.
    with _working_copies() as copies:
        settings = gui.guibackend.GuiServerSettings(("localhost", port), auto_shutdown=0)
        context = gui.guibackend.ModelContext(filename=str(copies[model]))
        try:
            with warnings.catch_warnings():
                # The GUI would go on with IPv6 alone, and the browser might reach the other server.
                warnings.filterwarnings("error", rf"Cannot bind .*\(error {errno.EADDRINUSE}:")
                server = gui.gui.BaseGUI(context, settings)
        except (OSError, RuntimeError, UserWarning) as error:
            raise LexiconError(
                f"port {port} is in use or not allowed; give another --port, or 0 for a free one"
            ) from error
        print(f"Nengo GUI is at {server.server.get_url()} (Ctrl-C stops it)", flush=True)
        if browser:
            address = str(server.server.get_url(token="one-time"))
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the folder is removed.
        server.start()
