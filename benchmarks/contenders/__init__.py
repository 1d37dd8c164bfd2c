"""The things compared. Each runs in a process of its own: see `worker.py`.

A contender's module has two parts:

- `train(data, folder, **options)` reads the run's data folder, and writes a model into `folder`.
  It returns a dict that may have a `note` for the reader, and has `skipped_seconds` if it left
  out part of its usual training.
- `Parser(folder)` has `parse(text)` and `parse_many(texts)`, which are timed on one thread, and
  `labels(answer)`, which gives an answer as the arguments of an `iternlu.Example`.

What only training needs is imported late, so that it costs no start-up time or memory.
"""
