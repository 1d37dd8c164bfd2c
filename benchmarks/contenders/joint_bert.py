"""Joint BERT on BERT-base, in PyTorch and float32. It trains only long enough to time a step."""

import json
import math
import time
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import BertModel

from contenders import bert_text
from contenders.bert_text import BATCH, LABELS_FILE, TOKENIZER_FILE, BertParser
from contenders.tagging import read_tagged, word_spans

BERT = "google-bert/bert-base-uncased"
USUAL_EPOCHS = 10
STEPS = 6
HEADS_FILE = "heads.pt"
_IGNORED = -100


class JointBert(nn.Module):
    def __init__(self, bert: BertModel, intents: int, tags: int) -> None:
        super().__init__()
        self.bert = bert
        self.heads = nn.ModuleList(nn.Linear(bert.config.hidden_size, n) for n in (intents, tags))

    def logits(self, **inputs: Tensor) -> tuple[Tensor, Tensor]:
        output = self.bert(**inputs)
        return self.heads[0](output.pooler_output), self.heads[1](output.last_hidden_state)

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Any:
        found = self.logits(
            input_ids=input_ids, attention_mask=attention_mask, token_type_ids=token_type_ids
        )
        return [logits.softmax(-1) for logits in found]


def tensors(arrays: dict[str, np.ndarray]) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def train(data: str, folder: Path) -> dict[str, Any]:
    examples, random = read_tagged(data), Random(0)
    intents = sorted({example.intent for example in examples})
    tags = sorted({tag for example in examples for tag in example.tags})
    (folder / LABELS_FILE).write_text(json.dumps([intents, tags]))
    Tokenizer.from_pretrained(BERT).save(str(folder / TOKENIZER_FILE), pretty=False)
    tokenizer = bert_text.load_tokenizer(folder)

    torch.manual_seed(0)
    model = JointBert(BertModel.from_pretrained(BERT), len(intents), len(tags)).train()
    optimiser = torch.optim.AdamW(model.parameters(), 5e-5, fused=True)
    times = []
    for _ in range(STEPS):
        started = time.perf_counter()
        batch = random.choices(examples, k=BATCH)
        encodings = tokenizer.encode_batch([example.text for example in batch])
        wanted_intents = torch.tensor([intents.index(example.intent) for example in batch])
        wanted_tags = torch.full((BATCH, len(encodings[0])), _IGNORED)
        for row, example, encoding in zip(wanted_tags, batch, encodings, strict=True):
            places = bert_text.first_pieces(encoding, word_spans(example.text))
            row[places] = torch.tensor([tags.index(tag) for tag in example.tags])
        intent_logits, tag_logits = model.logits(**tensors(bert_text.inputs(encodings)))
        loss = nn.functional.cross_entropy(intent_logits, wanted_intents)
        loss += nn.functional.cross_entropy(tag_logits.mT, wanted_tags, ignore_index=_IGNORED)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        times.append(time.perf_counter() - started)
    model.bert.save_pretrained(folder)
    torch.save(model.heads.state_dict(), folder / HEADS_FILE)

    steps = USUAL_EPOCHS * math.ceil(len(examples) / BATCH)
    return {
        "skipped_seconds": (steps - STEPS) * mean(times[1:]),  # The first step allocates memory.
        "note": f"trained for {STEPS} of the {steps:,} steps of its usual {USUAL_EPOCHS} epochs",
    }


class Parser(BertParser):
    def __init__(self, folder: Path, **bert_options: Any) -> None:
        super().__init__(folder)
        bert = BertModel.from_pretrained(folder, **bert_options)
        self.model = JointBert(bert, len(self.intents), len(self.tags)).eval()
        self.model.heads.load_state_dict(torch.load(folder / HEADS_FILE))

    @torch.inference_mode()
    def network(self, inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
        return [output.numpy() for output in self.model(**tensors(inputs))]
