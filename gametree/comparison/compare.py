"""`gt.compare` and `gt.side_by_side`: several searches of one position."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from inspect import signature
from itertools import count, islice
from time import perf_counter
from typing import TYPE_CHECKING, Any

from gametree.comparison.comparison import Comparison, Row
from gametree.comparison.difference import Difference
from gametree.comparison.growth import growth
from gametree.games.game import AnyGame
from gametree.search.base import plies, root_state
from gametree.search.deepening import iterative_deepening
from gametree.search.table import Entry, Table
from gametree.trace.record import MAX_VISITS, record
from gametree.trace.trace import Trace

if TYPE_CHECKING:
    from gametree.comparison.side_by_side import Versus

Search = Callable[..., Any]
Options = dict[str, Any]

MOST_DEPTHS = 100
QUESTION = ("depth", "evaluate")  # a search that ran without these would answer another question


def compare(
    searches: Iterable[Search] | Mapping[str, Search],
    game: AnyGame,
    state: Any = None,
    *,
    max_visits: int = MAX_VISITS,
    **options: Any,
) -> Comparison:
    """Each search's value, move and work on one position. It displays as a table and a plot.

    `searches` is a list, or a dict from labels to searches. `options` go to each search that takes
    them, and the table names any that does not. With several depths, such as `depth=range(1, 7)`,
    it shows how the work grows.

    >>> from gametree import Tree, alphabeta, minimax
    >>> rows = compare([minimax, alphabeta], Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    >>> [(row.search, row.value, row.leaves) for row in rows]
    [('minimax', 3, 9), ('alphabeta', 3, 7)]
    >>> rows["alphabeta"].cutoffs
    1
    """
    named, state = _labelled(searches), root_state(game, state)
    depths = _depths(options.get("depth"))
    ready, notes = _share(named, options, by_depth=bool(depths))
    rows = [
        _measure(label, partial(search, **depth), game, state, max_visits)
        for label, search in ready.items()
        for depth in [{"depth": depth} for depth in depths] or [{}]
    ]
    return Comparison(rows, notes, growth(game, state, depths))


def side_by_side(left: Trace, right: Trace, *, labels: tuple[str, str] | None = None) -> Versus:
    """Two traces of one position, with a star on each node that only one of them visited.

    The widget lists those nodes as `only_left` and `only_right`.

    >>> from gametree import Tree, alphabeta, minimax, record
    >>> tree = Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    >>> pair = side_by_side(record(minimax, tree), record(alphabeta, tree))
    >>> [node.name for node in pair.only_left]
    ['C2', 'C3']
    """
    from gametree.comparison.side_by_side import Versus

    if not (isinstance(left, Trace) and isinstance(right, Trace)):
        raise TypeError("side_by_side takes two traces. Make each with gt.record(search, game).")
    if labels is not None and (not isinstance(labels, tuple | list) or len(labels) != 2):
        raise ValueError(f"labels={labels!r} must be a pair, such as ('plain', 'ordered').")
    return Versus(Difference(left, right), labels)


def _labelled(searches: Iterable[Search] | Mapping[str, Search]) -> dict[str, Search]:
    pairs: list[tuple[str, Search]] = []
    if isinstance(searches, Mapping):
        pairs = [(str(label), search) for label, search in searches.items()]
    elif isinstance(searches, Iterable):
        pairs = [(_label(search), search) for search in searches]
    if not pairs or not all(callable(search) for _, search in pairs):
        raise TypeError(
            "compare takes the searches themselves first, in a list or a dict: "
            "compare([gt.minimax, gt.alphabeta], game)."
        )
    named: dict[str, Search] = {}
    for label, search in pairs:
        names = (f"{label} ({n})" if n > 1 else label for n in count(1))
        named[next(name for name in names if name not in named)] = search
    return named


def _label(thing: Any) -> str:
    if isinstance(thing, partial):
        options = (f"{name}={_label(value)}" for name, value in thing.keywords.items())
        return ", ".join([_label(thing.func), *options])
    return f"Table(size={thing.size})" if isinstance(thing, Table) else _name(thing)


def _name(thing: Any) -> str:
    return str(getattr(thing, "__name__", thing))


def _depths(given: Any) -> list[int]:
    """The depths, if there are several."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return []
    depths = list(islice(given, MOST_DEPTHS + 1))
    if not 0 < len(depths) <= MOST_DEPTHS or not all(1 <= plies(d) <= MOST_DEPTHS for d in depths):
        raise ValueError(f"depth= must list depths from 1 to {MOST_DEPTHS}, such as range(1, 7).")
    return sorted(set(map(int, depths)))


def _share(
    named: dict[str, Search], options: Options, *, by_depth: bool
) -> tuple[dict[str, partial[Any]], list[str]]:
    """Each search with the options that it takes, and a note on each that it does not get."""
    ready, notes = {}, []
    for name in options:
        if not any(_takes(search, name, options) for search in named.values()):
            raise TypeError(f"None of these searches takes {name}=.")
    for label, search in named.items():
        own, given = partial(search).keywords, {}
        for name, value in options.items():
            if name in own and name == "depth" and by_depth:
                raise ValueError(f"{label} has a depth of its own, so it cannot go by depth.")
            if name in own:
                notes.append(f"{label} keeps its own {name}=.")
            elif _takes(search, name, options):
                given[name] = value
            elif name not in QUESTION:
                notes.append(f"{label} takes no {name}=, and ran without it.")
            elif value is not None:
                raise TypeError(
                    f"{label} takes no {name}=, so it would answer a different question. "
                    f"Leave it out, or give the others their {name} with functools.partial."
                )
        ready[label] = partial(search, **given)
    return ready, notes


def _takes(search: Search, option: str, shared: Options) -> bool:
    parameters, search = signature(search).parameters, partial(search)
    if option in parameters:
        return True
    if search.func is iterative_deepening:  # it hands the rest on
        inner = (shared | search.keywords).get("search", parameters["search"].default)
        return option == "order" or _takes(inner, option, {})
    return any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())


def _measure(label: str, search: partial[Any], game: AnyGame, state: Any, limit: int) -> Row:
    """Run a search twice: recorded, for the counts, and then plain, for the time."""

    def options() -> Options:  # a table left full by one run would do the next one's work
        return {
            name: Table(size=it.size, deeper=it.deeper) if isinstance(it, Table) else it
            for name, it in search.keywords.items()
        }

    bare = partial(search.func, *search.args) if search.args else search.func
    try:
        trace = record(bare, game, state, max_visits=limit, **options())
    except Exception as error:
        error.add_note(f"This happened in {label}.")
        raise
    started = perf_counter()
    bare(game, state, **options())
    seconds, reached = perf_counter() - started, int(trace._rows.ply.max())
    return Row(
        search=label,
        depth=search.keywords.get("depth"),
        value=trace.value,
        move=trace.move,
        nodes=len(trace.visited),
        leaves=len(trace.leaves),
        cutoffs=len(trace.cutoffs),
        table_hits=len(trace._rows.noted(Entry)),
        seconds=seconds,
        branching=len(trace.leaves) ** (1 / reached) if reached else None,
    )
