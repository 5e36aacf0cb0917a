// Changes a part of the page into its new version, and touches only what differs. So the focus, a
// selection, an open <details> and a scrolled box all stay as the reader has them.
{
  const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
  const wholeOf = (node) => (isElement(node) ? node.outerHTML : `${node.nodeName} ${node.data}`);

  // What tells an element from its siblings, even when its content has changed.
  function identityOf(node) {
    if (!isElement(node)) return node.nodeName;
    const own = node.id || node.dataset.key
      || (node.matches("tr") && node.querySelector("a")?.getAttribute("href"))
      || (node.matches("details") && node.querySelector("summary")?.firstChild?.textContent);
    return `${node.nodeName} ${own || ""}`;
  }

  // Gives each fresh node the old one that it continues, if there is one.
  function pairUp(old, fresh) {
    const pairs = new Map(), free = new Set(old);
    const classed = (node) => `${identityOf(node)} ${node.className}`;
    for (const keyOf of [wholeOf, classed, identityOf]) {
      const byKey = new Map();
      for (const node of free) {
        const key = keyOf(node);
        (byKey.get(key) ?? byKey.set(key, []).get(key)).push(node);
      }
      for (const node of fresh) {
        const match = !pairs.has(node) && byKey.get(keyOf(node))?.shift();
        if (match && free.delete(match)) pairs.set(node, match);
      }
    }
    free.forEach((node) => node.remove());
    return pairs;
  }

  function update(node, fresh) {
    if (node.isEqualNode(fresh)) return;
    if (!isElement(node)) return void (node.data = fresh.data);
    for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (name === "open" || value === node.getAttribute(name)) continue;
      if (value === null) node.removeAttribute(name);
      else node.setAttribute(name, value);
    }
    if (!node.dataset.until) morph(node, fresh);
  }

  function isInUse(node) {
    const selection = getSelection();
    return node.contains(document.activeElement) || (!selection.isCollapsed && selection.containsNode(node, true));
  }

  function morph(parent, freshParent) {
    const fresh = [...freshParent.childNodes], pairs = pairUp([...parent.childNodes], fresh);
    let next = parent.firstChild;
    for (const each of fresh) {
      const node = pairs.get(each);
      // Moving an element resets it. So the nodes in its way are passed over, and moved in their turn.
      if (node && isElement(node) && node !== next) {
        let ahead = next;
        while (ahead && ahead !== node && (!isElement(ahead) || isInUse(node))) ahead = ahead.nextSibling;
        if (ahead === node) next = node;
      }
      if (node && node === next) next = node.nextSibling;
      else parent.insertBefore(node ?? each, next);
      if (node) update(node, each);
    }
  }

  grader.morph = (part, html) => {
    const focused = part.contains(document.activeElement) && document.activeElement;
    morph(part, grader.element("template", { innerHTML: html }).content);
    if (!focused || focused === document.activeElement) return;
    // What had the focus is gone. The keyboard goes on from the same link, or from this part.
    const href = focused.getAttribute("href");
    const same = href && [...part.querySelectorAll("a")].find((link) => link.getAttribute("href") === href);
    if (!same && !part.hasAttribute("tabindex")) part.tabIndex = -1;
    (same || part).focus({ preventScroll: true });
  };
}
