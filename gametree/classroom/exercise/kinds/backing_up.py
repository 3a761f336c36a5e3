"""What chance and payoffs share: each inner node's value follows from those of its children."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from gametree.classroom.exercise.answer import Answer, leaves, should_be_pruned
from gametree.classroom.exercise.findings import Finding, Findings
from gametree.classroom.exercise.guide import Prompt
from gametree.classroom.exercise.marking import MOST_DETOURS, WEIGHTS
from gametree.classroom.exercise.question import Question
from gametree.trace.depth_first import DepthFirstTimeline
from gametree.trace.trace import Trace
from gametree.trees.tree import TreeNode
from gametree.trees.variants import below
from gametree.view.nodes import Json

Value = Any  # a number, or a tuple of payoffs
Rule = Callable[[TreeNode, Sequence[Value]], Value]  # a node's value, from its children's


class BackingUpQuestion(Question):
    has_guide = True
    # The forms of each, by its name. Random trees must catch them all, so a new one would change
    # the tree that a seed gives.
    mistakes: ClassVar[Mapping[str, Sequence[Rule]]]
    method: ClassVar[str]

    @property
    @abstractmethod
    def trace(self) -> Trace: ...

    @abstractmethod
    def right_rule(self, node: TreeNode, values: Sequence[Value]) -> Value: ...

    @abstractmethod
    def leaf_value(self, leaf: TreeNode) -> Value: ...

    @abstractmethod
    def mover(self, node: TreeNode) -> str: ...

    @abstractmethod
    def rule_at(self, node: TreeNode) -> str:
        """A sentence on how a node gets its value, with no number in it."""

    @abstractmethod
    def working(self, node: TreeNode, values: Sequence[Value]) -> str:
        """The same with the numbers, up to the words "so B is worth"."""

    @abstractmethod
    def show(self, value: Value) -> str: ...

    @abstractmethod
    def as_data(self, value: Value) -> Any: ...

    @abstractmethod
    def value_in(self, claim: Any) -> Value | None:
        """The value that an entry of an answer gives, or `None` if it gives only a bound."""

    @abstractmethod
    def fits(self, claim: Any, value: Value) -> bool:
        """Whether an entry of an answer is a fair way to write a value."""

    @abstractmethod
    def best_moves(self, values: Mapping[str, Value], value: Value) -> list[str]:
        """The children that the root may choose, if it has this value and they have those."""

    def is_right(self, claim: Any, node: TreeNode) -> bool:
        return self.fits(claim, self.right_values[node.name])

    def is_proved_best(self, name: str) -> bool:
        """Whether the search finds out that one of the `best_moves` is that good."""
        return True

    @property
    def solution(self) -> DepthFirstTimeline:
        return self.trace.timeline

    @cached_property
    def visits(self) -> dict[str, Any]:
        return {visit.name: visit for visit in self.trace.visited}

    @cached_property
    def right_values(self) -> dict[str, Value]:
        return self.values_by(self.right_rule)

    def values_by(self, rule: Rule) -> dict[str, Value]:
        """Each node's value under a rule, with every child before its parent."""
        found: dict[str, Value] = {}

        def value(node: TreeNode) -> Value:
            below = [*map(value, node.children.values())]
            found[node.name] = rule(node, below) if below else self.leaf_value(node)
            return found[node.name]

        value(self.tree.initial)
        return found

    def by_mistakes(self) -> Iterator[tuple[str, dict[str, Value]]]:
        for name, forms in self.mistakes.items():
            yield from ((name, self.values_by(rule)) for rule in forms)

    @property
    def key(self) -> Json:
        root, trace = self.tree.initial, self.trace
        key: Json = {"value": self.as_data(self.right_values[root.name])}
        if "move" in self.parts:
            key["move"] = root.children[trace.move].name
        key["pruned"] = [node.name for node in trace.pruned] if "pruned" in self.parts else []
        if "values" in self.parts:
            inner = [visit for visit in trace.visited[1:] if visit.state.moves]
            key["values"] = {visit.name: self.as_data(visit.value) for visit in inner}
        return key

    def answer_lines(self) -> list[tuple[str, str]]:
        root, key = self.tree.initial.name, self.key
        lines = {
            "value": (f"Value of {root}", self.show(self.right_values[root])),
            "move": ("Best move", key.get("move", "")),
            "pruned": ("Pruned", ", ".join(key["pruned"]) or "nothing"),
        }
        return [lines[part] for part in lines if part in self.parts]

    def worked_answer(self) -> list[str]:
        told = "; ".join(
            f"{label[0].lower()}{label[1:]}: {text}" for label, text in self.answer_lines()
        )
        if "pruned" in self.parts:
            steps = [cutoff.reason for cutoff in self.trace.cutoffs]
        else:
            inner = (self.reader.nodes[name] for name in self.right_values)
            steps = [f"At {node.name}, {self.explain(node)}" for node in inner if node.moves]
        return [f"The worked answer. {told[0].upper()}{told[1:]}.", "\n".join(steps)]

    def explain(self, node: TreeNode) -> str:
        """How a node gets its right value."""
        right = self.right_values
        working = self.working(node, [right[child.name] for child in node.children.values()])
        return f"{working}, so {node.name} is worth {self.show(right[node.name])}."

    def mark(self, answer: Mapping[str, Any], *, strict: bool = True) -> Findings:
        return Marker(self, self.reader.read(answer, strict=strict)).findings()

    def prompts(self) -> Iterator[Prompt]:
        right, wrong = self.right_values, [rule for it in self.mistakes.values() for rule in it]
        for name, value in right.items():
            if not (node := self.reader.nodes[name]).moves:
                continue
            children = list(node.children.values())
            below = [right[child.name] for child in children]
            others = [*(rule(node, below) for rule in wrong), *below]
            shown = list(dict.fromkeys(map(self.show, [value, *others])))[:4]
            if len(shown) == 1:
                continue
            yield Prompt(
                self.solution.last_step(self.visits[children[-1].name]),
                f"All the children of {name} have their values. What is {name} worth?",
                sorted(shown),
                shown[0],
                self.rule_at(node),
                f"At {name}, {self.explain(node)}",
                name,
            )

    def is_worth_asking(self, *, traps: bool) -> bool:
        root, right = self.tree.initial, self.right_values
        for node in below(root):
            tied = [
                it
                for it in node.children.values()
                if self.ties(node, right[it.name], right[node.name])
            ]
            if len(tied) > 1:
                return False
        wrong = (values for _, values in self.by_mistakes() if values != right)
        return not traps or all(values[root.name] != right[root.name] for values in wrong)

    @abstractmethod
    def ties(self, node: TreeNode, first: Value, second: Value) -> bool:
        """Whether a choice between these values at a node would leave the answer in doubt."""


class Marker:
    """Marks one answer. A value that follows from an earlier slip costs nothing more."""

    def __init__(self, question: BackingUpQuestion, answer: Answer) -> None:
        self.question, self.answer, self.root = question, answer, question.tree.initial
        self.mistake = self._mistake()
        self._mark(follows_through=True)
        slips = sum(slip.part == "values" and not slip.is_blank for slip in self.slips)
        is_guess = slips > MOST_DETOURS or (slips and not self.right_by_key)
        if is_guess and self.mistake == "unknown":
            self._mark(follows_through=False)

    def findings(self) -> Findings:
        question, answer, root = self.question, self.answer, self.root
        wrong = Counter(slip.part for slip in self.slips) + self.undone
        marked = [part for part in WEIGHTS if self.right[part] or wrong[part]]
        earned = sum(WEIGHTS[it] * self.right[it] / (self.right[it] + wrong[it]) for it in marked)
        given = {f"the value of {root.name}": root.name in answer.values}
        given["the best move"] = bool(answer.move) or "move" not in question.parts
        step = len(question.solution) - 1
        if answer.is_blank or self.slips:
            step = (
                0
                if answer.is_blank
                else question.solution.last_step(question.visits[self.slips[0].node.name])
            )
        return Findings(
            answer,
            self.slips,
            earned / sum(WEIGHTS[part] for part in marked),
            question.method,
            [part for part, is_given in given.items() if not is_given],
            self.mistake,
            (question.solution, step),
        )

    def _mark(self, *, follows_through: bool) -> None:
        self.follows_through, self.right_by_key = follows_through, 0
        self.slips: list[Finding] = []
        self.right: Counter[str] = Counter()
        self.undone: Counter[str] = Counter()  # the key's entries inside falsely cut branches
        self.theirs: dict[str, Value] = dict(self.question.right_values)
        self._follow(self.root)
        if "move" in self.question.parts:
            self._mark_move()

    def _follow(self, node: TreeNode) -> None:
        question, children = self.question, list(node.children.values())
        for child in children:
            if child.moves and child.name in question.visits:
                if self._is_skipped(child):
                    self._count_undone(child)
                else:
                    self._follow(child)
        if "pruned" in question.parts:
            self._mark_cut(node)
        follows = question.right_rule(node, [self.theirs[child.name] for child in children])
        self.theirs[node.name] = follows
        if node is self.root or "values" in question.parts:
            self._mark_value(node, follows)

    def _mark_value(self, node: TreeNode, follows: Value) -> None:
        question, claim = self.question, self.answer.values.get(node.name)
        part = "value" if node is self.root else "values"
        is_key = claim is not None and question.is_right(claim, node)
        self.right_by_key += is_key and node is not self.root
        if claim is not None and (value := question.value_in(claim)) is not None:
            is_bound = is_key and not question.fits(claim, question.right_values[node.name])
            self.theirs[node.name] = follows if is_bound else value
        if is_key or (claim is not None and self.follows_through and question.fits(claim, follows)):
            self.right[part] += 1
            return
        hint = f"What does {question.mover(node)} do with the values of its children?"
        rule = reason = f"its value is missing{self.answer.or_unread(part)}."
        if claim is not None:
            rule = (
                f"you have {question.show_claim(claim)}, which is not right. "
                f"{question.rule_at(node)}"
            )
            reason = f"{question.explain(node)} You have {question.show_claim(claim)}."
        self.slips.append(
            Finding(part, node, rule=rule, reason=reason, hint=hint, is_blank=claim is None)
        )

    def _mark_move(self) -> None:
        question, root, move = self.question, self.root, self.answer.move
        right, who = question.right_values, question.mover(root)
        best = question.best_moves(right, right[root.name])
        allowed = list(filter(question.is_proved_best, best))
        if self.follows_through and any(slip.part == "values" for slip in self.slips):
            theirs = question.right_rule(
                root, [self.theirs[it.name] for it in root.children.values()]
            )
            allowed += question.best_moves(self.theirs, theirs)
        if move in allowed:
            self.right["move"] += 1
            return
        rule = reason = "no move is chosen."
        if move is not None:
            rule = f"your move, {move}, is not the one that {who} chooses. {question.rule_at(root)}"
            reason = f"{question.explain(root)} So {who} chooses {allowed[0]}, and not {move}."
        if move in best:
            rule = reason = (
                f"the search leaves {move} before it knows that it ties, so it keeps {allowed[0]}."
            )
        hint = f"Which child gives {root.name} its value?"
        self.slips.append(
            Finding("move", root, rule=rule, reason=reason, hint=hint, is_blank=not move)
        )

    def _mark_cut(self, node: TreeNode) -> None:
        """Compare the children that are skipped with the key's. A node has one slip at most."""
        visits = self.question.visits
        children = list(node.children.values())[:: -1 if self.question.rules.order else 1]
        wrong = [it for it in children if self._is_skipped(it) == (it.name in visits)]
        if not wrong:
            self.right["pruned"] += children[-1].name not in visits
            return
        child, hint = (
            wrong[0],
            f"After each child, what is the most and the least that {node.name} can be worth?",
        )
        if is_missed := child.name not in visits:
            missed = should_be_pruned([it.name for it in wrong])
            rule = f"{missed}, because the rest of {node.name} can no longer change the result."
            cut = next(it for it in self.question.trace.cutoffs if it.node.name == node.name)
            reason = f"{missed}. {cut.reason}"
        else:
            rule = reason = (
                f"you pruned {child.name}, but the search must visit it. What is known by then "
                "does not yet call for a cut."
            )
        self.slips.append(
            Finding("pruned", node, child, rule=rule, reason=reason, hint=hint, is_blank=is_missed)
        )

    def _count_undone(self, skipped: TreeNode) -> None:
        visits = self.question.visits
        for node in below(skipped):
            if node.moves and node.name in visits:
                self.undone["pruned"] += any(it.name not in visits for it in node.children.values())
                self.undone["values"] += "values" in self.question.parts

    def _is_skipped(self, node: TreeNode) -> bool:
        return "pruned" in self.question.parts and self.answer.pruned.issuperset(leaves(node))

    def _mistake(self) -> str:
        """The one mistake that gives every value in the answer, and its move."""
        question, answer, root = self.question, self.answer, self.root
        nodes, claims = question.reader.nodes, answer.values
        if root.name not in claims or all(
            question.is_right(claims[it], nodes[it]) for it in claims
        ):
            is_finished = root.name in claims and "pruned" in question.parts
            return (
                "no-pruning"
                if is_finished and not answer.pruned and question.key["pruned"]
                else "unknown"
            )
        fitting = {
            name
            for name, values in question.by_mistakes()
            if all(question.fits(claim, values[node]) for node, claim in claims.items())
            if answer.move is None or answer.move in question.best_moves(values, values[root.name])
        }
        return fitting.pop() if len(fitting) == 1 else "unknown"
