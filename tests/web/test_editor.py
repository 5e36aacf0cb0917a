"""In Chromium: the editor's tabs, notes and drafts, and live parts that leave the reader alone."""

from playwright.sync_api import expect

from serving import PROJECT

PATIENT = {"timeout": 60_000}


def test_work_in_the_editor_is_judged_in_place_and_never_lost(school, browser):
    [ana, bia], contest = school.students(2), school.contest()
    home, complaints = f"http://127.0.0.1:{school.server.port}", []
    context = browser.new_context(locale="en", base_url=home)
    context.on("weberror", lambda error: complaints.append(error.error))
    context.on("console", lambda said: "Policy" in said.text and complaints.append(said.text))
    page = context.new_page()
    box, keys = page.get_by_role("textbox", name="Your code"), page.keyboard

    def enter(student):
        context.clear_cookies()
        context.add_cookies(
            [{"name": k, "value": v, "url": home} for k, v in student.cookies.items()]
        )
        page.goto(contest + "problems/soma")

    def press(name, where=page):
        where.get_by_role("button", name=name, exact=True).click()

    enter(ana)
    box.fill(PROJECT["main.py"])
    page.get_by_label("Language").select_option("python")
    press("New file")
    keys.type("conta.py\ndef mais(a, b):\nreturn a + c")
    keys.press("Escape")
    keys.press("Tab")
    expect(page.get_by_role("button", name="Submit")).to_be_focused()
    page.get_by_role("tab", name="main.py").click()
    press("Try on the samples")
    expect(box.locator(".cm-line.error")).to_have_text("    return a + c", **PATIENT)
    assert "NameError" in box.locator(".error").get_attribute("data-note")
    press("conta.py, line 2")
    keys.press("Backspace")
    keys.type("b")
    expect(box.locator(".error")).to_have_count(0)
    press("Submit")
    expect(page.locator(".outcome")).to_contain_text("100 / 100", **PATIENT)
    expect(page.locator("#recent tbody tr")).to_have_count(2)

    kept = page.evaluate("""() => {
        const part = document.getElementById("verdict"), html = part.innerHTML;
        const fold = part.querySelector("details"), summary = fold.querySelector("summary");
        fold.open = true;
        summary.focus();
        getSelection().selectAllChildren(summary.firstChild);
        grader.morph(part, "<p>New</p>" + html.replace("1 of 1", "2 of 2"));
        return [fold.open, document.activeElement === summary, String(getSelection()), summary.textContent.includes("2 of 2")];
    }""")
    assert kept == [True, True, "Samples", True]

    # With the server out of reach, the work waits in the browser, where the next student cannot read it.
    context.route("**/draft", lambda route: route.abort())
    page.get_by_role("tab", name="main.py").click()
    box.fill("# whispered")
    keys.press("Control+s")
    expect(page.locator("[data-draft-state]")).to_contain_text("kept in this browser")
    enter(bia)
    context.unroute("**/draft")
    expect(box).to_have_text("")
    [stored] = page.evaluate("Object.values(localStorage).map(each => atob(each.split(' ')[1]))")
    assert "whispered" not in stored
    enter(ana)
    expect(box).to_have_text("# whispered")
    expect(page.locator("[data-draft-state]")).to_have_text("Draft saved")
    page.get_by_label("Language").select_option("c")
    expect(page.get_by_role("tab")).to_have_text(["main.c"])
    page.reload()
    page.get_by_label("Language").select_option("python")
    expect(page.get_by_role("tab")).to_have_text(["main.py", "conta.py"])
    keys.press("Control+s")
    expect(page.locator("[data-draft-state]")).to_have_text("Draft saved")

    other = context.new_page()
    other.goto(page.url)
    other.get_by_role("textbox", name="Your code").fill("# newer")
    other.keyboard.press("Control+s")
    expect(other.locator("[data-draft-state]")).to_have_text("Draft saved")
    box.fill("# older")
    keys.press("Control+s")
    press("Open the other version")
    expect(box).to_have_text("# newer")
    expect(page.locator("[data-earlier] pre")).to_have_text("# older")

    context.clear_cookies()
    box.fill("# after the session")
    keys.press("Control+s")
    expect(page.locator("#signed-out")).to_be_visible()
    expect(box).to_be_hidden()
    enter(ana)
    expect(box).to_have_text("# after the session")
    assert complaints == []
