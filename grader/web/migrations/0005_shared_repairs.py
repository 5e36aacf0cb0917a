from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("web", "0004_several_files")]

    operations = [
        migrations.AddField(
            model_name="contest", name="shares_repairs", field=models.BooleanField(default=False)
        ),
    ]
