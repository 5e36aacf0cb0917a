"""The workspace's problems, as the server holds them."""
