"""Hides secret association rules in a transaction database: a DataFrame in, a DataFrame out.

>>> baskets = [["tea", "jam"]] * 40 + [["tea", "bun"], ["jam", "bun"]] * 30
>>> job = dict(rules=["{tea} => {jam}"], min_support=0.3, min_confidence=0.5)
>>> release = ruleveil.hide(baskets, **job).release
>>> ruleveil.verify(baskets, release, **job).sound
True
"""

from . import _native
from .commands import anonymize, audit, compare, hide, mine, perturb, randomize, select, verify
from .errors import Checkpointed, Error, HidingError, InputError, MachineError
from .results import Result

__version__ = _native.version
__all__ = [
    "Checkpointed",
    "Error",
    "HidingError",
    "InputError",
    "MachineError",
    "Result",
    "anonymize",
    "audit",
    "compare",
    "hide",
    "mine",
    "perturb",
    "randomize",
    "select",
    "verify",
]
