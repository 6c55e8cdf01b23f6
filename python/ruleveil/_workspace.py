"""The private folder through which a call's data, rules and release pass."""

import os
import re
import shutil
import subprocess
import tempfile

from ._ranks import Ranks
from .errors import MachineError

# Removes the folder when its standard input ends, which it does however this process ends.
_CLEANER = 'trap "" HUP INT TERM; read -r _; exec rm -rf -- "$0"'


class Workspace:
    """Making one is collective, and so is `new_file`. All ranks see the same folder."""

    def __init__(self, ranks: Ranks) -> None:
        self._ranks = ranks
        self._cleaner: subprocess.Popen[bytes] | None = None
        self._shown: dict[str, tuple[str, int | None]] = {}
        # On a cluster, each host has a temporary folder of its own, and the hosts share the current one.
        for parent in (None, os.curdir):
            self.folder = ranks.on_root(lambda parent=parent: self._make_folder(parent))  # type: ignore[misc]
            if not ranks.any(not os.path.isdir(self.folder)):
                return
            self.remove()
        raise MachineError("the ranks share neither TMPDIR nor the current folder; set TMPDIR to one that they all see")

    def _make_folder(self, parent: str | None) -> str:
        try:
            folder = os.path.abspath(tempfile.mkdtemp(prefix="ruleveil-", dir=parent))
        except OSError as error:
            raise MachineError(f"cannot make a working folder: {error}; set TMPDIR") from error
        quiet = subprocess.DEVNULL
        self._cleaner = subprocess.Popen(
            ["/bin/sh", "-c", _CLEANER, folder],
            stdin=subprocess.PIPE,
            stdout=quiet,
            stderr=quiet,
            start_new_session=True,
        )
        return folder

    def remove(self) -> None:
        if self._cleaner is not None:
            shutil.rmtree(self.folder, ignore_errors=True)
            self._cleaner.kill()
            self._cleaner.communicate()
            self._cleaner = None

    def path(self, name: str, shown: str, first_row_line: int | None = None) -> str:
        """Messages will speak of the file as `shown`, and of its lines as rows if the first row's line is given."""
        path = os.path.join(self.folder, name)
        self._shown[path] = (shown, first_row_line)
        return path

    def new_file(self, path: str, text: str = "") -> str:
        def write() -> None:
            try:
                with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as file:
                    file.write(text)
            except OSError as error:
                raise MachineError(f"cannot write in {self.folder}: {error.strerror}; set TMPDIR") from error

        self._ranks.on_root(write)
        return path

    def read(self, path: str) -> str:
        """Collective."""

        def read() -> str:
            with open(path, encoding="utf-8", errors="replace") as file:
                return file.read()

        return self._ranks.on_root(read)

    def without_paths(self, message: str) -> str:
        """The message in the caller's terms, who knows nothing of these files."""

        def shown(match: re.Match[str]) -> str:
            name, first_row_line = self._shown[match[1]]
            if match[2] is None or first_row_line is None or int(match[3]) < first_row_line:
                return name + (match[2] or "")
            return f"{name}, row {int(match[3]) - first_row_line}"

        if not self._shown or self.folder not in message:
            return message
        paths = "|".join(map(re.escape, sorted(self._shown, key=len, reverse=True)))
        return re.sub(rf"({paths})(, line (\d+))?", shown, message)
