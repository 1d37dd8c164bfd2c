"""The model folder, and everything that parsing needs. Nothing here imports torch."""

import os

# onnxruntime reports usage to Microsoft unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
