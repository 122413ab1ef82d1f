"""The error by which any part of the process tells its host what to mend."""


class SetupProblem(Exception):
    """Something that whoever hosts the bot has to mend. It is shown as plain lines, without a traceback."""

    def __init__(self, what: str, remedy: str) -> None:
        super().__init__(f"{what}\n{remedy}")
