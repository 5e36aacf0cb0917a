"""Using pages in Chromium, as people do."""

PATIENT = {"timeout": 60_000}


class Pages:
    """Each has its own cookies. `complaints` has what any of them wrote to its console."""

    def __init__(self, browser, port):
        self._browser, self._port, self.complaints = browser, port, []

    def open(self, path):
        page = self._browser.new_page(locale="en")
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(error))
        page.goto(f"http://127.0.0.1:{self._port}{path}")
        return page


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()
    page.wait_for_load_state()


def fill(page, **texts):
    for label, text in texts.items():
        page.get_by_label(label.replace("_", " "), exact=True).first.fill(text)
