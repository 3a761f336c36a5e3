import pytest

from gametree.files import read_text

TEXT = "Zoë, 007 – “ok”\nsecond line\n"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, end):
    (tmp_path / "a").write_bytes(TEXT.replace("\n", end).encode(encoding))
    assert read_text(tmp_path / "a") == TEXT


@pytest.mark.parametrize(
    "data", [b"PK\x03\x04word", b"{\\rtf1 [1]}", b"\xff\xfe1", b"\x81\x8d", b"\0\0\0\0"]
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
