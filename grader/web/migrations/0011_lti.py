import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("web", "0010_tokens"),
    ]

    operations = [
        migrations.CreateModel(
            name="LtiContext",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("deployment", models.CharField(max_length=255)),
                ("lms_id", models.CharField(max_length=255)),
                ("title", models.CharField(max_length=200)),
                (
                    "course",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.course"),
                ),
                (
                    "group",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="web.group"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LtiLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lms_id", models.CharField(max_length=255)),
                ("title", models.CharField(max_length=200)),
                ("line_item", models.TextField(blank=True)),
                ("is_tied", models.BooleanField(default=True)),
                ("is_held", models.BooleanField(default=False)),
                (
                    "contest",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="web.contest"
                    ),
                ),
                (
                    "context",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="web.lticontext"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LtiPlatform",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("slug", models.CharField(max_length=32, unique=True)),
                ("private_key", models.TextField()),
                ("public_key", models.TextField()),
                ("issuer", models.TextField(blank=True)),
                ("client_id", models.TextField(blank=True)),
                ("deployments", models.JSONField(default=list)),
                ("auth_url", models.TextField(blank=True)),
                ("token_url", models.TextField(blank=True)),
                ("keys_url", models.TextField(blank=True)),
                ("more_origins", models.JSONField(default=list)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LtiLaunch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("nonce", models.CharField(max_length=64, unique=True)),
                ("ticket", models.CharField(max_length=64, unique=True)),
                ("claims", models.TextField(blank=True)),
                ("made", models.DateTimeField(db_index=True)),
                (
                    "platform",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="web.ltiplatform"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="lticontext",
            name="platform",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, to="web.ltiplatform"
            ),
        ),
        migrations.CreateModel(
            name="LtiUser",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.CharField(max_length=255)),
                ("name", models.CharField(max_length=200)),
                (
                    "account",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("contexts", models.ManyToManyField(to="web.lticontext")),
                (
                    "course",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.course"),
                ),
                (
                    "platform",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="web.ltiplatform"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LtiScore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("points", models.FloatField(null=True)),
                ("most", models.FloatField()),
                ("due", models.DateTimeField(db_index=True, null=True)),
                ("stamp", models.DateTimeField(null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("fault", models.TextField(blank=True)),
                (
                    "link",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="web.ltilink"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="web.ltiuser"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="ltilink",
            constraint=models.UniqueConstraint(fields=("context", "lms_id"), name="one_link"),
        ),
        migrations.AddConstraint(
            model_name="lticontext",
            constraint=models.UniqueConstraint(
                fields=("platform", "deployment", "lms_id"), name="one_context"
            ),
        ),
        migrations.AddConstraint(
            model_name="ltiuser",
            constraint=models.UniqueConstraint(
                fields=("platform", "subject", "course"), name="one_subject"
            ),
        ),
        migrations.AddConstraint(
            model_name="ltiuser",
            constraint=models.UniqueConstraint(
                fields=("platform", "course", "account"), name="one_lti_user"
            ),
        ),
        migrations.AddConstraint(
            model_name="ltiscore",
            constraint=models.UniqueConstraint(fields=("link", "user"), name="one_score"),
        ),
    ]
