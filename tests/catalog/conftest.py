import pytest

from deepfont.catalog.describing import build_catalog
from deepfont.catalog.store import Catalog
from deepfont.files import DATA
from deepfont.fonts.folders import scan_fonts
from deepfont.model.folder import CATALOG_FILE, Model


@pytest.fixture(scope="session")
def builtin():
    return Catalog.load(DATA / CATALOG_FILE)


@pytest.fixture(scope="session")
def catalog_of():
    """Describe the face in one font file."""
    model = Model.open()
    return lambda path: build_catalog(scan_fonts([path]), model)
