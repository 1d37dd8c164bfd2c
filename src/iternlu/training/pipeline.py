"""Training from end to end: settings, the loop, the export and the model folder."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from iternlu.core.data import Dataset, Example
from iternlu.core.presets import find_preset
from iternlu.core.progress import ProgressListener
from iternlu.core.settings import Settings
from iternlu.nn.systems import find_system
from iternlu.runtime.folder import write_folder
from iternlu.runtime.onnx_backend import NETWORK_FILE, TOKENIZER_FILE
from iternlu.text.words import split_words
from iternlu.training.checkpoint import Checkpoint
from iternlu.training.export import Export, export
from iternlu.training.hardware import Hardware
from iternlu.training.job import Job
from iternlu.training.loop import Loop, Standing
from iternlu.training.torch_network import TorchNetwork
from iternlu.training.workspace import workspace_for

log = logging.getLogger(__name__)

_COMPARED_SENTENCES = 100


def resolve_settings(system_name: str, preset: str | None, choices: Mapping[str, Any]) -> Settings:
    system = find_system(system_name)
    return system.settings_type.merge(find_preset(preset or system.preset), choices)


def train_model(
    system_name: str,
    settings: Settings,
    data: Dataset,
    dev: Sequence[Example],
    output: Path,
    listener: ProgressListener | None,
) -> None:
    hardware = Hardware.choose(settings)
    with workspace_for(output) as workspace:
        job = Job(system_name, settings, data, dev)
        standing = fit(job, hardware, workspace, listener)
        log.info("Exporting to ONNX, and checking the export")
        exported = _export(job)
        record = {
            "examples": len(job.examples),
            "epochs": standing.step // job.batches.per_epoch,
            "dev_examples": len(dev),
            "selected_epoch": standing.kept_epoch or None,
            "dev_sentence_accuracy": standing.kept_accuracy,
            "hardware": str(hardware),
            **exported.record,
        }
        files = {
            NETWORK_FILE: exported.graph,
            TOKENIZER_FILE: job.windower.tokenizer.to_str().encode(),
        }
        manifest = job.manifest.model_copy(update={"training": record})
        write_folder(output, manifest, files, staging=workspace / "model")


def fit(
    job: Job, hardware: Hardware, workspace: Path, listener: ProgressListener | None
) -> Standing:
    """Train the job's system in place."""
    labels = job.manifest.labels
    log.info(
        f"Training {job.manifest.system} on {len(job.examples):,} examples "
        f"({len(labels.intents)} intents, {len(labels.slots)} slot types) on {hardware}"
    )
    checkpoint = Checkpoint(workspace / "checkpoint.pt", job.fingerprint())
    network = TorchNetwork(job.system, hardware)
    loop = Loop(job.system, job.batches, hardware, lambda: job.score(network, job.dev))
    return loop.run(checkpoint, listener)


def _export(job: Job) -> Export:
    examples = job.check_examples()
    sentences = [split_words(e.text, job.settings.words) for e in examples[:_COMPARED_SENTENCES]]
    windows = [window for words in sentences for window in job.windower.windows(words)]
    return export(
        job.system, windows, lambda network: job.score(network, examples).sentence_accuracy or 0
    )
