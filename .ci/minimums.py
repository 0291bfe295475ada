"""Print each of the package's dependencies at the least version that pyproject.toml allows."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
for requirement in project["project"]["dependencies"]:
    assert ">=" in requirement, f"{requirement} has no minimum"
    print(requirement.replace(">=", "=="))
