"""Which columns of a class list hold ids and names, going by their headings."""

import re
import unicodedata
from collections.abc import Sequence

# Each is matched with a heading's letters alone. Of several id columns, the earliest kind wins.
IDS = (
    r"(student|matric(ulation)?|registration|roll|candidate)(id|number|no|nr|num)(number)?"
    r"|sisuserid|idnumber|orgdefinedid|sid|matrikel(nummer|nr)|matrnr|matricula"
    r"|(numero|no|n)d?etudiant|学号|学籍番号|학번",
    r"ids?|studentids|identifier|identifiant",
    r"(user|net|login|sislogin|campus|university|u)id|username|login|user",
    r"e?mail(address)?",
    r"student|students",
)
FULL = r"(student|full|display)?names?|students?|nombre(completo)?|nome|naam|姓名|氏名|이름"
FIRST = r"(first|given|fore)names?|first|vorname|prenom|voornaam|nombre"
LAST = r"(last|family|sur)name|last|nachname|nom(defamille)?|achternaam|apellidos?"


def letters(heading: str) -> str:
    """`Student No.` is `studentno`, and `Prénom` is `prenom`."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", heading.casefold()))
    plain = re.sub(r"(?<=\w)\s*#", "no", plain)
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", plain))


def id_columns(header: Sequence[str]) -> list[int]:
    """The columns that could hold the ids, likeliest first."""
    found = [column for kind in IDS[:-1] for column in _matching(kind, header)]
    return found or _matching(IDS[-1], header)


def name_columns(header: Sequence[str], id_column: int) -> list[int]:
    """The column of full names, or those of first and last names."""
    full, first, last = (
        [column for column in _matching(kind, header) if column != id_column][:1]
        for kind in (FULL, FIRST, LAST)
    )
    if first and last:
        return first + last
    if full != first and (first or last) and full and letters(header[full[0]]) == "name":
        return first + full + last  # beside "Vorname" or "Surname", "Name" is the other half
    return full or first or last


def _matching(kind: str, header: Sequence[str]) -> list[int]:
    return [column for column, text in enumerate(header) if re.fullmatch(kind, letters(text))]
