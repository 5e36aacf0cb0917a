"""The addresses for signing in, and for accounts and courses."""

from grader.web.routes.table import ANYBODY, INSTRUCTORS, SIGNED_IN, TEACHER, Route
from grader.web.views import accounts, assets, contests, entry

# fmt: off
ROUTES = (
    Route(ANYBODY, "asset", "assets/<name>", assets.asset),
    Route(ANYBODY, "setup", "setup/<token>", entry.setup, entry.setup),
    Route(ANYBODY, "sign_in", "sign-in", entry.sign_in, entry.sign_in),
    Route(ANYBODY, "sign_out", "sign-out", post=entry.sign_out),
    Route(SIGNED_IN, "home", "", contests.home),
    Route(SIGNED_IN, "password", "password", entry.password, entry.password),

    Route(INSTRUCTORS, "accounts", "accounts/", accounts.listing),
    Route(TEACHER, "roster", "accounts/roster", accounts.roster, accounts.roster),
    Route(TEACHER, "new_account", "accounts/new", accounts.create, accounts.create),
    Route(INSTRUCTORS, "slips", "accounts/slips/<slug:key>", accounts.slips),
    Route(INSTRUCTORS, "passwords", "accounts/passwords", post=accounts.passwords),
    Route(INSTRUCTORS, "account", "accounts/<key:number>", accounts.edit, accounts.edit),
    Route(INSTRUCTORS, "delete_account", "accounts/<key:number>/delete", post=accounts.delete),
)
# fmt: on
