"""Who a request comes from. A session lasts only as long as the password that opened it."""

from qanom_seq2seq.errors import InputError, QanomError
from qanom_seq2seq.web.annotation import people
from qanom_seq2seq.web.annotation.project import Project


class IdentityError(QanomError):
    """The page must ask again who is there: for a "name" or a "login", or after a "change"."""

    def __init__(self, message: str, needs: str) -> None:
        super().__init__(message)
        self.needs = needs


class Sessions:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.has_logins = bool(people.logins(project))
        self.tokens: dict[str, str] = {}
        """The name typed for each session cookie. The server adds and removes them."""
        self._hashes: dict[str, str] = {}

    def log_in(self, name: str, password: str) -> bool:
        """Whether the password is right. If it is a new one, the old one's sessions end."""
        hashed = people.verified_hash(self.project, name, password)
        if hashed is None:
            return False
        person = people.check_name(name)
        if self._hashes.get(person) != hashed:
            for token, typed in list(self.tokens.items()):
                if people.check_name(typed) == person:
                    self.tokens.pop(token, None)
            self._hashes[person] = hashed
        return True

    def person(self, login: str | None, stated_name: str | None) -> str:
        """Who is logged in or, in a project without logins, who they say they are."""
        logins = people.logins(self.project)
        if logins and not self.has_logins:
            raise QanomError("this project now has logins: restart `qanom annotate`")
        if not self.has_logins:
            try:
                return people.check_name(stated_name or "")
            except InputError as error:
                raise IdentityError(str(error), "name") from error
        if login is None:
            raise IdentityError("your login has ended", "login")
        person = people.check_name(login)
        if not logins.get(person):
            raise IdentityError("your login has been revoked", "login")
        if logins[person] != self._hashes.get(person):
            raise IdentityError("you have been given a new password", "login")
        return person
