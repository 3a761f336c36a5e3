"""The colours and the sizes of text in a figure. No meaning depends on a colour alone."""

INK, GREY, FAINT, WHITE = "#1f2933", "#59636f", "#a3acb7", "#ffffff"
BLUE, ORANGE, RED = "#1552b8", "#c2610c", "#b42318"
STYLES = {  # for each status, the colours of a node's outline, fill and text
    "plain": (INK, WHITE, INK),
    "unseen": (FAINT, WHITE, GREY),
    "open": (BLUE, "#dbe9fe", INK),
    "done": (INK, "#eef1f4", INK),
    "pruned": (RED, WHITE, GREY),
}
LARGE, MEDIUM = 15, 12.5  # font sizes
