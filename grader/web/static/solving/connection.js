// The editor's requests. It tells an unreachable server from a lost session, and takes up a session
// that the same account has begun in another tab.
class Connection extends EventTarget {
  #token; #address; #slot;

  constructor(form, draftAddress, slot) {
    super();
    [this.#token, this.#address, this.#slot] = [form.elements.csrfmiddlewaretoken, draftAddress, slot];
  }

  // Gives the reply's JSON, or else {trouble}: "unreachable", "signed out" or "another account".
  async post(address, body, options = {}) {
    for (const isLast of [false, true]) {
      body.set(this.#token.name, this.#token.value);
      const reply = await this.#ask(address, { method: "POST", body, ...options });
      if (reply.trouble !== "refused") return reply;
      const session = await this.check();
      if (session.trouble || isLast) return { trouble: session.trouble ?? "unreachable" };
    }
  }

  // Gives the stored draft, and fires "session" with any trouble.
  async check() {
    let reply = await this.#ask(this.#address);
    if (reply.trouble === "refused") reply = { trouble: reply.status === 404 ? "another account" : "signed out" };
    if (!reply.trouble && reply.slot !== this.#slot) reply = { trouble: "another account" };
    if (reply.token) this.#token.value = reply.token;
    if (reply.trouble !== "unreachable") this.dispatchEvent(new CustomEvent("session", { detail: reply.trouble }));
    return reply;
  }

  async #ask(address, options = {}) {
    try {
      const signal = AbortSignal.timeout?.(options.patienceMs ?? grader.patienceMs);
      const reply = await fetch(address, { headers: { "X-Part": "1" }, redirect: "manual", signal, ...options });
      if (reply.headers.get("Content-Type") === "application/json") return await reply.json();
      if (reply.status === 413) return { fault: grader.say("This is too large to send. Remove a large file.") };
      return { trouble: [0, 403, 404].includes(reply.status) ? "refused" : "unreachable", status: reply.status };
    } catch {
      return { trouble: "unreachable" };
    }
  }
}

// Half of an emoji, left by an edit, is no Unicode, and the server would refuse it.
const asJson = (value) => JSON.stringify(value, (_, each) => (typeof each === "string" && each.toWellFormed?.()) || each);
const randomBytes = (count) => crypto.getRandomValues(new Uint8Array(count));
const randomId = () => [...randomBytes(8)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
