import io
import os

import pytest

from confidence.support.encoding import decode, lines

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "text",
    [
        "User: plain words\n",
        "User: it’s the café – again\n",
        "BMW dealer: the coupé stalls\n",  # starts as a bitmap does
        "User: nothing unusual yet\n" * 20_000 + "User: £5 at the café\n",
        "a" * 65_535 + "é, astride two blocks\n",
    ],
    ids=["ascii", "accents", "magic", "late", "astride"],
)
def test_text_comes_back_however_it_was_saved(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_large_file_is_not_held_whole():
    stream = io.BytesIO("User: café\n".encode("cp1252") * 100_000)
    text = lines(stream)
    assert next(text) == "User: café\n"
    assert stream.tell() < 100_000


def test_a_pipe_is_utf8_and_gives_a_line_before_it_closes():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as source, os.fdopen(writing, "wb", buffering=0) as sink:
        sink.write("\ufeffcafé\r\n".encode())
        assert next(lines(source)) == "café\n"
