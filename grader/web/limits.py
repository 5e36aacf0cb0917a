"""What the online judge allows. docs/serve.md states each figure."""

from grader.model.limits import MIB

REQUEST_BYTES = 8 * MIB
REQUEST_FILES = 2000
UPLOAD_BYTES = 256 * MIB  # for a teacher's package or graded download
DISCARDED_BYTES = 8192 * MIB  # Up to here, a request that is too large is heard out, and answered.
CONNECTIONS = 4000
SUBMISSIONS_A_MINUTE = 10  # for one account; as many again on the samples
RUNS_A_MINUTE = 20  # on an account's own input
RUNS_WAITING = 500
RUNS_KEPT = 3  # for one account
RUNS_KEPT_MINUTES = 15
OWN_INPUT_KIB = 256
DRAFT_BYTES = 3 * MIB  # and as many again for its earlier versions
EARLIER_VERSIONS = 10
SIGN_IN_WINDOW_S = 300
FAILURES_FOR_ACCOUNT_AT_ADDRESS = 10
FAILURES_FOR_ACCOUNT = 100
FAILURES_AT_ADDRESS = 500  # A whole school may share one address.
SHORTEST_PASSWORD = 10
LONGEST_PASSWORD = 200
LONGEST_USERNAME = 64
LONGEST_NAME = 200
LONGEST_ANNOUNCEMENT = 5000
SLIPS_MINUTES = 60
ROSTER_ROWS = 2000
COURSE_MEMBERS = 10_000  # Past that, a code lets nobody in.
LONGEST_COMMENT = 10_000
HELD_FILES, HELD_MINUTES = 5, 60  # for one teacher
STUCK_AFTER = 3  # submissions
LONGEST_QUESTION, OPEN_QUESTIONS = 2000, 5  # for one competitor
MOST_ATTEMPTS = 10_000
RUBRIC_LINES = 30
NEW_LINE_COMMENTS = 200  # in one save
MOST_MINUTES = 366 * 24 * 60
TOKENS = 20  # for one account
API_REQUESTS_A_MINUTE = 1200  # for one account
API_PAGE, LARGEST_API_PAGE = 100, 1000
LONGEST_LTI_ID, LONGEST_URL = 255, 2000
LTI_PLATFORMS = 50  # for one instructor
LTI_LOGIN_MINUTES, LTI_LAUNCH_MINUTES = 10, 30  # for the LMS to answer, and then for its user
LTI_CLOCK_S = 60  # by which an LMS's clock may differ
LTI_CALL_S, LTI_REPLY_BYTES = 10, 256 * 1024
