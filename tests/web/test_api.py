import io
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from fontTools.ttLib import TTFont
from PIL import Image

from deepfont.web import guard


@pytest.fixture(scope="module")
def png(article):
    article[0].save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_identify_gives_the_command_lines_record(client, run, png, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "<b>Zoë.png").write_bytes(png)
    answer = client.post("/v1/identify?top=2", files={"image": ("<b>Zoë.png", png)})
    assert answer.json() == json.loads(run("identify", "--jsonl", "--top", 2, "<b>Zoë.png").stdout)
    part = client.post("/v1/identify?box=0,25,900,92", files={"image": png}).json()
    assert [font["matches"][0]["family"] for font in part["fonts"]] == ["Roboto"]


@pytest.mark.parametrize(
    ("query", "field", "cut", "cause"),
    [
        ("", "image", 0, "empty"),
        ("", "image", 500, "cut short"),
        ("", "picture", None, "image: Field required"),
        ("top=0", "image", None, "top"),
        ("page=2", "image", None, "no page 2"),
        ("box=1,2,nan,4", "image", None, "a box is"),
        ("box=5000,0,6000,9", "image", None, "holds none"),
    ],
)
def test_a_bad_request_gets_its_cause(client, png, query, field, cut, cause):
    answer = client.post(f"/v1/identify?{query}", files={field: png[:cut]})
    assert answer.status_code == 422
    assert cause in answer.json()["error"]


def test_a_client_cannot_name_a_path(client, fonts):
    assert client.post("/v1/identify", data={"image": "examples/email.png"}).status_code == 422
    answer = client.get("/v1/similar", params={"font": str(fonts["cmtt10"])})
    assert "has no font" in answer.json()["error"]
    assert client.get("/static/%2e%2e/app.py").status_code == 404
    assert client.post("/v1/downloads", json={"family": "../x"}).status_code == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.test"},
        {"origin": "http://other.test"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_other_sites_are_refused(client, headers):
    assert client.get("/v1/health", headers=headers).status_code == 403


def test_an_upload_is_limited_with_or_without_a_stated_length(client, monkeypatch):
    monkeypatch.setattr(guard, "LARGEST_UPLOAD", 10_000)
    assert client.post("/v1/identify", files={"image": bytes(20_000)}).status_code == 413
    head = b'--x\r\nContent-Disposition: form-data; name="image"; filename="a"\r\n\r\n'
    kind = {"content-type": "multipart/form-data; boundary=x"}
    answer = client.post("/v1/identify", content=iter([head, *[bytes(4000)] * 5]), headers=kind)
    assert answer.status_code == 413


def test_a_full_queue_answers_503_while_health_still_answers(client, library, png, monkeypatch):
    working, finish, identify = threading.Event(), threading.Event(), library.identifier.identify

    def slow(*arguments, **options):
        working.set()
        finish.wait(20)
        return identify(*arguments, **options)

    monkeypatch.setattr(guard, "LONGEST_QUEUE", 1)
    monkeypatch.setattr(library.identifier, "identify", slow)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(client.post, "/v1/identify", files={"image": png})
        working.wait(20)
        second, health = (
            client.post("/v1/identify", files={"image": b"x"}),
            client.get("/v1/health"),
        )
        finish.set()
    assert (second.status_code, second.headers["retry-after"]) == (503, "1")
    assert (health.json()["status"], first.result().status_code) == ("ok", 200)


def test_a_small_picture_is_answered_while_large_ones_take_all_their_threads(
    client, library, png, monkeypatch
):
    Image.new("1", (2000, 1000), 1).save(large := io.BytesIO(), "PNG")
    working, finish = threading.Semaphore(0), threading.Event()
    identify = library.identifier.identify

    def slow(data, **options):
        if data != png:
            working.release()
            finish.wait(20)
        return identify(png, box=(0, 25, 900, 92))

    monkeypatch.setattr(library.identifier, "identify", slow)
    with ThreadPoolExecutor(6) as pool:
        files = {"image": large.getvalue()}
        dense = [pool.submit(client.post, "/v1/identify", files=files) for _ in range(6)]
        assert all(working.acquire(timeout=20) for _ in range(4))
        assert client.post("/v1/identify", files={"image": png}).json()["fonts"]
        assert not any(upload.done() for upload in dense)
        assert not working.acquire(blocking=False)  # The last two wait, which bounds the memory.
        finish.set()
    assert [upload.result().status_code for upload in dense] == [200] * 6


def test_an_upload_that_stalls_gives_up_its_place(url, monkeypatch):
    monkeypatch.setattr(guard, "LONGEST_SILENCE", 0.05)
    with socket.create_connection(("127.0.0.1", httpx.URL(url).port), timeout=10) as connection:
        connection.sendall(
            b"POST /v1/identify HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n"
            b"Content-Type: multipart/form-data; boundary=x\r\n\r\n"
        )
        assert b" 408 " in connection.recv(99)


def test_the_catalog_similar_fonts_and_the_schema(client):
    (family,) = client.get("/v1/catalog?search=CALADEA").json()
    assert (family["family"], len(family["styles"]), family["own"]) == ("Caladea", 4, False)
    assert client.get("/v1/similar?font=arial&top=1").json()[0]["family"] == "Liberation Sans"
    schema = client.get("/openapi.json").json()
    assert "/v1/identify" in schema["paths"]
    assert "probability" in schema["components"]["schemas"]["Match"]["properties"]


def test_commercial_fonts_can_be_left_out(client, draw):
    draw("Roboto-Regular").save(file := io.BytesIO(), "PNG")

    def licenses(query):
        answer = client.post(f"/v1/identify?top=50&{query}", files={"image": file.getvalue()})
        similar = client.get(f"/v1/similar?font=Roboto&top=50&{query}").json()
        return [
            {m["license"] for m in ms} for ms in (answer.json()["fonts"][0]["matches"], similar)
        ]

    assert "proprietary" in licenses("")[0]
    assert "proprietary" not in set.union(*licenses("open_only=true"))


def test_explain_says_which_letters_agree(client, article, png):
    box = ",".join(str(edge + 4 * (1 if n > 1 else -1)) for n, edge in enumerate(article[1][0]))
    faces = {"face": ["Roboto Black", "Caladea Italic"]}
    letters = client.post(f"/v1/explain?box={box}", files={"image": png}, data=faces).json()[
        "letters"
    ]
    assert "".join(letter["text"] for letter in letters) == "Harborlightsreturn"
    own, other = map(sum, zip(*(letter["agrees"] for letter in letters), strict=True))
    assert (own >= 16, other) == (True, 0)


def test_explain_leaves_out_the_neighbors_of_a_tilted_line(client, article):
    article[0].rotate(8, Image.Resampling.BICUBIC, True, fillcolor="white").save(
        file := io.BytesIO(), "PNG"
    )
    image = {"image": file.getvalue()}
    fonts = client.post("/v1/identify", files=image).json()["fonts"]
    (line,) = next(font for font in fonts if font["matches"][0]["weight"] == 900)["lines"]
    query = {"box": "0,0,900,400", "polygon": ",".join(str(n) for p in line["polygon"] for n in p)}
    answer = client.post("/v1/explain", params=query, files=image, data={"face": "Roboto Black"})
    assert "".join(letter["text"] for letter in answer.json()["letters"]) == "Harborlightsreturn"
    query["polygon"] = "1,2,3"
    answer = client.post("/v1/explain", params=query, files=image, data={"face": "Roboto Black"})
    assert "a polygon is" in answer.json()["error"]


@pytest.mark.parametrize(("tag", "kept"), [("hmtx", 0), ("name", 0), ("head", 0), ("glyf", 0.7)])
def test_a_font_with_zeros_for_a_table_is_refused(client, fonts, tag, kept):
    data = bytearray(fonts["Caladea-Regular"].read_bytes())
    table = TTFont(io.BytesIO(data)).reader.tables[tag]
    start, end = table.offset + round(kept * table.length), table.offset + table.length
    data[start:end] = bytes(end - start)
    answer = client.post("/v1/fonts", files={"font": ("a.ttf", bytes(data))})
    assert answer.json()["error"] == f"a.ttf: the file is damaged: zeros replace its '{tag}' table"
