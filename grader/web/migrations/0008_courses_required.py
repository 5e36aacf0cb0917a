from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("web", "0007_first_course")]

    operations = [
        migrations.AlterField(
            model_name=name, name="course", field=models.ForeignKey("web.course", models.CASCADE)
        )
        for name in ("contest", "group")
    ]
