"""What `doctor` prints: a line for each step, and under a fault what to mend."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.problems import SetupProblem


class Findings:
    """Prints each check's result, and remembers whether any has failed."""

    def __init__(self) -> None:
        self.healthy = True

    def ok(self, step: str, finding: str) -> None:
        """Print that a step passed."""
        _print("ok  ", step, finding)

    def warn(self, step: str, finding: str) -> None:
        """Report something that the bot works with, and that the host may well have meant."""
        _print("warn", step, finding)

    def fail(self, step: str, problem: SetupProblem) -> None:
        """Print that a step failed, and mark the whole check as unhealthy."""
        self.healthy = False
        _print("FAIL", step, str(problem))

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        """Run one check. A `SetupProblem` inside it is reported as its failure, and the other checks go on."""
        try:
            yield
        except SetupProblem as problem:
            self.fail(name, problem)


def _print(verdict: str, step: str, finding: str) -> None:
    print(f"{verdict} {step}: " + finding.replace("\n", "\n     "), flush=True)
