"""One line in each Cyrillic, Greek and CJK family of a list of faces."""

from collections import defaultdict
from pathlib import Path
from random import Random

from deepfont.fonts.faces import FaceFile, Family
from deepfont.fonts.families import known_families
from deepfont.fonts.rendering.shaping import Typeface
from deepfont.training.face_lists import read_face_list
from scenes.markup import block, labelled, sheet
from scenes.materials import DOWNLOADS, SENTENCES, SUBSETS, colors


def script_scenes(face_list: Path) -> dict[str, list[tuple[str, str]]]:
    """Return each script's scenes: a line for each family that has it, in one of its faces."""
    rng, scenes = Random("scripts"), defaultdict(dict)
    files = [file for file in read_face_list(face_list) if not file.index]  # CSS has no index.
    for file in rng.sample(files, len(files)):
        family, typeface = file.face.family, Typeface.open(file, DOWNLOADS / "font-cache")
        own = known_families().get(family, Family()).language
        languages = {"cyrillic": ["ru"], "greek": ["el"], "cjk": [own] if own else list(SUBSETS)}
        for script, keys in languages.items():
            texts = [t for key in keys for t in SENTENCES[key] if typeface.drawable(t) == t]
            if texts and family not in scenes[script]:
                scenes[script][family] = _line(rng, file, rng.choice(texts))
    return {script: [("line", html) for html in lines.values()] for script, lines in scenes.items()}


def _line(rng: Random, file: FaceFile, text: str) -> str:
    ground, ink, _ = colors(rng)
    face = f"font-family:'{file.face.family}/file';font-weight:{file.face.weight};"
    face += "font-style:italic;" * bool(file.face.italic)
    rule = f'<style>@font-face{{{face}src:url("{file.path.resolve().as_uri()}")}}</style>'
    axes = ",".join(f"'{tag}' {value}" for tag, value in file.axes) or "normal"
    css = f"{face}font-size:{rng.randint(22, 64)}px;font-variation-settings:{axes}"
    return sheet(block(labelled(text, "line"), css, fit=True) + rule, ground, ink, 1000)
