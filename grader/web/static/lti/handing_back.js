// A teacher picks a list in a window of its own, but the LMS awaits the answer in its frame.
{
  const answer = document.getElementById("answer");
  const opening = document.getElementById("opening");
  let opened = null;

  opening?.addEventListener("click", (event) => {
    opened = open(opening.href);
    if (opened) event.preventDefault();
  });

  if (opening) {
    addEventListener("message", ({ origin, source, data }) => {
      if (origin !== location.origin || source !== opened || !data?.token) return;
      answer.action = data.back; // The page's policy lets a form go only to the LMS.
      answer.elements.JWT.value = data.token;
      opened.close();
      answer.submit();
    });
  } else if (answer) {
    const message = { back: answer.action, token: answer.elements.JWT.value };
    // If no frame of ours takes it and closes this window, the button is still there.
    opener?.postMessage(message, location.origin);
  }
}
