"""Why a submission fails: a small input that shows it, and the name of the mistake."""
