"""A problem's test data, made from its plan and kept up to date."""
