"""Put all that a server had before there were courses into one."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations

from grader.model.messages import msg

_STUDENT, _TEACHER = 1, 3


def make_first_course(apps: Apps, _: object) -> None:
    def table(name: str) -> Any:
        return apps.get_model("web", name).objects

    if not table("Account").exists():
        return
    course = table("Course").create(name=str(msg("My course")))
    category = table("Category").create(course=course)
    table("Group").update(course=course)
    table("Contest").update(course=course, category=category)
    # Every instructor could change every account.
    table("Account").filter(is_instructor=True).update(is_admin=True)
    table("Membership").bulk_create(
        table("Membership").model(
            course=course, account=account, role=_TEACHER if account.is_instructor else _STUDENT
        )
        for account in table("Account").all()
    )


class Migration(migrations.Migration):
    dependencies = [("web", "0006_courses")]

    operations = [migrations.RunPython(make_first_course, migrations.RunPython.noop)]
