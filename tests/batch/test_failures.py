"""A page that fails, in whatever way, is one record with an error, and the batch goes on."""

import os

import pytest

from deepfont import DataError, FontIdentifier
from deepfont.batch.inputs import list_tasks
from deepfont.batch.job import Job, result_only
from deepfont.batch.running import run_tasks
from deepfont.cores import KILLED


@pytest.fixture
def book(draw, tmp_path):
    pages = [draw(size=size) for size in (30, 31, 32)]
    pages[0].save(path := tmp_path / "book.tif", save_all=True, append_images=pages[1:])
    return path


@pytest.mark.parametrize(
    ("error", "message"),
    [(MemoryError(), "not enough memory"), (ValueError("no\nrows"), "(ValueError: no rows)")],
)
def test_an_unexpected_error_is_the_pages_error(identifier, book, monkeypatch, error, message):
    def identify(self, document, path, number, *others, **options):
        if number == 2:
            raise error
        return usual(self, document, path, number, *others, **options)

    usual = FontIdentifier._identify
    monkeypatch.setattr(FontIdentifier, "_identify", identify)
    first, second, third = identifier.identify_many([book])
    assert (bool(first.fonts), second.page, second.pages, bool(third.fonts)) == (True, 2, 3, True)
    assert message in second.error


def test_an_error_of_the_call_itself_is_raised(identifier, book):
    with pytest.raises(ValueError, match="top must be"):
        list(identifier.identify_many([book], top=0))
    with pytest.raises(DataError, match="a box is"):
        list(identifier.identify_many([book], box=(9, 9, 1, 1)))
    with pytest.raises(ZeroDivisionError):
        list(identifier.identify_many([book], on_page=lambda *_: 1 / 0))


def test_a_page_that_cannot_be_drawn_on_is_the_only_loss(identifier, book):
    def finish(task, result, pixels):
        if result.page == 2 and pixels is not None:
            raise MemoryError
        return bool(result.error)

    tasks = list_tasks([str(book)])
    assert list(run_tasks(Job(loaded=identifier), tasks, 1, finish)) == [False, True, False]


class Fatal:
    """Ends any worker that is given the task which holds it."""

    def __reduce__(self):
        return os._exit, (1,)


def test_a_file_that_kills_its_worker_is_the_only_loss(book):
    first, fatal, last = list_tasks([str(book), "fatal.png", "gone.png"])
    results = run_tasks(Job(), [first, fatal._replace(stamp=Fatal()), last], 2, result_only)
    assert [result.error for result in results] == [None, None, None, KILLED, "no such file"]
