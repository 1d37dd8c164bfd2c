"""The two things measured: an iternlu model, and Joint BERT on BERT-base in PyTorch.

Run as `python contenders.py NAME MODEL TEXT`, it answers once and prints its peak memory in MB.
"""

import resource
import sys
import time

BERT = "google-bert/bert-base-uncased"
BATCH = 32


class IterNLU:
    def __init__(self, folder, threads):
        import iternlu

        model = iternlu.load(folder, threads=threads)
        self.parse, self.parse_many = model.parse, model.parse_many


class JointBert:
    """Its two linear heads are untrained, which makes no difference to the time."""

    def __init__(self, folder, threads):
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.set_num_threads(threads)
        self.torch = torch
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(BERT)
        self.bert = transformers.AutoModel.from_pretrained(BERT)
        self.heads = torch.nn.ModuleList([torch.nn.Linear(768, 20), torch.nn.Linear(768, 100)])
        self.parameters = [*self.bert.parameters(), *self.heads.parameters()]

    def logits(self, texts):
        output = self.bert(**self.tokenizer(texts, padding=True, return_tensors="pt"))
        return self.heads[0](output.pooler_output), self.heads[1](output.last_hidden_state)

    def parse(self, text):
        return self.parse_many([text])

    def parse_many(self, texts):
        texts = sorted(texts, key=len)
        with self.torch.inference_mode():
            return [
                [scores.argmax(-1).tolist() for scores in self.logits(texts[at : at + BATCH])]
                for at in range(0, len(texts), BATCH)
            ]

    def seconds_a_training_step(self, texts, steps=6):
        optimiser = self.torch.optim.AdamW(self.parameters, 5e-5, fused=True)
        self.bert.train()
        times = []
        for step in range(steps + 1):
            started = time.perf_counter()
            batch = [texts[(step * BATCH + row) % len(texts)] for row in range(BATCH)]
            optimiser.zero_grad()
            sum(scores.logsumexp(-1).mean() for scores in self.logits(batch)).backward()
            optimiser.step()
            times.append(time.perf_counter() - started)
        self.bert.eval()
        return sum(times[1:]) / steps


CONTENDERS = {"iternlu": IterNLU, "bert": JointBert}

if __name__ == "__main__":
    name, folder, text = sys.argv[1:]
    CONTENDERS[name](folder, 1).parse(text)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(peak / 1e6 * (1 if sys.platform == "darwin" else 1024), flush=True)
