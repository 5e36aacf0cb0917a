"""The record of forms that must be carried out only once."""

from datetime import datetime

from django.db import models


class Receipt(models.Model):
    """A form that was carried out, and must not be carried out again if it is resent."""

    key = models.CharField(max_length=64, primary_key=True)
    received = models.DateTimeField()

    @classmethod
    def add_if_new(cls, key: str, now: datetime) -> bool:
        """Store a form's receipt, and tell whether it is new. Call it in the transaction that
        carries the form out, so that a failure leaves no receipt."""
        return cls.objects.get_or_create(key=key, defaults={"received": now})[1]
