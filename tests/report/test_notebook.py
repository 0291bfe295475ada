"""Results in a notebook: their reprs, `deepfont.plot`, and the example."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import deepfont

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_a_result_has_a_short_repr_and_a_table(identifier, article):
    result = replace(identifier.identify(article[0]), path="<b>.png")
    assert repr(result).startswith("<Result of '<b>.png': 'Roboto Black', 'Caladea Regular'")
    assert max(len(repr(part)) for part in (result, *result.fonts, *result.fonts[0].lines)) < 120
    html = result._repr_html_()
    assert (html.count("<tr>"), "&lt;b&gt;.png" in html) == (len(result.fonts) + 1, True)
    assert ">Roboto</td>" in result.fonts[0]._repr_html_()
    failed = deepfont.Result("a.png", error="no such file")
    assert all("no such file" in text for text in (repr(failed), failed._repr_html_()))


def test_a_plot_is_of_the_results_own_page(identifier, draw, tmp_path):
    first, second = draw(), draw("Roboto-Black", size=90)
    first.save(path := tmp_path / "two.tif", save_all=True, append_images=[second])
    result = identifier.identify(path, page=2)
    plot = deepfont.plot(path, result)
    assert (plot.width, plot.height > second.height) == (second.width, True)
    assert plot == deepfont.plot(second, result)
    with pytest.raises(deepfont.DataError, match="the result is of one that is"):
        deepfont.plot(first, result)


def test_the_example_notebook_runs(monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    notebook = nbformat.read(EXAMPLES / "tour.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": EXAMPLES}}).execute()
    shown = [o.data for cell in notebook.cells for o in cell.get("outputs", ()) if "data" in o]
    tables = "".join(data.get("text/html", "") for data in shown)
    assert all(text in tables for text in ("Lora Italic", "All documents", "did not pass"))
    assert any("image/png" in data for data in shown)
