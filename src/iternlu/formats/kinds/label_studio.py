"""Label Studio's JSON export: labels are slots, and choices are intents."""

from typing import Any

from iternlu.core.data import Example, Origin, Slot
from iternlu.core.errors import DataError
from iternlu.formats.chunks import from_utf16
from iternlu.formats.reading import Reading
from iternlu.formats.records import Listed, Name, Record, load_record
from iternlu.formats.sources import DataFile

NAME = "Label Studio"


class _Value(Record):
    start: int | None = None
    end: int | None = None
    text: Any = None
    labels: Listed[Name]
    choices: Listed[Name]


class _Result(Record):
    value: _Value | None = None
    to_name: str | None = None


class _Annotation(Record):
    result: Listed[_Result]
    was_cancelled: bool = False
    ground_truth: bool = False


class _Task(Record):
    data: dict[str, Any]
    annotations: Listed[_Annotation]
    completions: Listed[_Annotation]


def recognises(file: DataFile) -> bool:
    return "data" in file.item_keys and bool(file.item_keys & {"annotations", "completions"})


def read(file: DataFile, into: Reading) -> None:
    unlabelled = []
    for origin, item in file.items():
        with into.at(origin):
            task = load_record(_Task, item)
            done = [a for a in task.annotations + task.completions if not a.was_cancelled]
            found = [_example(task, a, origin) for a in [a for a in done if a.ground_truth] or done]
            into.examples += found[-1:]
            unlabelled += [origin] * (not found)
            if len(set(found)) > 1:
                into.warn(
                    origin, "its annotations differ, so the last is taken; star the right one"
                )
    if unlabelled:
        into.warn(
            unlabelled[0],
            f"this and all {len(unlabelled):,} tasks without annotations are left out",
        )


def _example(task: _Task, annotation: _Annotation, origin: Origin) -> Example:
    texts = {key: value for key, value in task.data.items() if isinstance(value, str)}
    names = [
        *(result.to_name for result in annotation.result),
        "text",
        *[*texts] * (len(texts) == 1),
    ]
    if (text := next((texts[name] for name in names if name in texts), None)) is None:
        raise DataError(f"cannot tell which of {list(task.data)} is the text; call it `text`")
    values = [result.value for result in annotation.result if result.value]
    slots = [Slot(*_span(text, value), label) for value in values for label in value.labels]
    intents = sorted({name for value in values if value.start is None for name in value.choices})
    return Example(text, slots=slots, intents=intents or None, origin=origin)


def _span(text: str, value: _Value) -> tuple[int, int]:
    """Releases differ in whether they count code points or UTF-16 units, and the text tells."""
    if value.start is None or value.end is None:
        raise DataError("a label has no start or end; label spans of text")
    for start, end in (
        (value.start, value.end),
        (from_utf16(text, value.start), from_utf16(text, value.end)),
    ):
        if not isinstance(value.text, str) or text[start:end].strip() == value.text.strip():
            return start, end
    raise DataError(
        f"{value.text!r} is not at {value.start}-{value.end} of the text; label it again"
    )
