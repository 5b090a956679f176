"""The exact values that homework asks for: of the optimum or a policy, whole or part-way."""

from engine.analysis.truth import Truth
from engine.exact import dynamic_programming
from engine.exact.dynamic_programming import Solution
from engine.mdp import policies
from engine.support.wording import count, setting_text
from engine.training.task import Task

POLICIES = "optimal", "random", "epsilon-greedy"
MOST_SWEEPS = 10**6


def answer(task: Task, truth: Truth, policy: str, sweeps: int | None) -> tuple[Solution, str]:
    """The values, with the moves that are greedy on them; and what to call them."""
    mdp, rules = task.mdp, task.settings
    chances = None
    title = "The optimal policy" if sweeps is None else "Value iteration"
    if policy != "optimal":
        epsilon = rules.epsilon if "epsilon" in task.given else rules.lasting_epsilon
        epsilon = 1.0 if policy == "random" else epsilon
        title = (
            "The random policy" if epsilon == 1 else f"ε-greedy on Q*, ε {setting_text(epsilon)}"
        )
        chances = policies.epsilon_greedy(truth.optimum.best, epsilon, mdp.allowed)
    if sweeps is not None:
        values = dynamic_programming.after_sweeps(mdp, rules.gamma, sweeps, chances)
        title += f", after {count(sweeps, 'sweep')}"
    elif chances is not None:
        values = dynamic_programming.evaluate(mdp, chances, rules.gamma)
    else:
        return truth.optimum, title
    q = dynamic_programming.action_values(mdp, values, rules.gamma)
    return Solution(mdp, values, q, q.argmax(axis=1)), title
