"""Rasa's YAML training data: the intents, synonyms, lookups and regexes under `nlu`."""

import re
from collections.abc import Iterator
from functools import partial

from iternlu.core.data import Example, NamedList, Origin, Synonym
from iternlu.core.errors import DataError
from iternlu.formats.markup import parse_markup
from iternlu.formats.reading import DataFile, Fault, Reading
from iternlu.formats.yaml_tree import Node, parse_yaml

NAME = "Rasa YAML"

# An endpoints file also has an `nlu` key, with a url under it.
_NLU_KEY = re.compile(r"""(?im)^["']?nlu["']? *:(?!\s*url:)""")
_KINDS = ("intent", "synonym", "lookup", "regex")


def recognises(file: DataFile) -> bool:
    return bool(_NLU_KEY.search(file.text))


def read(file: DataFile, into: Reading) -> None:
    for document in parse_yaml(file):
        nlu = document.entries().get("nlu") if document.is_map else None
        if nlu and (nlu.is_map or nlu.text):
            raise Fault(nlu.origin, "nlu must be a list; begin each block with `- intent: NAME`")
        for block in nlu.children if nlu else ():
            with into.at(block.origin):
                _read_block(block, into)


def _read_block(block: Node, into: Reading) -> None:
    entries = block.entries() if block.is_map else {}
    kinds = [kind for kind in _KINDS if kind in entries]
    if len(kinds) != 1:
        raise DataError(f"a block needs exactly one of {', '.join(_KINDS)}; check its `- ` and key")
    kind = kinds[0]
    if not (name := (entries[kind].text or "").strip()):
        raise DataError(f"the {kind} has no name; write `{kind}: NAME`")
    if unknown := sorted(entries.keys() - {kind, "examples", "metadata"}):
        raise DataError(f"the key {unknown[0]!r} is unknown; a block has examples and metadata")
    items = list(_items(entries["examples"], into)) if "examples" in entries else []
    texts = tuple(text for _, text in items)
    if not items:
        into.warn(block.origin, f"{kind} {name!r} has no examples")
    elif kind == "synonym":
        into.synonyms.append(Synonym(name, texts, origin=block.origin))
    elif kind == "intent":
        for origin, marked in items:
            with into.at(origin):
                text, slots = parse_markup(marked, partial(into.warn, origin))
                into.examples.append(Example(text, name, slots, origin=origin))
    else:
        lists = into.lookups if kind == "lookup" else into.patterns
        lists.append(NamedList(name, texts, block.origin))


def _items(examples: Node, into: Reading) -> Iterator[tuple[Origin, str]]:
    if examples.is_map or (examples.style in ("", ">") and examples.text):
        raise Fault(examples.origin, "write `examples: |`, and under it a line `- text` for each")
    if examples.text is not None:
        yield from _lines(examples, into)
    for item in examples.children:
        with into.at(item.origin):
            entries = item.entries() if item.is_map else {"text": item}
            node = entries.get("text")
            if node is None or node.text is None:
                raise DataError("YAML reads this as a map or list; write `examples: |` or quote it")
            for key in sorted(entries.keys() - {"text", "metadata"}):
                into.warn(item.origin, f"the key {key!r} is ignored; mark slots as [text](label)")
            if node.is_cut:
                into.warn(
                    node.origin, f"YAML takes #, ! and & as syntax, leaving {node.text!r}; quote it"
                )
            yield node.origin, node.text.strip()


def _lines(block: Node, into: Reading) -> Iterator[tuple[Origin, str]]:
    file, first, _ = block.origin
    for offset, line in enumerate((block.text or "").split("\n"), 1):
        origin = Origin(file, (first or 0) + offset) if block.style == "|" else block.origin
        line = line.strip()
        if line.startswith("-"):
            yield origin, line[1:].strip()
        elif line and not line.startswith("#"):
            into.warn(origin, f"{line[:40]!r} is skipped, as Rasa skips it; begin it with `- `")
