"""What the client tells whoever runs the bot."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from ._wire import clean_text


@dataclass(frozen=True, kw_only=True)
class Standing:
    """One row of the final table."""

    rank: int
    name: str
    points: float
    wins: int
    draws: int
    losses: int
    against: Mapping[str, float]
    """The points taken from each opponent. A running ladder leaves it empty."""
    rating: float | None = None
    """On a ladder, the rating in Elo."""
    rating_error: float | None = None
    """On a ladder, half the width of the rating's 95% interval."""
    provisional: bool | None = None
    """On a ladder, whether the rating is still too uncertain to go by."""


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """How one of the bot's games ended."""

    game: int
    seat: Literal["first", "second"]
    opponent: str
    result: str
    """From the first player's side: "1-0", "0-1", "1/2-1/2", "0-0" or "*"."""
    reason: str
    note: str | None
    plies: tuple[str, ...]
    deal_check: Literal["passed", "withheld", "failed"]
    """It is "withheld" if the game never began or was aborted, or its pair is still to end."""
    deal_fault: str | None
    """How the server broke its promise, if the check failed."""


@dataclass(frozen=True, kw_only=True)
class Notice:
    """A piece of news. It prints as one line."""

    kind: str
    """Among others "connected", "retrying", "refused", "paused", "resumed" and "game_ended"."""
    text: str
    outcome: Outcome | None = None
    """Only with "game_ended"."""

    def __str__(self) -> str:
        return self.text


def game_ended(outcome: Outcome) -> Notice:
    win = "1-0" if outcome.seat == "first" else "0-1"
    verb = {win: "won", "1/2-1/2": "drew", "*": "no result"}.get(outcome.result, "lost")
    text = (
        f"Game {outcome.game}: {verb} against {clean_text(outcome.opponent)} "
        f"({clean_text(outcome.reason)}, {len(outcome.plies)} plies)"
    )
    if outcome.note:
        text += f": {clean_text(outcome.note)}"
    if outcome.deal_fault:
        text += f". THE DEAL CHECK FAILED: {outcome.deal_fault}"
    return Notice(kind="game_ended", text=text, outcome=outcome)


def say(news: object) -> None:
    # One write keeps threads from mixing their lines. A closed stderr must not cost a game.
    with suppress(OSError, ValueError, AttributeError):
        sys.stderr.write(f"{news}\n")
