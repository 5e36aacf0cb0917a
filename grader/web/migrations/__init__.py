"""Made by Django's makemigrations. One that was released is never edited."""
