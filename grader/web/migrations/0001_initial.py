import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Account",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("username", models.CharField(max_length=64, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("roster_id", models.CharField(blank=True, max_length=200)),
                ("is_instructor", models.BooleanField(default=False)),
                ("is_active", models.BooleanField(default=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Contest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("kind", models.CharField(max_length=16)),
                ("problems", models.JSONField(default=list)),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField(null=True)),
                ("freeze_minutes", models.PositiveIntegerField(default=0)),
                ("frozen_since", models.DateTimeField(null=True)),
                ("unfrozen", models.BooleanField(default=False)),
                ("penalty_minutes", models.PositiveIntegerField(default=20)),
                ("shows_scoreboard", models.BooleanField(default=False)),
                ("explains", models.BooleanField(default=False)),
                ("policy", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("problem", models.CharField(max_length=255)),
                ("language", models.CharField(max_length=200)),
                ("file_name", models.CharField(max_length=255)),
                ("trial", models.BooleanField()),
                ("received", models.DateTimeField()),
                ("receipt", models.CharField(max_length=64, unique=True)),
                ("waiting", models.PositiveSmallIntegerField(db_index=True, null=True)),
                ("round", models.PositiveIntegerField(default=1)),
                ("verdict", models.CharField(blank=True, max_length=8)),
                ("score", models.FloatField(default=0)),
                ("max_score", models.FloatField(default=0)),
                ("groups", models.BinaryField(default=b"")),
                ("edition", models.CharField(blank=True, max_length=64)),
                ("worker", models.CharField(blank=True, max_length=255)),
                ("explanation_wanted", models.DateTimeField(db_index=True, null=True)),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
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
            name="Group",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, unique=True)),
            ],
        ),
        migrations.CreateModel(
            name="Announcement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("posted", models.DateTimeField()),
                (
                    "contest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="web.contest"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Details",
            fields=[
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="web.submission",
                    ),
                ),
                ("source", models.BinaryField()),
                ("result", models.BinaryField(default=b"")),
                ("explanation", models.BinaryField(default=b"")),
            ],
        ),
        migrations.AddField(
            model_name="contest",
            name="group",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, to="web.group"
            ),
        ),
        migrations.AddField(
            model_name="account",
            name="groups",
            field=models.ManyToManyField(blank=True, related_name="members", to="web.group"),
        ),
        migrations.CreateModel(
            name="Rejudge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("started", models.DateTimeField()),
                (
                    "contest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="web.contest"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("verdict_before", models.CharField(max_length=8)),
                ("score_before", models.FloatField()),
                ("verdict_after", models.CharField(blank=True, max_length=8)),
                ("score_after", models.FloatField(default=0)),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="web.submission"
                    ),
                ),
                (
                    "rejudge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="web.rejudge"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ExtraTime",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("minutes", models.PositiveIntegerField()),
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
                    models.UniqueConstraint(fields=("contest", "account"), name="one_extra_time")
                ],
            },
        ),
    ]
