import gzip

import pytest

from gametree.files import decode, read_text

TEXT = "Zoë, 007 – “ok”\nsecond line\n"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "cp1252"],
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, end):
    (tmp_path / "a").write_bytes(TEXT.replace("\n", end).encode(encoding))
    assert read_text(tmp_path / "a") == TEXT


@pytest.mark.parametrize(
    "text",
    ["(Café (3 5) (2 9))", "Søren", "Zoé", "[[3,\xa05], [–2, 9]]", "[1]" + " " * 10**6 + "é\n"],
    ids=len,
)
def test_one_accent_in_windows_1252_is_read(text):
    assert decode(text.encode("cp1252"), "It") == text


@pytest.mark.parametrize(
    "text",
    [
        "",
        "BM1234,Zoë",
        "MZ",
        "OTTO\n  3",
        "1\x1a",
        "# coding: cp1252\né",
        "a+AGE-",
        "1\n" * 10**6 + "é",
    ],
    ids=len,
)
def test_valid_utf_8_is_never_taken_for_anything_else(text):
    assert decode(text.encode("utf-8"), "It") == text


@pytest.mark.parametrize(
    "data",
    [
        b"%PDF-1.4",
        b"\x89PNG\r\n\x1a\n",
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
        gzip.compress(b"[1]", mtime=0),
        b"PK\x03\x04word",
        b"{\\rtf1 [1]}",
        b"\xff\xfe1",
        b"\x81\x8d",
        b"\0\0\0\0",
    ],
)
def test_what_is_not_text_is_refused_by_name(tmp_path, data):
    (tmp_path / "notes").write_bytes(data)
    with pytest.raises(ValueError, match="notes is not plain text"):
        read_text(tmp_path / "notes")


def test_a_folder_and_a_file_past_the_limit_are_refused(tmp_path):
    (tmp_path / "a").write_bytes(b"12345")
    assert read_text(tmp_path / "a", limit=5) == "12345"
    with pytest.raises(ValueError, match="more than 4 bytes"):
        read_text(tmp_path / "a", limit=4)
    with pytest.raises(IsADirectoryError, match="folder"):
        read_text(tmp_path)
