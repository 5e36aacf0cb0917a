"""The HTTP API. Like the pages, it asks `access` what is allowed, and writes through `services`."""
