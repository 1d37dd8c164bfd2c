"""Where a saved network's time goes, on one sentence and in the batches that parsing does without.

The batch is of copies of one sentence, so it needs no padding and shows the most that batching
could give. Operators are timed by onnxruntime's profiler, and scaled to the time without it.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

# First, since it turns onnxruntime's usage reports off.
from iternlu.runtime.onnx_backend import open_session  # isort: skip

import numpy as np
import onnx
import onnxruntime
from headroom import int8_limit, lone_parses, operations, seconds, timed
from onnxruntime.capi._pybind_state import InferenceSession as NativeSession

import iternlu
from iternlu.core.grouping import grouped

BATCH = 24
ROUNDS = 100
PARTS = {
    "MatMul": "Matrix products, with their quantising",
    "LSTM": "LSTMs",
    "Attention": "Attention",
    "Gelu": "GELU",
    "LayerNorm": "Normalisation",
    "": "Other operators",
}


def for_any_batch(graph: bytes) -> bytes:
    """The graph is exported for one sentence. Its reshapes only ever join the last dimensions."""
    model = onnx.load_from_string(graph)
    parts = model.graph
    ranks = {value.name: len(value.type.tensor_type.shape.dim) for value in parts.value_info}
    for node in parts.node:
        if node.op_type == "Reshape":
            shape = np.array([0] * (ranks[node.output[0]] - 1) + [-1])
            node.input[1] = f"{node.name}.shape"
            parts.initializer.append(onnx.numpy_helper.from_array(shape, node.input[1]))
            del node.attribute[:]
    del parts.value_info[:]
    for value in (*parts.input, *parts.output):
        value.type.tensor_type.ClearField("shape")
    return model.SerializeToString()


def shares(graph: bytes, feed: dict[str, np.ndarray]) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.enable_profiling, options.profile_file_prefix = True, f"{folder}/profile"
        session = open_session(graph, options)
        for _ in range(ROUNDS):
            session.run(None, feed)
        events = json.loads(Path(session.end_profiling()).read_text())
    nodes = grouped((e for e in events if e["cat"] == "Node"), lambda event: event["name"])
    times = [(runs[0]["args"]["op_name"], mean(r["dur"] for r in runs)) for runs in nodes.values()]
    profiling = min(time for _, time in times)  # The quickest operator only reads a shape.
    spent = Counter()
    for operator, time in times:
        spent[next(kind for kind in PARTS if kind in operator)] += time - profiling
    return {title: spent[kind] / spent.total() for kind, title in PARTS.items()}


def outside_network(folder: Path, texts: list[str], in_bulk: bool) -> float:
    """Seconds a sentence in Python and the tokenizer."""
    model = iternlu.load(folder, threads=1)
    parse = model.parse_many if in_bulk else lambda some: [model.parse(t) and None for t in some]
    parse(texts)
    with timed(NativeSession, "run") as runs:
        whole = seconds(lambda: parse(texts))
    return (whole - sum(call.seconds for call in runs)) / len(texts)


def column(folder: Path, texts: list[str], batch: int) -> dict[str, float]:
    feeds = lone_parses(folder, texts)[1]
    works = np.array(operations(folder, feeds))
    usual = abs(works - works.mean()).argmin()
    work, one = works[usual], feeds[usual]
    saved = next(folder.glob("*.onnx")).read_bytes()
    graph = saved if batch == 1 else for_any_batch(saved)
    feed = {name: np.repeat(values, batch, 0) for name, values in one.items()}
    session = open_session(graph, onnxruntime.SessionOptions())
    (expected,) = open_session(saved, onnxruntime.SessionOptions()).run(["tags"], one)
    assert np.allclose(session.run(["tags"], feed)[0], expected, atol=0.05), "the batch is wrong"

    network = median(seconds(lambda: session.run(None, feed)) for _ in range(ROUNDS)) / batch
    rows = {title: share * network for title, share in shares(graph, feed).items()}
    rows["Python and the tokenizer"] = outside_network(folder, texts, batch > 1)
    rows["All"] = sum(rows.values())
    rows["Its arithmetic, at the core's int8 limit"] = work / int8_limit()
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="a benchmark's name, or a file of examples")
    parser.add_argument("models", nargs="+", type=Path)
    given = parser.parse_args()
    texts = [example.text for example in iternlu.read(given.data).examples[:500]]
    columns = {
        f"{folder.name}, {name}": column(folder, texts, batch)
        for folder in given.models
        for name, batch in (("alone", 1), (f"in {BATCH}", BATCH))
    }
    print("| µs a sentence |", " | ".join(columns), "|\n|-|" + "-:|" * len(columns))
    for title in next(iter(columns.values())):
        print(f"| {title} |", " | ".join(f"{1e6 * c[title]:,.0f}" for c in columns.values()), "|")


if __name__ == "__main__":
    main()
