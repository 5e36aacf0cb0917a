"""Why a program ran out of time: how its time grows, and which loop it is in."""
