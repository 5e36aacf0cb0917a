"""Django's settings, but for those that depend on the command."""

from grader.web.limits import REQUEST_BYTES, REQUEST_FILES, SHORTEST_PASSWORD

INSTALLED_APPS = [
    "django.contrib.contenttypes",
    "django.contrib.auth",
    "django.contrib.sessions",
    "grader.web",
]
MIDDLEWARE = [
    "grader.web.middleware.for_every_page",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
]
ROOT_URLCONF = "grader.web.routes"
FORM_RENDERER = "grader.web.forms.rendering.WidgetRenderer"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"  # of what is stored. Pages use the machine's, as `grader class` does.
LOGGING_CONFIG = None

AUTH_USER_MODEL = "web.Account"
PASSWORD_HASHERS = ["grader.web.passwords.Hasher"]
_VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": SHORTEST_PASSWORD}},
    {"NAME": f"{_VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATORS}.NumericPasswordValidator"},
]

# Ours: whether requests in the clear are turned away, and where to, if not to the same host.
HTTPS_ONLY = False
HTTPS_ORIGIN = ""
LOOPBACK_ONLY = False  # Ours too: no other machine can reach the server.

SESSION_ENGINE = "grader.web.session_store"
SESSION_COOKIE_NAME = "grader_session"
SESSION_COOKIE_AGE = 24 * 60 * 60
SESSION_EXPIRE_AT_BROWSER_CLOSE = True  # The next class uses the same machines.
CSRF_COOKIE_NAME = "grader_csrf"
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "grader.web.views.errors.stale_form"

DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = REQUEST_BYTES
DATA_UPLOAD_MAX_NUMBER_FILES = 2 * REQUEST_FILES  # multipart.py stops sooner, and keeps the form.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # The contest's form has two for each problem.
