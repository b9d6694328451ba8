"""What a check saw, printed as it goes and counted at the end."""

import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field


class Failure(Exception):
    """A claim that the rest of a scenario depends on did not hold."""


class Interrupted(Exception):
    """The user asked to stop."""


@dataclass
class Report:
    results: list[tuple[str, bool]] = field(default_factory=list)
    started: float = field(default_factory=time.monotonic)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def say(self, text: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - self.started), 60)
        with self.lock:
            print(f"{minutes:3}:{seconds:02}  {text}", flush=True)

    def check(self, claim: str, holds: bool, seen: object) -> None:
        self.results.append((claim, holds))
        self.say(f"ok    {claim}" if holds else f"FAIL  {claim}\n              saw: {seen}")

    def require(self, claim: str, holds: bool, seen: object) -> None:
        self.check(claim, holds, seen)
        if not holds:
            raise Failure(claim)

    def attempt(self, claim: str, work: Callable[[], object]) -> None:
        """Runs `work`, and counts an exception as a failure, so that other checks and the clean-up still run."""
        try:
            work()
        except Failure:
            pass
        except Interrupted:
            self.check(claim, False, "an interruption")
        except Exception as error:
            self.check(claim, False, "".join(traceback.format_exception(error, limit=3)))

    def failures(self) -> list[str]:
        return [claim for claim, holds in self.results if not holds]

    def conclude(self, name: str) -> int:
        """Prints the count, and returns the exit status."""
        failed = len(self.failures())
        print(f"{name}: {len(self.results) - failed} passed, {failed} failed")
        return 1 if failed else 0
