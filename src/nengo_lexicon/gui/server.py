"""Starting Nengo GUI on one of the scenes, with no checkout."""

import errno
import os
import signal
import tempfile
import warnings
import webbrowser
from pathlib import Path
from threading import Thread

from nengo_lexicon.errors import LexiconError, check_choice, import_extra
from nengo_lexicon.gui import LEXICON_VARIABLE, SCENES, SIMULATOR_VARIABLE

_SCRIPT = """from nengo_lexicon.gui.script import Watched

model = Watched({scene!r}, globals())
"""


def serve(path: str | None, model: str, port: int, browser: bool, simulator: str) -> None:
    """Serve the GUI on localhost, behind its token, until interrupted."""
    check_choice("model", model, SCENES)
    gui = import_extra("nengo_gui", "gui")
    from nengo_lexicon.gui.script import Watched

    # The path goes by the environment, so that it is never part of the script's text.
    os.environ[SIMULATOR_VARIABLE] = simulator
    if path:
        os.environ[LEXICON_VARIABLE] = path
    Watched(model)  # A bad lexicon is reported here, and not in the browser.
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / f"{model}.py"
        script.write_text(_SCRIPT.format(scene=model), encoding="utf-8")
        settings = gui.guibackend.GuiServerSettings(("localhost", port), auto_shutdown=0)
        context = gui.guibackend.ModelContext(filename=str(script))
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
