import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("web", "0008_courses_required"),
    ]

    operations = [
        migrations.AddField(
            model_name="change",
            name="edition_after",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="change",
            name="edition_before",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="change",
            name="kept_before",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="change",
            name="result_after",
            field=models.BinaryField(default=b""),
        ),
        migrations.AddField(
            model_name="change",
            name="result_before",
            field=models.BinaryField(default=b""),
        ),
        migrations.AddField(
            model_name="contest",
            name="allows_upsolving",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="contest",
            name="allows_virtual",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="contest",
            name="is_public",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="contest",
            name="labels",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="contest",
            name="shows_editorials",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="contest",
            name="window_minutes",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="contest",
            name="withdrawn",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="membership",
            name="institution",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="membership",
            name="is_team",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="membership",
            name="location",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="membership",
            name="members",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="rejudge",
            name="state",
            field=models.CharField(default="applied", max_length=8),
        ),
        migrations.AddField(
            model_name="submissionrecord",
            name="is_ruled",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="submissionrecord",
            name="is_void",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="submissionrecord",
            name="mode",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.CreateModel(
            name="Clarification",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("problem", models.CharField(blank=True, max_length=255)),
                ("question", models.TextField()),
                ("asked", models.DateTimeField()),
                ("answer", models.TextField(blank=True)),
                ("answered", models.DateTimeField(null=True)),
                ("answered_by", models.TextField(blank=True)),
                ("is_public", models.BooleanField(default=False)),
                (
                    "account",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "contest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="web.contest"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="JuryAct",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=16)),
                ("target", models.CharField(max_length=255)),
                ("subject", models.TextField()),
                ("before", models.JSONField(null=True)),
                ("after", models.JSONField(null=True)),
                ("reason", models.TextField(blank=True)),
                ("author", models.TextField()),
                ("made", models.DateTimeField()),
                ("undone_by", models.TextField(blank=True)),
                ("undone", models.DateTimeField(null=True)),
                (
                    "contest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="web.contest"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Balloon",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("problem", models.CharField(max_length=255)),
                ("delivered", models.DateTimeField()),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "contest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="web.contest"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("contest", "account", "problem"), name="one_balloon"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Participation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_guest", models.BooleanField(default=False)),
                ("is_disqualified", models.BooleanField(default=False)),
                ("started", models.DateTimeField(null=True)),
                ("is_virtual", models.BooleanField(default=False)),
                ("answers_read", models.DateTimeField(null=True)),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "contest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="web.contest"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("contest", "account"), name="one_part")
                ],
            },
        ),
    ]
