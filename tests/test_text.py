import io
import sys

import pytest

import gametree as gt
from gametree.text import echo, table


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Zoë", 3),
        ("Zoe\u0308", 3),
        ("学生", 4),
        ("김민준", 6),
        ("สมศักดิ์", 5),
        ("😀", 2),
        ("a\x1b", 5),
    ],
)
def test_columns_are_aligned_by_the_cells_that_a_terminal_fills(name, cells):
    first, _ = table([[name, "1"], ["x" * 8, "2"]])
    assert first.endswith(" " * (10 - cells) + "1") and first.count(" ") == 10 - cells


def test_a_report_and_a_command_spell_out_the_same_characters(monkeypatch):
    monkeypatch.setattr(sys, "stdout", console := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    report = gt.check_search(None)
    report.message = "α = −∞, β ≥ 3, Zoë, 学"
    assert not report
    echo(report.message)
    lines = console.buffer.getvalue().decode("cp1252").splitlines()
    assert lines == ["alpha = -inf, beta >= 3, Zoë, \\u5b66"] * 2
