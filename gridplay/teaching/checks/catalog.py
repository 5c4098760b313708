"""The checks that an assignment can name: the function that each tries, and how."""

from collections.abc import Callable
from functools import partial

from gridplay.teaching.checks import bandit_rules, bellman_rules
from gridplay.teaching.checks.choose import check_choose
from gridplay.teaching.checks.choose_rules import POLICIES
from gridplay.teaching.checks.formula import check_formula
from gridplay.teaching.checks.network import check_network
from gridplay.teaching.checks.update import TITLES, check_update
from gridplay.teaching.checks.update_rules import STEPS
from gridplay.teaching.checks.verdict import Function, Verdict


def _name(rule: str, kind: str | None) -> str:
    return f"{rule} {kind}" if kind else rule


CHECKS: dict[str, tuple[str, Callable[[Function], Verdict]]] = {
    **{
        _name(rule, kind): ("update", partial(check_update, rule=rule, kind=kind))
        for rule in TITLES
        for kind in (None, *STEPS)
    },
    **{
        _name(name, kind): ("choose", partial(check_choose, policy=name, kind=kind))
        for name, policy in POLICIES.items()
        for kind in (None, *policy.cases)
    },
    **{
        _name(name, kind): (formula.function, partial(check_formula, formula=formula, kind=kind))
        for name, formula in (bandit_rules.FORMULAS | bellman_rules.FORMULAS).items()
        for kind in (None, *formula.cases)
    },
    "network": ("network", check_network),
}
