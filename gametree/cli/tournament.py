"""`gametree tournament`: play a class's agents against each other."""

import random
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial

from gametree.agents.basic import Random, play_agent
from gametree.classroom.codecheck.helper_files import NO_ALGORITHM
from gametree.classroom.codecheck.students import read_submissions
from gametree.classroom.contest import tables
from gametree.classroom.contest.agent_process import Setup
from gametree.classroom.contest.entrants import MISSING, Entrant, Entries, labels
from gametree.classroom.contest.game_file import GAME_FILE, Rules, read_rules
from gametree.classroom.contest.page import report_page
from gametree.classroom.contest.play import dask_workers, load_all, local_workers, play_stage
from gametree.classroom.homework.gradebook import displayable
from gametree.classroom.homework.marks import MOST_LISTED, Problem, some
from gametree.classroom.homework.output import OutputFolder
from gametree.classroom.homework.owners import ClassList
from gametree.classroom.homework.roster import read_roster
from gametree.cli import results as shared_options
from gametree.cli import student_code
from gametree.cli.play import GAMES, game_named
from gametree.files import write_atomically
from gametree.games.diagnosis import initial_state
from gametree.games.notation import list_moves
from gametree.matches.pickling import GamePickler
from gametree.matches.referee import LONGEST_GAME
from gametree.matches.results import Results
from gametree.matches.schedule import MOST_IN_ROUND_ROBIN, Schedule
from gametree.matches.seat import survives_copying
from gametree.matches.standings import SWISS_RULE, forfeit_notes, show_share, swiss_cells, title_of
from gametree.matches.swiss import most_rounds
from gametree.options import whole_number
from gametree.text import clip, echo, show_count, table

ROUND_ROBIN_GAMES, SWISS_GAMES = 4, 2  # for each pairing
TRIAL_GAMES = 10  # of random moves
LONGEST_NAME = 40  # characters in the printed table


def run(parser: ArgumentParser, argv: list[str]) -> int:
    args = _parse(parser, argv)
    # Whatever can be refused is refused before any student's code runs.
    folder, rules = OutputFolder(args.output).folder, _rules(args.game)
    setup = _setup(rules, args)
    roster = class_list = owners = None
    if args.roster:
        roster = read_roster(args.roster, id_column=args.id_column, encoding=args.encoding)
        class_list = ClassList(roster.names, roster.known_as)
    submissions, problems = read_submissions(
        args.files, class_list, args.function, NO_ALGORITHM, rules.source
    )
    if class_list:
        owners = class_list.sort(submissions, {})
        owners.check_not_empty("played")
    expected = len(owners.files) + len(owners.strays) if owners else len(submissions)
    if expected > 1:
        planned = _schedule(rules, [str(number) for number in range(expected)], args)
        if planned.is_huge and not args.round_robin:
            raise ValueError(f"{planned.advice('--swiss')} To play them all, add --round-robin.")

    student_code.warn()
    _say([*rules.notes, *(roster.notes if roster else [])])
    place = dask_workers(args.scheduler, args.workers) if args.scheduler else None
    with place or local_workers(args.workers) as workers:
        try:
            entries = Entries(submissions, load_all(list(submissions.values()), setup, workers))
        except Exception as error:
            raise ValueError(f"The files could not be loaded. {_describe(error)}") from None
        entrants = (
            entries.by_student(owners, roster.names) if roster and owners else entries.by_file()
        )
        _say(_troubles(entrants, problems))
        agents = {it.id: it.agent for it in entrants if it.agent}
        if len(agents) < 2:
            raise ValueError(
                f"A tournament needs two agents, and {show_count(len(agents), 'was', 'were')} "
                f"loaded. Each file must define {args.function}(game, state); see --function."
            )
        schedule = _schedule(rules, list(agents), args)
        if aside := tables.put_earlier_aside(folder):
            _say([f"The earlier results are now in {aside}."])
        _say([f"{len(agents):,} agents play {schedule.total:,} games. Ctrl-C keeps those so far."])
        stopped, status = None, 0
        try:
            schedule.run(partial(play_stage, agents, setup, workers))
        except KeyboardInterrupt:
            stopped, status = f"Interrupted after {schedule.progress}.", 130
        except Exception as error:  # the game's rules or the cluster failed
            stopped, status = f"Stopped after {schedule.progress}. {_describe(error)}", 1
        results = schedule.results(stopped)
        tables.write_standings(folder, results, entrants)
        tables.write_games(folder, results, entrants)
    _say(["", *_summary(results, entrants), ""])
    _say([f"Wrote {folder / tables.STANDINGS} and {tables.GAMES}."])
    page = report_page(results, entrants, args.seconds)
    write_atomically(folder / tables.REPORT, page.encode("utf-8", "replace"))
    _say([f"Open {folder / tables.REPORT} to replay the games."])
    return status


def _parse(parser: ArgumentParser, argv: list[str]) -> Namespace:
    add, usual = parser.add_argument, "(default: %(default)s)"
    own_game = "or the file of your own game, as in hex.py or hex.py:Hex"
    add("game", metavar="GAME", help=f"{list_moves(list(GAMES))}; {own_game}")
    student_code.add_options(parser)
    add("-o", "--output", default="tournament", metavar="FOLDER", help=f"for results {usual}")
    add("--function", default="agent", metavar="NAME", help=f"is given game and state {usual}")
    add("--seconds", type=float, default=1, help=f"for a move {usual}")
    games = f"(default: {ROUND_ROBIN_GAMES}, or {SWISS_GAMES} with --swiss)"
    add("--games", type=int, metavar="N", help=f"for each pairing, an even number {games}")
    system = parser.add_mutually_exclusive_group().add_argument
    swiss = "pair agents with like points in each round (default rounds: 11 for 300 agents)"
    system("--swiss", type=int, nargs="?", const=True, metavar="ROUNDS", help=swiss)
    everyone = f"let every two agents meet, even if there are more than {MOST_IN_ROUND_ROBIN}"
    system("--round-robin", action="store_true", help=everyone)
    add("--opening", type=int, metavar="PLIES", help="random moves at the start (default: a few)")
    add("--seed", type=int, default=0, help=f"fixes every random choice {usual}")
    add("-j", "--workers", type=int, metavar="N", help="pairings at once (default: one a core)")
    add("--scheduler", metavar="ADDRESS", help="play on the Dask cluster with this scheduler")
    shared_options.add_roster_options(parser, "the class, as the platform exports it, for names")
    args = parser.parse_intermixed_args(argv)
    student_code.check_options(args, "agent")
    shared_options.check_options(args)
    if not 0 < args.seconds <= 86_400:
        raise ValueError("--seconds must be more than 0, and at most a day.")
    for option, least in (("swiss", 1), ("opening", 0), ("workers", 1)):
        if (given := getattr(args, option)) is not None and given is not True:
            whole_number(f"--{option}", given, least, 1000)
    if args.games is None:
        args.games = SWISS_GAMES if args.swiss else ROUND_ROBIN_GAMES
    if args.games < 2 or args.games % 2:
        raise ValueError("--games must be even, from 2: each opening is played from both seats.")
    return args


def _rules(given: str) -> Rules:
    if file := GAME_FILE.fullmatch(given):
        return read_rules(file["path"], file["name"])
    try:
        return Rules(game_named(given))
    except ValueError as error:
        raise ValueError(f"{error} Or give the .py file of your own game.") from None


def _setup(rules: Rules, args: Namespace) -> Setup:
    game = rules.game
    try:
        # A fault in the rules would otherwise show first in an agent's search, as its forfeit.
        for seed in range(TRIAL_GAMES):
            dice = random.Random(seed)
            play_agent(game, initial_state(game), Random(seed=seed), dice, LONGEST_GAME)
        with GamePickler() as pickler:
            pickled = pickler.dumps(game, "The game"), pickler.dumps(rules.modules, args.game)
    except Exception as error:
        raise ValueError(f"The game cannot be played. {_describe(error)}") from None
    if not survives_copying(game, game.initial):
        raise ValueError(
            "A copy of the game's first state is not the same position, and each agent gets a "
            "copy. Make states from tuples, numbers, text and frozen dataclasses."
        )
    return Setup(*pickled, args.function, args.seconds, args.memory, args.seed)


def _schedule(rules: Rules, names: Sequence[str], args: Namespace) -> Schedule:
    """After as many Swiss rounds as there are opponents, every two agents have met."""
    swiss = args.swiss and min(args.swiss, most_rounds(len(names)))  # this keeps `True` as it is
    game = rules.game
    return Schedule(game, game.initial, names, args.games, swiss, args.opening, args.seed)


def _describe(error: Exception) -> str:
    """An error with its notes, which name the method at fault if it is from the game's rules."""
    sentence = f"{type(error).__name__}: {str(error).removesuffix('.')}."
    return " ".join([sentence, *getattr(error, "__notes__", ())]).replace("\n", " ")


def _troubles(entrants: Sequence[Entrant], problems: Sequence[Problem]) -> list[str]:
    """A line for each thing that the instructor may want to mend before the games are played."""
    lines = [f"{it.kind}: {it.subject}. {it.detail}" for it in problems if it.detail]
    if ignored := [it.subject for it in problems if not it.detail]:
        lines.append(f"ignored: {some(ignored)}.")
    for it in entrants:
        if it.doubt:
            lines.append(f"note: {it.who}. {it.doubt}")
        if it.notes and not it.agent:
            lines.append(f"{it.status}: {it.who} does not play. {' '.join(it.notes)}")
    if partly := [it.id for it in entrants if it.agent and it.notes]:
        lines.append(f"Some top-level code was passed over, as the standings say: {some(partly)}.")
    if missing := [it.who for it in entrants if it.status == MISSING]:
        lines.append(f"missing: {some(missing)}.")
    return lines


def _summary(results: Results, entrants: Sequence[Entrant]) -> list[str]:
    """The top of the standings, and the forfeits."""
    names = labels(entrants)
    rows = [
        ["agent", *["points", "opponents"] * bool(results.swiss), "score", "won", "drawn", "lost"]
    ]
    for row in results.standings[:MOST_LISTED]:
        name = f"{results.places[row['agent']]:>2} {clip(names[row['agent']], LONGEST_NAME)}"
        counts = [f"{row[key]:,}" for key in ("wins", "draws", "losses")]
        points = swiss_cells(row) if results.swiss else []
        rows.append([name, *points, show_share(row["score"]), *counts])
    more = len(results.names) - MOST_LISTED
    lines = [title_of(results), *table(rows, numbers=True), *[f"and {more:,} more"] * (more > 0)]
    lines += [SWISS_RULE] * bool(results.swiss)
    return [*lines, *forfeit_notes(results, names, tables.GAMES), *filter(None, [results.stopped])]


def _say(lines: Sequence[str]) -> None:
    for line in lines:
        echo(displayable(line))
