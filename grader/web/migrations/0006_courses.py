import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("web", "0005_shared_repairs"),
    ]

    operations = [
        migrations.CreateModel(
            name="Category",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                ("weight", models.FloatField(default=1)),
                ("drop_lowest", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Course",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("term", models.CharField(blank=True, max_length=200)),
                ("scale", models.FloatField(default=10)),
                ("join_code", models.CharField(blank=True, max_length=16)),
                ("shows_term", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Criterion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("problem", models.CharField(max_length=255)),
                ("title", models.CharField(max_length=200)),
                ("worth", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("problem", models.CharField(max_length=255)),
                ("saved", models.DateTimeField()),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="ImportedDownload",
            fields=[
                (
                    "contest",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="web.contest",
                    ),
                ),
                ("columns", models.BinaryField()),
                ("withheld", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="LineComment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.TextField()),
                ("line", models.PositiveIntegerField()),
                ("text", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("problem", models.CharField(blank=True, max_length=255)),
                ("author", models.TextField()),
                ("made", models.DateTimeField()),
                ("changes", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("role", models.PositiveSmallIntegerField(default=1)),
                ("used_code", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="ProblemOwner",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
            ],
        ),
        migrations.CreateModel(
            name="ReviewRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("problem", models.CharField(max_length=255)),
                ("last_seen", models.BigIntegerField(default=0)),
                ("shares", models.JSONField(default=dict)),
                ("adjustment", models.FloatField(default=0)),
                ("points", models.FloatField(null=True)),
                ("reason", models.TextField(blank=True)),
                ("comment", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="RosterImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("receipt", models.CharField(max_length=64)),
                ("file_name", models.CharField(max_length=255)),
                ("made", models.DateTimeField()),
                ("changes", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="SavedComment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="TotalOverride",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("share", models.FloatField(null=True)),
                ("reason", models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name="account",
            name="is_admin",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="contest",
            name="is_hidden",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="contest",
            name="late_end",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="contest",
            name="late_penalty",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="contest",
            name="late_per_day",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="contest",
            name="marks_released",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="contest",
            name="most_attempts",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="contest",
            name="weight",
            field=models.FloatField(default=1),
        ),
        migrations.AddField(
            model_name="extratime",
            name="attempts",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="group",
            name="join_code",
            field=models.CharField(blank=True, max_length=16),
        ),
        migrations.AddField(
            model_name="submissionrecord",
            name="failure",
            field=models.CharField(blank=True, default="", max_length=64),
        ),
        migrations.AddField(
            model_name="submissionrecord",
            name="kept_share",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="contest",
            name="group",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.RESTRICT, to="web.group"
            ),
        ),
        migrations.AlterField(
            model_name="group",
            name="name",
            field=models.CharField(max_length=200),
        ),
        migrations.AddIndex(
            model_name="submissionrecord",
            index=models.Index(fields=["contest", "account", "problem"], name="own_submissions"),
        ),
        migrations.AddField(
            model_name="contest",
            name="category",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.RESTRICT, to="web.category"
            ),
        ),
        migrations.AddField(
            model_name="category",
            name="course",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.course"),
        ),
        migrations.AddField(
            model_name="contest",
            name="course",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, to="web.course"
            ),
        ),
        migrations.AddField(
            model_name="group",
            name="course",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, to="web.course"
            ),
        ),
        migrations.AddConstraint(
            model_name="group",
            constraint=models.UniqueConstraint(fields=("course", "name"), name="one_class_name"),
        ),
        migrations.AddField(
            model_name="criterion",
            name="contest",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.contest"),
        ),
        migrations.AddField(
            model_name="draft",
            name="account",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="draft",
            name="contest",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.contest"),
        ),
        migrations.AddField(
            model_name="linecomment",
            name="submission",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, to="web.submissionrecord"
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="contest",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, to="web.contest"
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="course",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.course"),
        ),
        migrations.AddField(
            model_name="logentry",
            name="student",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="account",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="course",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.course"),
        ),
        migrations.AddField(
            model_name="problemowner",
            name="course",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, to="web.course"
            ),
        ),
        migrations.AddField(
            model_name="reviewrecord",
            name="account",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="reviewrecord",
            name="contest",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.contest"),
        ),
        migrations.AddField(
            model_name="rosterimport",
            name="course",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.course"),
        ),
        migrations.AddField(
            model_name="savedcomment",
            name="course",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.course"),
        ),
        migrations.AddField(
            model_name="totaloverride",
            name="account",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="totaloverride",
            name="contest",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, to="web.contest"
            ),
        ),
        migrations.AddField(
            model_name="totaloverride",
            name="course",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.course"),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(
                fields=("account", "contest", "problem"), name="one_draft"
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("course", "account"), name="one_role"),
        ),
        migrations.AddConstraint(
            model_name="problemowner",
            constraint=models.UniqueConstraint(fields=("name", "course"), name="one_owner"),
        ),
        migrations.AddConstraint(
            model_name="reviewrecord",
            constraint=models.UniqueConstraint(
                fields=("contest", "problem", "account"), name="one_review"
            ),
        ),
    ]
