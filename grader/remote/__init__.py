"""The HTTP API's types, which the server shares, and the client that a student's terminal uses."""
