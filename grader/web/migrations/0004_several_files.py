from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("web", "0003_fill_from_results")]

    operations = [
        migrations.AddField(
            model_name="details", name="files", field=models.BinaryField(default=b"")
        ),
        migrations.AddField(
            model_name="details", name="texts", field=models.BinaryField(default=b"")
        ),
    ]
