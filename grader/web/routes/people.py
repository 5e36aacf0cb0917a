"""The addresses for signing in, and for accounts and courses."""

from grader.web.routes.table import ANYBODY, COURSE, INSTRUCTORS, SIGNED_IN, STUDENT, TEACHER, Route
from grader.web.views import accounts, assets, courses, entry, people, rosters, tokens

_CLASS = COURSE + "classes/<key:number>/"
# fmt: off
ROUTES = (
    Route(ANYBODY, "asset", "assets/<name>", assets.asset),
    Route(ANYBODY, "setup", "setup/<token>", entry.setup, entry.setup),
    Route(ANYBODY, "sign_in", "sign-in", entry.sign_in, entry.sign_in),
    Route(ANYBODY, "sign_out", "sign-out", post=entry.sign_out),
    Route(ANYBODY, "join", "join", people.join, people.join),
    Route(SIGNED_IN, "home", "", courses.home),
    Route(SIGNED_IN, "password", "password", entry.password, entry.password),
    Route(SIGNED_IN, "tokens", "tokens/", tokens.listing, tokens.listing),
    Route(SIGNED_IN, "revoke_token", "tokens/<key:number>/revoke", post=tokens.revoke),

    Route(INSTRUCTORS, "accounts", "accounts/", accounts.listing),
    Route(INSTRUCTORS, "slips", "accounts/slips/<slug:key>", accounts.slips),
    Route(INSTRUCTORS, "passwords", "accounts/passwords", post=accounts.passwords),
    Route(INSTRUCTORS, "account", "accounts/<key:number>", accounts.edit, accounts.edit),
    Route(INSTRUCTORS, "delete_account", "accounts/<key:number>/delete", post=accounts.delete),
    Route(TEACHER, "roster_in_newest", "accounts/roster", rosters.upload, rosters.upload),
    Route(TEACHER, "new_account_in_newest", "accounts/new", accounts.create, accounts.create),

    Route(INSTRUCTORS, "new_course", "courses/new", courses.create, courses.create),
    Route(STUDENT, "course", COURSE, courses.overview),
    Route(STUDENT, "joined", COURSE + "joined", people.joined),
    Route(TEACHER, "course_settings", COURSE + "settings", courses.settings, courses.settings),
    Route(TEACHER, "copy_course", COURSE + "copy", courses.copy, courses.copy),
    Route(TEACHER, "delete_course", COURSE + "delete", post=courses.delete),
    Route(TEACHER, "people", COURSE + "people/", people.people, people.change_members),
    Route(TEACHER, "new_account", COURSE + "people/new", accounts.create, accounts.create),
    Route(TEACHER, "give_role", COURSE + "people/role", post=people.give_role),
    Route(TEACHER, "roster", COURSE + "rosters/", rosters.upload, rosters.upload),
    Route(TEACHER, "undo_roster", COURSE + "rosters/<key:number>/undo", post=rosters.undo),
    Route(TEACHER, "course_code", COURSE + "code", post=people.join_code),
    Route(TEACHER, "new_class", COURSE + "classes/", post=people.name_class),
    Route(TEACHER, "rename_class", _CLASS + "rename", post=people.name_class),
    Route(TEACHER, "remove_class", _CLASS + "remove", post=people.remove_class),
    Route(TEACHER, "class_code", _CLASS + "code", post=people.join_code),
)
# fmt: on
