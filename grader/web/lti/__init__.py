"""LTI 1.3: launches from an LMS, deep linking, and grades that go back to it.

`calling`, `deep_links`, `sending`, `tool_keys` and `verifying` need the extra `lti`, so they are
imported where they are used. The rest works without it."""
