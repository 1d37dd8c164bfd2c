"""How much faster a preset could be: Python's share of a parse, and the core's int8 limit."""

import math
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple
from unittest.mock import patch

# First, since it turns onnxruntime's usage reports off.
import iternlu.runtime  # isort: skip

import numpy as np
import onnx
import onnxruntime
from measuring import seconds
from onnxruntime.capi._pybind_state import InferenceSession as NativeSession
from tokenizers import Tokenizer

import iternlu

Feed = dict[str, np.ndarray]

ROUNDS = 5
SIDE = 1024  # Of the square matrices whose product shows the limit.


class Call(NamedTuple):
    seconds: float
    arguments: tuple[Any, ...]


@contextmanager
def timed(owner: type, method: str) -> Iterator[list[Call]]:
    """Every call of a native method. The timing's own cost counts as Python's."""
    native, calls = getattr(owner, method), []

    def wrapper(*arguments: Any, **options: Any) -> Any:
        started = time.perf_counter()
        result = native(*arguments, **options)
        calls.append(Call(time.perf_counter() - started, arguments))
        return result

    with patch.object(owner, method, wrapper):
        yield calls


class Parses(NamedTuple):
    whole: float  # Seconds, as are the next two.
    network: float
    tokenizer: float
    feeds: list[Feed]


def parses(folder: Path, texts: Sequence[str], in_bulk: bool = False) -> Parses:
    with timed(NativeSession, "run") as runs, timed(Tokenizer, "encode") as encodings:
        model = iternlu.load(folder, threads=1)
        model.parse(texts[-1])
        runs.clear()
        encodings.clear()
        parse = model.parse_many if in_bulk else lambda some: deque(map(model.parse, some), 0)
        whole = seconds(parse, texts)
    assert runs and encodings, "parsing no longer makes the native calls that are timed here"
    network, tokenizer = (sum(call.seconds for call in calls) for calls in (runs, encodings))
    return Parses(whole, network, tokenizer, [call.arguments[2] for call in runs])


def weights_used(folder: Path) -> dict[str, int]:
    """How many weights multiply each piece, and each word. Embeddings are only looked up."""
    graph = onnx.load(next(folder.glob("*.onnx"))).graph
    shapes = {tensor.name: tensor.dims for tensor in graph.initializer}
    by_word, counts = {"word_pieces"}, {"piece_ids": 0, "word_pieces": 0}
    for node in graph.node:
        if is_by_word := not by_word.isdisjoint(node.input):
            by_word.update(node.output)
        if any(kind in node.op_type for kind in ("MatMul", "LSTM", "Attention")):
            matrices = [shapes[name] for name in node.input[1:3] if len(shapes.get(name, ())) > 1]
            counts["word_pieces" if is_by_word else "piece_ids"] += sum(map(math.prod, matrices))
    return counts


def operations(folder: Path, feeds: list[Feed]) -> list[int]:
    """For each input, a multiplication and an addition for each weight that it meets."""
    weights = weights_used(folder)
    return [sum(2 * feed[name].size * weights[name] for name in weights) for feed in feeds]


def int8_limit() -> float:
    """Operations a second."""
    graph = onnx.parser.parse_model(f"""
        <ir_version: 9, opset_import: ["" : 20]>
        product (uint8[{SIDE}, {SIDE}] x) => (int32[{SIDE}, {SIDE}] y) {{ y = MatMulInteger(x, w) }}
    """)
    values = np.random.default_rng(0).integers(0, 64, (SIDE, SIDE))
    graph.graph.initializer.append(onnx.numpy_helper.from_array(values.astype(np.int8), "w"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph.SerializeToString(), options)
    feed = {"x": values.astype(np.uint8)}
    return 2 * SIDE**3 / min(seconds(lambda: session.run(None, feed)) for _ in range(30))


def headroom(folder: Path, texts: Sequence[str]) -> dict[str, float]:
    model, rounds = iternlu.load(folder, threads=1), []
    for _ in range(ROUNDS):
        whole, network, tokenizer, feeds = parses(folder, texts)
        work, limit = sum(operations(folder, feeds)), int8_limit()
        figures = {
            "python_percent": 100 * (1 - (network + tokenizer) / whole),
            "giga_operations": work / len(texts) / 1e9,
            "int8_limit": limit / 1e9,
            "int8_limit_percent": 100 * work / seconds(model.parse_many, texts) / limit,
        }
        rounds.append(figures)
    return {name: median(figures[name] for figures in rounds) for name in rounds[0]}
