"""The project file: creating, recognising and upgrading it, and transactions on it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path, PurePath

from qanom_seq2seq.errors import InputError, QanomError

SCHEMA_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"QNom")
_WAIT_SECONDS = 30

Database = sqlite3.Connection


class ProjectError(QanomError, OSError):
    """A project file cannot be read or written."""


class Project:
    """One SQLite file. Each transaction has its own connection, so threads can share a project.

    The file keeps SQLite's rollback journal. With a write-ahead log, a copy of the file alone could
    lack acknowledged work. A file of an older version is upgraded when it is first written to.
    """

    def __init__(self, path: str | Path, *, create: bool = False) -> None:
        self.path = Path(path)
        if create and not (self.path.exists() and self.path.stat().st_size):
            self.path.touch()
            self.upgrade()
        if not self.path.exists():
            raise InputError(f"{path}: no such project; start it with `qanom annotate {path} add`")
        if not is_project(self.path):
            raise InputError(f"{path} is not an annotation project")
        with self._connect() as db:
            version = _version(db)
        if version > SCHEMA_VERSION:
            raise InputError(
                f"{path} has schema version {version}, and this release reads up to version "
                f"{SCHEMA_VERSION}; upgrade qanom-seq2seq"
            )

    def id(self) -> str:
        with self.reading() as db:
            return db.execute("SELECT id FROM project").fetchone()["id"]

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """One consistent view of the project. An older file is read through an upgraded copy."""
        with self._connect() as db:
            if _version(db) == SCHEMA_VERSION:
                db.execute("BEGIN")
                yield db
                return
            with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
                copy.row_factory = sqlite3.Row
                db.backup(copy)
                _upgrade(copy)
                yield copy

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """A transaction that excludes other writers, and is on disk when the block ends."""
        with self._connect() as db:
            _upgrade(db)
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    def upgrade(self) -> None:
        with self._connect() as db:
            _upgrade(db)

    @contextmanager
    def _connect(self) -> Iterator[Database]:
        address = f"{sqlite_uri(self.path.resolve())}?mode=rw"
        try:
            db = sqlite3.connect(address, _WAIT_SECONDS, isolation_level=None, uri=True)
            with closing(db):
                db.row_factory = sqlite3.Row
                db.execute("PRAGMA synchronous = EXTRA")
                yield db
        except sqlite3.DatabaseError as error:
            raise ProjectError(f"{self.path}: {error}") from error


def sqlite_uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so that of a Windows network share goes into the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def _version(db: Database) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]


def _upgrade(db: Database) -> None:
    """Bring an empty or older file to this version, in one transaction."""
    if _version(db) >= SCHEMA_VERSION:
        return
    db.execute("BEGIN IMMEDIATE")
    # Another process may have got there first. `executescript` would give up the lock.
    if (version := _version(db)) < SCHEMA_VERSION:
        script = _script("schema.sql")
        if version:
            script = _script(f"upgrade_from_{version}.sql").replace("-- schema.sql", script)
        statement = ""
        for line in script.splitlines(keepends=True):
            if sqlite3.complete_statement(statement := statement + line):
                db.execute(statement)
                statement = ""
        db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
    db.execute("COMMIT")


def _script(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def is_project(path: Path) -> bool:
    """Whether a file has the header of a project, of any version."""
    if not path.is_file():
        return False
    # Asking SQLite, since closing a file opened any other way would drop this process's locks.
    try:
        with closing(sqlite3.connect(path, _WAIT_SECONDS)) as db:
            return db.execute("PRAGMA application_id").fetchone() == (_APPLICATION_ID,)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            return False
        raise ProjectError(f"{path}: {error}") from error
