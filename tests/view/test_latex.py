"""LaTeX, compiled by pdflatex and read back by pdftotext."""

import shutil
import string
import subprocess
import unicodedata

import pytest

import gametree as gt

AWKWARD = ["50%_&#", "a,b]=[", "\\x{", '~^<>|"', "$}--'`!`", "<body>", "#1 ##2", "a\n\nb"]
needs_tex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX and Poppler"
)


def pages(source):
    """Each page's text with no spaces. Anything that sticks out of its page is a failure."""
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", f"./{source.name}"]
    run = subprocess.run(command, cwd=source.parent, capture_output=True, check=False)
    log = run.stdout.decode("utf-8", "replace")
    assert run.returncode == 0, log[-1500:]
    assert "Overfull" not in log
    assert "Missing character" not in source.with_suffix(".log").read_text("utf-8", "replace")
    command = ["pdftotext", "-raw", "-enc", "UTF-8", str(source.with_suffix(".pdf")), "-"]
    text = subprocess.run(command, capture_output=True, check=True).stdout.decode("utf-8")
    return [unicodedata.normalize("NFC", "".join(page.split())) for page in text.split("\f")[:-1]]


def wrapper(folder, kind, body):
    source = folder / "main.tex"
    preamble = rf"\documentclass{{{kind}}}\usepackage{{forest}}"
    source.write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}", encoding="utf-8")
    return source


@needs_tex
def test_labels_come_out_intact(tmp_path):
    marks = [string.punctuation[i : i + 8] for i in range(0, 32, 8)]
    inner = [{"name": text, "move": text, "children": [i]} for i, text in enumerate(AWKWARD)]
    leaves = [{"name": name, "value": 9} for name in [*marks, "Zoë", "Straße", "β象"]]
    trace = gt.record(gt.alphabeta, gt.Tree({"name": "%", "children": inner + leaves}))
    trace.save(tmp_path / "a.tex", tex="document")
    assert (tmp_path / "a.tex").read_bytes().isascii()
    (page,) = pages(tmp_path / "a.tex")
    for text in AWKWARD:
        assert page.count("".join(text.split())) == 3  # the move, the name, and its leaf's name
    for text in [*marks, "Zoë", "Straße", "β[U+8C61]"]:
        assert text in page


@needs_tex
def test_pictures_fit_an_article(tmp_path):
    dice = {"player": "chance", "probabilities": [0.25, 0.75], "children": [4, 8]}
    traces = [
        gt.record(gt.alphabeta, gt.Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])),
        gt.record(gt.minimax, gt.Tree(list(range(40)))),
        gt.record(gt.minimax, gt.Tree("[" * 14 + "1" + "]" * 14)),
        gt.record(gt.expectiminimax, gt.Tree({"children": [dice, 1]})),
        gt.record(gt.alphabeta, gt.TicTacToe(), "XOX O.. XO."),
        gt.record(gt.alphabeta, gt.Mancala(pits=2, seeds=1), depth=1),
    ]
    for number, trace in enumerate(traces):
        trace.save(tmp_path / f"{number}.tex")
    traces[0].save(tmp_path / "6.tex", question=True)
    body = "".join(rf"\input{{./{number}}}\newpage" for number in range(7))
    solution, _, _, chance, board, _, question = pages(wrapper(tmp_path, "article", body))
    assert all(text in solution for text in ("≤2", "α3", "β+∞", "bestline", "cut"))
    assert "1/4" in chance
    assert board.count("X") > 15
    assert "Fillin" in question
    assert "≤" not in question


@pytest.mark.slow
@needs_tex
def test_beamer_has_a_frame_for_each_step_alone_or_in_a_talk(tmp_path):
    trace = gt.record(gt.alphabeta, gt.Tree([3, {"name": "50%_&#", "children": [2, 4]}]))
    trace.save(tmp_path / "a.tex", tex="beamer")
    frames = pages(tmp_path / "a.tex")
    for frame, step in zip(frames, trace.steps, strict=True):
        assert "".join(step.sentence.split())[:20] in frame
        assert "50%_&#" in frame
    assert sum("camefromA" in frame for frame in frames) == 1
    trace.save(tmp_path / "b.tex", tex="beamer", step=1)
    talk = wrapper(tmp_path, "beamer", r"\input{./b}\begin{frame}After\end{frame}")
    assert [page[:5] for page in pages(talk)] == ["Alpha", "Alpha", "After"]


def test_what_tex_cannot_hold_is_refused(tmp_path):
    trace = gt.record(gt.minimax, gt.Tree(list(range(600))))
    with pytest.raises(ValueError, match="larger than TeX can measure"):
        trace.save(tmp_path / "a.tex", depth=1)
    with pytest.raises(ValueError, match="frames, and the limit is 500"):
        trace.save(tmp_path / "a.tex", tex="beamer", depth=1)
    assert not list(tmp_path.iterdir())
