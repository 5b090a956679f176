"""Each trouble is provoked with the flags that a user would type, and cured with those printed."""

import pytest

import engine
from engine import learners
from engine.worlds.built_in import BUILT_IN_WORLDS

SEEDS = range(3)
LONG = "--maze-seed 7"  # a 9×9 maze whose route is 28 moves


def options(flags):
    words = flags.split()
    pairs = zip(words[::2], words[1::2], strict=True)
    return {flag[2:].replace("-", "_"): value for flag, value in pairs}


def train(flags, seed=0):
    return engine.train(**options(flags), seed=seed)


def codes(run, **keywords):
    return [finding.code for finding in engine.diagnose(run, **keywords)]


def assert_cures(finding, flags, seed):
    printed = finding.message.removeprefix(f"{finding.cause} Try ").removesuffix(".")
    cured = train(f"{flags} {printed}", seed)
    assert engine.assess(cured).solved
    assert codes(cured) == []
    assert finding.remedy.items() <= cured.settings.options().items()
    assert len(finding.cause) <= 100


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "flags"),
    [
        ("gamma-too-small", f"{LONG} --gamma 0.1"),
        ("gamma-too-small", "--maze-seed 6 --algo sarsa --gamma 0"),
        ("too-few-episodes", f"{LONG} --episodes 5"),
        ("too-few-episodes", "--maze-seed 0 --wind 0.2 --episodes 2"),
        ("too-few-episodes", "--maze-seed 2 --alpha 0.001"),
        ("too-few-episodes", "--maze-seed 2 --q-init 100000"),
        ("too-few-episodes", "--maze-seed 2 --epsilon-decay 1 --episodes 400"),
        ("too-few-episodes", "--maze-seed 2 --wind 0.2 --alpha 1 --episodes 1000"),
        ("step-cap-too-low", f"{LONG} --max-steps 10"),
        ("step-cap-too-low", "--maze-seed 2 --max-steps 36 --episodes 500"),
        ("exploration-ended-early", "--maze-seed 0 --epsilon 0 --q-init -20"),
        ("exploration-ended-early", f"{LONG} --step-reward 0.5"),
        ("exploration-ended-early", "--maze-seed 2 --bump-reward 0"),
        ("exploration-ended-early", "--maze-seed 1 --traps 3 --trap-reward 0"),
        ("optimum-avoids-goal", "--rows 5 --cols 5 --step-reward 20"),
        ("optimum-avoids-goal", "--rows 5 --cols 5 --bump-reward 20"),
        ("optimum-avoids-goal", "--rows 5 --cols 5 --goal-reward -100"),
        ("optimum-avoids-goal", "--maze-seed 0 --step-reward 0 --goal-reward 0"),
        ("optimum-avoids-goal", "--maze-seed 0 --traps 3 --trap-reward 200"),
        ("optimum-avoids-goal", "--maze-seed 1 --wind 0.2 --gamma 0.5"),
        ("no-reason-to-hurry", "--braid 0.3 --step-reward 0 --gamma 1"),
        ("no-reason-to-hurry", "--world cliff --step-reward 0 --max-steps 200"),
        ("safer-route", "--world traps --algo sarsa"),
        ("safer-route", "--world cliff --algo expected-sarsa"),
    ],
)
def test_the_cause_comes_first_and_its_remedy_cures(code, flags):
    for seed in SEEDS:
        first = engine.diagnose(train(flags, seed))[0]
        assert first.code == code
        assert_cures(first, flags, seed)


@pytest.mark.parametrize(
    ("code", "flags"),
    [
        ("goal-never-reached", "--maze-seed 6 --episodes 2"),
        ("greedy-loop", f"{LONG} --gamma 0.1 --episodes 20 --max-steps 30"),
    ],
)
def test_a_symptom_follows_its_causes_and_its_remedy_cures_them_all(code, flags):
    for seed in SEEDS:
        _, *rest = engine.diagnose(train(flags, seed))
        (symptom,) = (finding for finding in rest if finding.code == code)
        assert_cures(symptom, flags, seed)


def test_exploring_for_longer_cures_a_hasty_schedule():
    flags = "--world dyna --epsilon 0"
    found = [(seed, engine.diagnose(train(flags, seed))) for seed in range(10)]
    hasty = [(seed, findings[0]) for seed, findings in found if findings]
    assert len(hasty) >= 3
    for seed, finding in hasty:
        assert (finding.code, finding.remedy["epsilon"]) == ("exploration-ended-early", 0.1)
        assert_cures(finding, flags, seed)


def test_a_loop_is_placed():
    run = train(f"{LONG} --episodes 5")
    row, col = run.task.maze.cell(engine.assess(run).progress.route.states[-1])
    assert engine.diagnose(run)[-1].cause == f"The greedy route loops at ({row},{col})."


def test_a_goal_that_is_walled_off_has_no_remedy_in_settings():
    (finding,) = engine.diagnose(engine.train(engine.Maze(("S.#G",)), episodes=5))
    assert (finding.code, finding.message) == ("goal-never-reached", finding.cause)


def test_a_world_files_own_setting_can_be_the_cause(tmp_path):
    path = tmp_path / "dim.toml"
    path.write_text(f'map = "S{"." * 30}G"\ngamma = 0.1\n')
    assert codes(engine.train(path))[0] == "gamma-too-small"


def test_a_broken_rule_is_sent_to_be_checked():
    class Idle(engine.Learner):
        def learn(self, *transition):
            pass

    findings = engine.diagnose(engine.train(algo=Idle, rows=3, cols=3))
    assert "qmaze check" in findings[0].cause


def test_only_faults_of_the_task_are_reported_early():
    assert codes(engine.start(gamma=0.5), finished=False) == []
    assert codes(engine.start(max_steps=5), finished=False) == ["step-cap-too-low"]
    assert codes(engine.start(step_reward=20), finished=False) == ["optimum-avoids-goal"]


def test_an_assessment_gives_the_same_findings_as_its_run():
    run = train("--episodes 2")
    assert engine.diagnose(engine.assess(run)) == engine.diagnose(run) != []


@pytest.mark.parametrize(
    "flags",
    [
        *("--rows 3 --cols 3", "--rows 5 --cols 11", "--rows 15 --cols 15 --braid 0.15"),
        *("--braid 0.3", "--braid 1", "--traps 4", "--braid 0.3 --traps 5"),
        *("--wind 0.2", "--slip 0.2"),
        # Odd, but harmless.
        *("--epsilon 0", "--gamma 0.5 --maze-seed 7", "--gamma 1", "--step-reward 0", "--alpha 1"),
    ],
)
def test_a_healthy_run_gets_no_finding(flags):
    assert [codes(train(flags, seed)) for seed in SEEDS] == [[]] * len(SEEDS)


@pytest.mark.parametrize("algo", learners.BUILT_IN)
def test_every_learner_is_healthy_by_default(algo):
    assert codes(train(f"--algo {algo}")) == []


@pytest.mark.slow
@pytest.mark.parametrize("world", BUILT_IN_WORLDS)
def test_every_built_in_world_is_healthy_by_default(world):
    """Where the map changes, the book's few steps now and then end on a detour."""
    seeds = range(10 if engine.load_world(world).changes else 1)
    healthy = [codes(train(f"--world {world}", seed)) == [] for seed in seeds]
    assert sum(healthy) >= 0.6 * len(healthy)


def test_a_bonus_that_is_too_large_is_blamed_and_removed():
    for seed in range(4):
        posed = {"algo": "dyna-q-plus", "seed": seed, "episodes": 60}
        first = engine.diagnose(engine.train("dyna", kappa=0.05, **posed))[0]
        assert (first.code, first.remedy) == ("bonus-misleads", {"kappa": 0})


@pytest.mark.parametrize(("moves", "remedy"), [("king", {"gusts": False}), ("four", {})])
def test_gusts_are_blamed_and_stilled_unless_they_are_the_only_way_through(moves, remedy):
    ledge = engine.Maze(("TTTTTTTTT", "S.......G", "TTTTTTTTT"), (0, 1, 1, 1, 1, 1, 1, 1, 0))
    posed = {"moves": moves, "gusts": True, "goal_reward": 1e6}
    finding = engine.diagnose(engine.train(ledge, episodes=50, **posed))[0]
    assert (finding.code, finding.remedy) == ("too-much-noise", remedy)
    assert finding.message.endswith("Turn the gusts off." if remedy else "known to cure that.")
