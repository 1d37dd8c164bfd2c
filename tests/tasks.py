"""Work for the executors' tests, in a module that a worker can import quickly."""

import os
import signal
import time
from pathlib import Path


def work(task):
    match task.split():
        case ["raise"]:
            return 1 / 0
        case ["pid"]:
            return os.getpid()
        case ["sleep"]:
            time.sleep(3600)
        case ["die-once", folder] if Path(folder, "died").exists():
            return "survived"
        case ["die" | "die-once", *folders]:
            for folder in folders:
                Path(folder, "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        case ["meet", folder, name]:
            return meet(Path(folder), name)
    return task.upper()


def meet(folder, name):
    """Wait until two tasks are running at once, then say on which Ray node this one is."""
    import ray

    (folder / f"{name}.here").touch()
    deadline = time.monotonic() + 60
    while len(list(folder.glob("*.here"))) < 2 and time.monotonic() < deadline:
        time.sleep(0.02)
    assert ray.get_gpu_ids()
    return ray.get_runtime_context().get_node_id()
