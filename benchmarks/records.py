"""Finished runs kept on disk, so that a benchmark resumes and several processes can share it."""

import json

from filelock import FileLock, Timeout


def recorded(path, measure):
    """What `measure` gave, now or earlier, or None while another process works on it."""
    try:
        with FileLock(path.with_suffix(".lock"), timeout=0):
            if not path.exists():
                path.write_text(json.dumps(measure()))
            return json.loads(path.read_text())
    except Timeout:
        return None


def kept(path, measure):
    """As `recorded`, for a benchmark that one process runs alone."""
    if (found := recorded(path, measure)) is None:
        raise SystemExit(f"another process is working on {path}")
    return found
