"""Option types and helpers that several commands share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from deepfont.paper.synth.recipe import Step

Command = TypeVar("Command", bound=Callable[..., Any])

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
EXISTING = click.Path(exists=True, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
POSITIVE = click.IntRange(min=1)

model_option = click.option(
    "--model",
    type=FOLDER,
    metavar="DIR",
    help="Use a model that you trained, in place of the built-in one.",
)
catalog_option = click.option(
    "--catalog", type=FILE, help="Name only your own fonts, from `deepfont index`."
)
with_builtin_option = click.option(
    "--with-builtin", is_flag=True, help="With --catalog, name the built-in fonts too."
)
family_option = click.option(
    "--family",
    "families",
    multiple=True,
    metavar="NAME",
    help="Consider only this family. Repeatable.",
)
by_family_option = click.option(
    "--by-family", is_flag=True, help="Count any style of the right family as right."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def augment_option(default: str) -> Callable[[Command], Command]:
    """Return the option that chooses among the paper's augmentations."""
    return click.option(
        "--augment",
        default=[default],
        multiple=True,
        metavar="STEPS",
        callback=_steps,
        help=f"all, none, or some of {','.join(Step)} (or their numbers, 1 to 6).",
    )


def _steps(_context: click.Context, _option: click.Parameter, texts: list[str]) -> tuple[Step, ...]:
    meanings = {"all": list(Step), "none": []}
    for number, step in enumerate(Step, 1):
        meanings[step.value] = meanings[str(number)] = [step]
    words = ",".join(texts).lower().replace(",", " ").split()
    if unknown := [word for word in words if word not in meanings]:
        raise click.BadParameter(f"{unknown[0]!r} is not all, none or one of {', '.join(Step)}")
    return tuple(step for step in Step if any(step in meanings[word] for word in words))


@contextmanager
def extra(name: str) -> Iterator[None]:
    """Explain an import that fails because the optional packages called `name` are not there."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f"this needs {error.name}: in a clone of deepfont, run pip install '.[{name}]'"
        ) from error
