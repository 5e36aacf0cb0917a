"""Django's sessions in the database, read by a prepared query."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from grader.web.prepared import prepared


@prepared
def _stored_under(key: str | None) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key)


class SessionStore(db.SessionStore):
    """Django finds it by this name, which is also part of what signs a session."""

    def _get_session_from_db(self) -> Session | None:
        for found in _stored_under(self.session_key):
            if found.expire_date > timezone.now():
                return found
        self._session_key = None
        return None
