"""People's names and logins."""

import hashlib
import secrets

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.fields import one_spelling
from qanom_seq2seq.web.annotation import claims
from qanom_seq2seq.web.annotation.project import Project

MAX_NAME_LENGTH = 80


def check_name(typed: str) -> str:
    """The one spelling of a name, so that "Ada " and "ada" are not two annotators."""
    name = one_spelling(typed)
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise InputError(f"a name has 1 to {MAX_NAME_LENGTH} printable characters")
    return name


def grant_login(project: Project, name: str) -> str:
    """Give a person a new password, and return it. The project keeps only its hash."""
    password = secrets.token_hex(12)
    with project.writing() as db:
        db.execute("REPLACE INTO logins VALUES (?, ?)", (check_name(name), _hash(password)))
    return password


def revoke_login(project: Project, name: str) -> None:
    """The project goes on requiring logins, even when this was the last one."""
    with project.writing() as db:
        query = "UPDATE logins SET password_sha256 = NULL WHERE person = ?"
        if not db.execute(query, (check_name(name),)).rowcount:
            raise InputError(f"{name!r} has no login")
        claims.release_all(db, check_name(name))


def logins(project: Project) -> dict[str, str | None]:
    """The hash of each person's password, or None if their login was revoked."""
    with project.reading() as db:
        return dict(db.execute("SELECT person, password_sha256 FROM logins"))


def verified_hash(project: Project, name: str, password: str) -> str | None:
    """The password's hash, if it is this person's password."""
    try:
        expected = logins(project).get(check_name(name))
    except InputError:
        return None
    is_right = expected and secrets.compare_digest(expected, _hash(password.strip()))
    return expected if is_right else None


def _hash(password: str) -> str:
    # Passwords are 96 random bits, never chosen by people, so a fast unsalted hash is enough.
    return hashlib.sha256(password.encode()).hexdigest()
