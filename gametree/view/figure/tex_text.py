"""Any text as ASCII that pdflatex prints as it stands, with no package and in any font encoding."""

import unicodedata

GREEK = """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho
varsigma sigma tau upsilon varphi chi psi omega"""
CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
MATHS = {chr(code): name for code, name in enumerate(GREEK.split(), ord("α")) if name != "-"}
MATHS |= dict(zip("ΓΔΘΛΞΠΣ\u03a5ΦΨΩ", CAPITALS.split(), strict=True))
MATHS |= {
    "≤": "leq", "≥": "geq", "≠": "neq", "≈": "approx", "∞": "infty", "±": "pm", "×": "times",
    "·": "cdot", "•": "bullet", "→": "rightarrow", "←": "leftarrow",
    "↑": "uparrow", "↓": "downarrow", "♠": "spadesuit", "♣": "clubsuit",
}  # fmt: skip
COMMANDS = {
    "%": r"\%", "&": r"\&", "#": r"\#", "-": "-{}", "−": "$-$", "…": r"\ldots{}", "–": "--{}",
    "—": "---{}", "’": "'{}", "\u2018": "{}`{}", "“": "{}``{}", "”": "''{}", "ß": r"\ss{}",
    "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ø": r"\o{}",
    "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "\u0131": r"\i{}", "¡": "!`{}", "¿": "?`{}",
}  # fmt: skip
COMMANDS |= {char: f"$\\{name}$" for char, name in MATHS.items()}
# TeX's default text fonts lack these or curl them, but its typewriter font has them all.
COMMANDS |= {char: rf"\gtchar{{{ord(char)}}}" for char in '\\{}$_^~<>|"'}
COMMANDS |= {"●": r"\gtdisc\bullet{}", "○": r"\gtdisc\circ{}"}
COMMANDS |= {"'": r"\gtchar{13}", "`": r"\gtchar{18}"}
ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u",
    "\u0307": ".", "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0323": "d",
    "\u0327": "c",
}  # fmt: skip


def escape(text: str) -> str:
    """A character that pdflatex has no glyph for prints as its code point: `[U+8C61]`."""
    text = unicodedata.normalize("NFC", text)
    escaped = "".join(_command(char) or rf"\gtunicode{{{ord(char):04X}}}" for char in text)
    return escaped.replace(r"\gtchar{13}s ", "'s ")  # as in "MAX's best move"


def spell(text: str) -> str:
    """What the escaped text will look like, so that it can be measured."""
    text = unicodedata.normalize("NFC", text)
    return "".join(char if _command(char) else f"[U+{ord(char):04X}]" for char in text)


def _command(char: str) -> str | None:
    if char in COMMANDS:
        return COMMANDS[char]
    if char.isspace():
        return " "
    if char.isascii():
        return char if char.isprintable() else None
    letter, *marks = list(unicodedata.normalize("NFD", char))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in ACCENTS:
        dotless = letter == "i" and ACCENTS[marks[0]] not in "cd"
        return "\\" + ACCENTS[marks[0]] + (r"{\i}" if dotless else f"{{{letter}}}")
    return None
