"""A whole run: from the Latin encoder's weights to the second encoder."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from random import Random

import torch
from torch.nn import functional

from deepfont.engine.model.folder import SCRIPTS_FILE
from deepfont.errors import FontError
from deepfont.fonts.alphabets import LATIN, OTHER_ALPHABETS, class_numbers
from deepfont.fonts.faces import Family
from deepfont.fonts.families import known_families
from deepfont.report.progress import say
from deepfont.training import checkpoints
from deepfont.training.clock import train_until
from deepfont.training.encoder.batches import Batch, Plan, stack
from deepfont.training.encoder.export import export_encoder
from deepfont.training.encoder.lookalikes import OBSERVE_EVERY, Planner
from deepfont.training.encoder.losses import Objective
from deepfont.training.encoder.network import Network
from deepfont.training.encoder.trainer import stored_network
from deepfont.training.face_lists import read_face_list
from deepfont.training.learner import Learner
from deepfont.training.samples.media import CLEAN_MEDIA
from deepfont.training.scripts.batches import ScriptBatches, Writer, find_writers

SHARES = {"cyrillic": 30, "greek": 22, "cjk": 48}  # Each script's share of the groups.
GROUPS = 3
RATE = 0.5


def train_scripts(
    fonts: Path,
    references: Path | None,
    latin: Path,
    output: Path,
    minutes: float,
    start_from: Path | None = None,
) -> None:
    """Train for the time given, or for what is left of it, and write the encoder into `output`.

    `fonts` is a list of faces, and `latin` holds the Latin encoder's weights, whose layers that see
    strokes stay as they are. That makes training twice as fast. The other layers start as its
    too, or as an earlier run's in `start_from`.
    """
    writers = find_writers(read_face_list(fonts), references, output / "font-cache")
    if len(writers) < 2:
        raise FontError(f"{fonts}: training needs at least two faces in Cyrillic, Greek or CJK")
    say(", ".join(f"{n:,} {s}" for s, n in Counter(w.alphabet.script for w in writers).items()))
    faces, batches = [writer.face for writer in writers], ScriptBatches(writers)
    torch.manual_seed(0)
    network = from_latin(stored_network(latin))
    learner = Learner(network, Objective(faces, OTHER_ALPHABETS), torch.device("cpu"), RATE)
    checkpoint, digest = output / "scripts-checkpoint.safetensors", checkpoints.digest(faces)
    if checkpoint.exists():
        position = checkpoints.resume(checkpoint, learner, digest)
    else:
        position = checkpoints.Position(digest)
        if start_from:
            tensors = checkpoints.read_weights(start_from)[0]
            checkpoints.load_part(start_from, tensors, network, "network.")
        _start_styles(learner, writers, batches)
    plans = _plans(learner, writers, position.steps)
    train_until(minutes * 60, learner, map(batches.__getitem__, plans), position, checkpoint)
    checkpoints.save_training(output / "scripts.safetensors", learner, position, optimizers=False)
    strips = torch.cat([batches[next(plans)].strips for _ in range(4)])
    export_encoder(network, strips, output / SCRIPTS_FILE)


def from_latin(latin: Network) -> Network:
    """Copy an encoder for the other alphabets. A character that Latin has starts as it is there."""
    network = Network(latin.size, OTHER_ALPHABETS)
    network.trunk.load_state_dict(latin.trunk.state_dict())
    network.freeze_strokes()
    classes, sources = network.channels[0], dict[int, int]()
    for alphabet in OTHER_ALPHABETS:
        known = alphabet.from_latin(LATIN.characters)
        found = [known.find(character) for character in alphabet.characters] + [LATIN.blank]
        sources |= dict(zip(class_numbers(OTHER_ALPHABETS)[alphabet.script], found, strict=True))
    for new, old in zip(network.head.parameters(), latin.head.parameters(), strict=True):
        letter = old.data[: len(LATIN.letters)].mean(0)
        rows = [old.data[sources[n]] if sources[n] >= 0 else letter for n in range(classes)]
        new.data = torch.cat([torch.stack(rows), old.data[latin.channels[0] :]])
    return network


def _start_styles(learner: Learner, writers: list[Writer], batches: ScriptBatches) -> None:
    """Start each face's style vector at what the network sees, so that lookalikes meet at once."""
    rng, objective = Random(0), learner.objective
    samples = [batches.sample(w, w.alphabet.common, CLEAN_MEDIA, rng) for w in writers]
    everyone: Batch = stack(samples, list(range(len(writers))))
    with torch.no_grad():
        styles = torch.cat(
            [learner.network(s).style.mean(1) for s in torch.split(everyone.strips, 100)]
        )
        objective.vectors[objective.parts[:, 0]] = functional.normalize(styles)


def _plans(learner: Learner, writers: list[Writer], start: int) -> Iterator[Plan]:
    members: dict[str, list[int]] = {}
    for number, writer in enumerate(writers):
        members.setdefault(writer.alphabet.script, []).append(number)
    families = {w.face.family: known_families().get(w.face.family, Family()) for w in writers}
    planners = {
        script: Planner([writers[number].face for number in numbers], families)
        for script, numbers in members.items()
    }
    for done, step in enumerate(count(start)):
        if done % OBSERVE_EVERY == 0:
            styles = learner.objective.styles().detach()
            for script, numbers in members.items():
                planners[script].observe(styles[numbers])
        rng = Random(f"scripts {step}")
        scripts = rng.choices(list(members), [SHARES[script] for script in members], k=GROUPS)
        groups = [[members[script][n] for n in planners[script].group(rng)] for script in scripts]
        yield Plan(f"batch {step}", groups)
