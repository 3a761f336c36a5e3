"""A search as LaTeX: a picture to `\\input`, a document, or Beamer frames."""

from __future__ import annotations

from importlib.resources import files
from typing import TYPE_CHECKING, Any

from gametree.text import clip
from gametree.view.figure.build import heading, steps_on, trace_spec
from gametree.view.figure.forest import Forest
from gametree.view.figure.layout import BLUE, FAINT, GREY, INK, ORANGE, RED, STYLES
from gametree.view.figure.spec import FigureSpec
from gametree.view.figure.tex_text import escape

if TYPE_CHECKING:
    from gametree.trace.trace import Trace

KINDS = ("picture", "document", "beamer")
MOST_FRAMES = 500
NARROWEST, WIDEST = 400, 4320  # points, for a document's page; the widest is 60 inches
COLOURS = {"ink": INK, "grey": GREY, "faint": FAINT, "blue": BLUE, "orange": ORANGE, "red": RED}
COLOURS |= {"open": STYLES["open"][1], "done": STYLES["done"][1]}

PICTURE = r"""% Put \usepackage{forest} in the preamble, and \input this file.
\begingroup
<styles>
\par\medskip\noindent\begin{minipage}{\linewidth}
<body>
\end{minipage}\par\medskip
\endgroup
"""

DOCUMENT = r"""\documentclass[border=10pt]{standalone}
\usepackage{forest}
<styles>
\begin{document}
\begin{minipage}{<width>pt}
<body>
\end{minipage}
\end{document}
"""

BEAMER = r"""% Compile this file, or \input it between the frames of a talk that loads forest.
\csname @\ifdefined\usetheme gobble\else firstofone\fi\endcsname{
  \documentclass[aspectratio=169]{beamer}
  \usepackage{forest}
  \setbeamertemplate{navigation symbols}{}
  \def\gtend{\end{document}}
  \begin{document}
}
\begingroup
<styles>
<body>
\endgroup
\ifdefined\gtend\expandafter\gtend\fi
"""

FRAME = r"""\begin{frame}[t]{<title>}
<tree>
\par\vspace{3pt}\parbox[t][.17\textheight][t]{\linewidth}{\scriptsize\raggedright\strut
<words>}
\end{frame}
"""


def trace_tex(trace: Trace, kind: str, step: int | None = None, **options: Any) -> str:
    """`options` are those of `trace_spec`. Frames run from the first step to `step`."""
    if kind not in KINDS:
        raise ValueError(f"tex={kind!r} must be 'picture', 'document' or 'beamer'.")
    sheet = trace_spec(trace, step, **options)
    if kind == "beamer":
        steps = [step] if options.get("question") else steps_on(sheet, trace, step)
        if len(steps) > MOST_FRAMES:
            raise ValueError(
                f"That would be {len(steps):,} frames, and the limit is {MOST_FRAMES}. "
                "Pass depth= to leave out the deeper steps, or step= to stop early."
            )
        frames = (_frame(trace, trace_spec(trace, number, **options)) for number in steps)
        return _fill(BEAMER, styles=_styles(), body="\n".join(frames))

    forest = Forest(sheet)
    height = r".8\textheight" if kind == "picture" else f"{WIDEST}pt"
    body = f"{forest.draw(height)}\n\\par\\medskip\\small\\raggedright\n{_words(sheet)}"
    width = min(max(forest.width, NARROWEST), WIDEST)
    template = PICTURE if kind == "picture" else DOCUMENT
    return _fill(template, styles=_styles(), width=f"{width:.0f}", body=body)


def _frame(trace: Trace, sheet: FigureSpec) -> str:
    tree = Forest(sheet).draw(r".66\textheight")
    return _fill(FRAME, title=escape(heading(trace)), tree=tree, words=_words(sheet, 360))


def _words(sheet: FigureSpec, length: int = 600) -> str:
    """The key and the caption. They are set outside the picture, so they never shrink with it."""
    items = sheet.items
    key = [r"\gtkey{best}{best line}"] * any(item.best for item in items)
    key += [r"\gtkey{cut}{cut}"] * any(item.cut for item in items)
    if sheet.arrow:
        key.append(rf"\gtkey{{arrow}}{{{escape(clip(sheet.arrow_text, 60))}}}")
    caption = [escape(clip(text, length)) for text in sheet.caption]
    return "\\par\n".join(["".join(key), *caption]) + r"\par"


def _styles() -> str:
    colours = (
        rf"\definecolor{{gt{name}}}{{HTML}}{{{rgb[1:].upper()}}}" for name, rgb in COLOURS.items()
    )
    styles = (files("gametree.view") / "static" / "forest.tex").read_text(encoding="utf-8")
    return "%\n".join([*colours, styles.rstrip()])


def _fill(template: str, **parts: str) -> str:
    """`str.format` would need every brace doubled. An escaped label has no `<` to be mistaken."""
    for name, part in parts.items():
        template = template.replace(f"<{name}>", part)
    return template
