"""What is said about a run is true of it."""

import json

import pytest

import engine


def trained(qmaze, words):
    return json.loads(qmaze("train --json", words)[1])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_learning_an_optimum_that_never_arrives_is_not_solving(qmaze, seed):
    words = f"--maze-seed 1 --seed {seed} --slip 0.2 --gamma 0.5"
    found = trained(qmaze, words)
    assert not found["solved"] and found["greedy"]["success"] < 0.01
    first = found["diagnosis"][0]
    assert first["code"] == "optimum-avoids-goal" and "learned the optimum" in first["message"]
    assert trained(qmaze, f"{words} --gamma {first['remedy']['gamma']}")["solved"]


@pytest.mark.slow
def test_a_sweep_over_gamma_counts_only_runs_that_arrive(qmaze):
    words = "sweep gamma=0.1,0.5,0.99 --maze-seed 1 --slip 0.2 --seeds 4 --jobs 1"
    runs = json.loads(qmaze(words, "--json")[1])["runs"]
    assert all(run["solved"] == (run["greedy_success"] > 0.8) for run in runs)
    assert sum(run["solved"] for run in runs[:8]) <= 2 and all(run["solved"] for run in runs[8:])
    assert "a: in 4 of 4 runs, the optimum itself does not arrive" in qmaze(words)[1]


@pytest.mark.parametrize("noise", [{"slip": 0.67}, {"slip": 0.8}, {"wind": 0.9}])
def test_the_step_cap_leaves_room_for_noise(qmaze, noise):
    flags = [f"--{name} {value}" for name, value in noise.items()]
    for seed in range(6):
        found = json.loads(qmaze(f"solve --json --seed {seed}", *flags)[1])
        assert found["greedy"]["success"] > 0.98


@pytest.mark.slow
def test_a_cap_that_noise_outgrows_is_named_and_cured(qmaze):
    found = trained(qmaze, "--seed 2 --slip 0.67 --max-steps 324")
    first = found["diagnosis"][0]
    assert not found["solved"] and first["code"] == "step-cap-too-low"
    assert trained(qmaze, f"--seed 2 --slip 0.67 --max-steps {first['remedy']['max_steps']}")[
        "solved"
    ]


def test_a_route_longer_than_the_cap_does_not_arrive():
    run = engine.train(max_steps=10, random_starts=True)
    assert not engine.assess(run).solved and engine.diagnose(run)[0].code == "step-cap-too-low"


def test_slipping_is_named_where_it_is_the_cause(qmaze):
    lake = "--world gym:FrozenLake-v1 --gym-arg desc=HHHHHHH,SFFFFFG,HHHHHHH"
    (finding,) = trained(qmaze, lake)["diagnosis"]
    assert "Slipping" in finding["message"] and "0.4%" in finding["message"]
    assert trained(qmaze, f"{lake} --gym-arg is_slippery=false")["greedy"]["success"] == 1


def test_a_remedy_for_the_rewards_is_tried_before_it_is_offered():
    world = engine.load_world("gym:FrozenLake-v1", gym_args={"reward_schedule": (1, 0, -1)})
    first = engine.diagnose(engine.train(world, episodes=200))[0]
    assert (first.code, first.remedy) == ("optimum-avoids-goal", {})
    assert "No setting is known" in first.message


@pytest.mark.slow
def test_a_sweep_shows_what_differs_between_rows(qmaze):
    words = "sweep algo=sarsa,monte-carlo --world cliff --seeds 10 --jobs 1"
    out = qmaze(words)[1]
    assert "loops in 1 of 10 runs" in out and "−17" in out
    assert [line.split()[:2] for line in out.splitlines() if " 0.5 " in line or " 0.1 " in line][
        -2:
    ] == [["a", "500"], ["b", "5000"]]
    chart = [line.partition("│")[2] for line in out.splitlines() if "│" in line]
    assert max(row.rfind("a") for row in chart) < max(row.rfind("b") for row in chart) / 8


@pytest.mark.parametrize(
    "flags",
    [
        "--slip 0.4",
        "--alpha 0.5 --episodes 10",
        "--legend wall=x",
        "--gym-arg a=1",
        "--q-init 5 --episodes 99",
    ],
)
def test_resuming_refuses_a_flag_that_would_do_nothing(qmaze, flags):
    qmaze("train --episodes 20 --save run")
    status, out, err = qmaze("train --resume run", flags)
    assert (status, out) == (2, "") and flags.split()[0] in err


def test_success_after_a_change_leaves_out_the_episodes_before_it(qmaze):
    qmaze("train --save run")
    assert trained(qmaze, "--resume run --episodes 505 --max-steps 3")["success_rate"] == 0


def test_no_trap_is_blamed_where_there_is_none():
    run = engine.train(goal_reward=0, step_reward=0)
    assert not any("trap" in each.message for each in engine.diagnose(run))
