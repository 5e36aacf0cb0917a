"""Other systems' packages, in and out."""
