// Work that the server does not have yet, kept in this browser until it does. It is encrypted with
"use strict";

// a key that only its account's pages get, since the next student may sit at the same browser.
class BrowserCopy {
  static #PREFIX = "grader-draft ";
  static #KEPT_MS = 30 * 24 * 3600 * 1000;
  static #NONCE_BYTES = 24;
  #slot; #key; #name;

  constructor(slot, key) {
    this.#slot = BrowserCopy.#PREFIX + slot;
    this.#key = Uint8Array.from(key.match(/../g), (pair) => parseInt(pair, 16));
    this.#name = `${this.#slot} ${randomId()}`; // Each tab has its own.
  }

  // Tells whether it could be kept. Storage may be full, or turned off.
  keep(value) {
    try {
      const nonce = randomBytes(BrowserCopy.#NONCE_BYTES);
      const sealed = editorLibraries.xchacha20poly1305(this.#key, nonce).encrypt(new TextEncoder().encode(asJson(value)));
      let text = String.fromCharCode(...nonce);
      for (let at = 0; at < sealed.length; at += 8192) text += String.fromCharCode(...sealed.subarray(at, at + 8192));
      localStorage.setItem(this.#name, `${Date.now()} ${btoa(text)}`);
      return true;
    } catch {
      return false;
    }
  }

  // Lists what earlier pages and other tabs have kept, the newest first.
  found() {
    return this.#entries().flatMap(([name, stored]) => {
      const [time, text] = stored.split(" ");
      try {
        if (!name.startsWith(this.#slot)) {
          if (Date.now() - time > BrowserCopy.#KEPT_MS) this.drop(name);
          return [];
        }
        const bytes = Uint8Array.from(atob(text), (each) => each.charCodeAt(0));
        const cipher = editorLibraries.xchacha20poly1305(this.#key, bytes.subarray(0, BrowserCopy.#NONCE_BYTES));
        return { name, time, ...JSON.parse(new TextDecoder().decode(cipher.decrypt(bytes.subarray(BrowserCopy.#NONCE_BYTES)))) };
      } catch {
        return [];
      }
    }).sort((one, other) => other.time - one.time);
  }

  drop(name = this.#name) {
    if (this.#entries().length) localStorage.removeItem(name);
  }

  #entries() {
    try {
      return Object.entries(localStorage).filter(([name]) => name.startsWith(BrowserCopy.#PREFIX));
    } catch {
      return [];
    }
  }
}
