"""What can go wrong: a class for each of the program's exit statuses."""


class Error(Exception):
    """The base of ruleveil's exceptions. The message names the cause and says what to do."""


class HidingError(Error):
    """A secret could not be hidden, so there is no release."""


class InputError(Error, ValueError):
    """The data, the rules or an option cannot be used."""


class MachineError(Error):
    """The machine failed: it ran out of memory or disk, for example."""


class Checkpointed(Error):
    """SIGUSR1 stopped the search at its checkpoint. The same call goes on from there."""


BY_STATUS: dict[int, type[Error]] = {1: HidingError, 2: InputError, 3: MachineError, 75: Checkpointed}
