"""`python server_variants.py uvicorn|granian|unbatched MODEL --port N`: one worker, that way."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from iternlu.server import running, waiting
from iternlu.server.board import Board
from iternlu.server.settings import ServerSettings

if __name__ == "__main__":
    variant, model, _, port = sys.argv[1:]
    settings = ServerSettings(Path(model))
    if variant == "granian":
        from granian import Granian

        with tempfile.TemporaryDirectory() as private:
            Board(Path(private)).post(Path(model))
            server = Granian("app", "127.0.0.1", int(port), interface="asgi", loop="uvloop")
            server.serve(target_loader=partial(running._make, settings, private), wrap_loader=False)
    else:
        if variant == "unbatched":
            waiting._TURN_COST = 1
        running.serve(settings, "127.0.0.1", int(port), 1, print)
