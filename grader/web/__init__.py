"""The online judge. Only `commands` and what it imports may load before Django is set up."""
