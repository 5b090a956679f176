"""What a symbol on a map does. Our six are tiles like any that a world file declares."""

from dataclasses import dataclass

from engine.errors import SettingError, TileError
from engine.settings import Setting, Settings

WALL, FLOOR, START, GOAL, TRAP, CLIFF = "#", ".", "S", "G", "T", "C"
KINDS = {"floor": FLOOR, "wall": WALL, "goal": GOAL, "trap": TRAP, "cliff": CLIFF}
KEYS = {
    "kind": Setting("kind", "floor", "", "", choices=tuple(KINDS)),
    "reward": Setting("reward", 10.0, "", ""),
    "noise": Setting("noise", 1.0, "", "", low=0),
    "to": Setting("to", "", "", ""),
    "on": Setting("on", "entering", "", "", choices=("entering", "leaving")),
}


@dataclass(frozen=True)
class Tile:
    kind: str = "floor"
    reward: float | None = None  # paid in place of what the move would pay
    noise: float = 0.0  # the standard deviation of a normal draw that is added to the reward
    to: str = ""  # the symbol of the one cell where the agent lands, whose own tile does not act
    on: str = "entering"  # or "leaving": the move in is an ordinary one, and the next makes it act

    def __post_init__(self) -> None:
        for key, setting in KEYS.items():
            if (value := getattr(self, key)) is not None:
                try:
                    object.__setattr__(self, key, setting.parse(value))
                except SettingError as error:
                    raise TileError("", key, error.problem) from None
        if self.to and self.kind not in ("floor", "cliff"):
            raise TileError(
                "", "to", f"nothing goes on from a {self.kind}. Delete this, or the kind."
            )
        if self.leaving and self.kind == "wall":
            raise TileError("", "on", "a wall is never entered, so never left. Delete this.")

    @property
    def leaving(self) -> bool:
        return self.on == "leaving"

    def pays(self, rules: Settings) -> float:
        """Its own reward, or else its kind's."""
        usual = {"floor": rules.step_reward, "wall": rules.bump_reward, "goal": rules.goal_reward}
        return usual.get(self.kind, rules.trap_reward) if self.reward is None else self.reward

    @property
    def lands_on(self) -> str:
        return self.to or (START if self.kind == "cliff" else "")


STANDARD = {START: Tile(), **{symbol: Tile(kind) for kind, symbol in KINDS.items()}}


def check_symbol(symbol: str, tile: Tile) -> None:
    if len(symbol) != 1 or not "!" <= symbol <= "~":
        raise TileError(symbol, "", "a tile's symbol is one ASCII letter, digit or sign.")
    if symbol == START and tile.kind != "floor":
        raise TileError(symbol, "kind", "S is the start, so it can only be floor.")
