from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest

from gametree.classroom.homework import uploads
from gametree.classroom.homework.uploads import read_uploads


def zipped(files, method=ZIP_DEFLATED):
    out = BytesIO()
    with ZipFile(out, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


FILES = {
    "b/answer": b"2",
    "a.json": b"1",
    "c.zip": zipped({"inner.json": b"3"}),
    ".DS_Store": b"x",
    "__MACOSX/._a.json": b"x",
    "b/.ipynb_checkpoints/old.ipynb": b"x",
}


def test_a_folder_and_its_zip_read_alike(tmp_path):
    for name, data in FILES.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(data)
    (tmp_path / "download").write_bytes(zipped(FILES))
    expected = [("a.json", b"1"), ("b/answer", b"2"), ("c.zip/inner.json", b"3")]
    for source in ("in", "download"):
        assert [(file.name, file.data) for file in read_uploads(tmp_path / source)] == expected
    assert [file.data for file in read_uploads(tmp_path / "in" / "a.json")] == [b"1"]


def test_names_in_a_zip_are_never_paths(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "all.zip").write_bytes(zipped({"../out.json": b"1"}))
    assert [file.data for file in read_uploads(tmp_path / "in" / "all.zip")] == [b"1"]
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "all.zip"]


def test_a_bad_file_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_FILE", 1000)
    files = {
        "big": b"0" * 1001,
        "bzip.zip": zipped({"a": b"1"}, ZIP_BZIP2),
        "cut.zip": zipped({"a": b"1"})[:30],
        "fine": b"1",
        "swells.zip": zipped({"a": b"0" * 600, "b": b"0" * 600}),
    }
    (tmp_path / "all.zip").write_bytes(zipped(files))
    errors = [file.error for file in read_uploads(tmp_path / "all.zip")]
    for error, word in zip(errors, ["limit", "unusual", "damaged", "", "limits"], strict=True):
        assert word in error and bool(word) == bool(error)


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "key.json").write_bytes(b"1")
    try:
        (tmp_path / "in" / "mine.json").symlink_to(tmp_path / "key.json")
    except OSError:
        pytest.skip("This account cannot make links.")
    [file] = read_uploads(tmp_path / "in")
    assert (file.data, "link" in file.error) == (b"", True)


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_TOTAL"])
def test_too_much_is_refused_before_any_of_it_is_read(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(uploads, limit, 2)
    (tmp_path / "all.zip").write_bytes(zipped(dict.fromkeys("abc", b"1")))
    with pytest.raises(ValueError, match="limits"):
        next(read_uploads(tmp_path / "all.zip"))


def test_a_missing_or_damaged_source(tmp_path):
    with pytest.raises(ValueError, match="There is no"):
        list(read_uploads(tmp_path / "all.zip"))
    (tmp_path / "all.zip").write_bytes(b"PK\x03\x04")
    with pytest.raises(ValueError, match="damaged zip"):
        list(read_uploads(tmp_path / "all.zip"))
