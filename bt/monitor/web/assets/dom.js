// Small helpers for the page. Text only ever goes in as text.

export const $ = (id) => document.getElementById(id);

/** Makes an element. Children are elements or strings; false and null are left out. */
export function h(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Makes parent's children look like wanted, keeping the elements that are there, so that clicks and selections survive. */
export function patch(parent, wanted) {
  const present = [...parent.childNodes];
  wanted.forEach((next, i) => {
    const old = present[i];
    if (!old) {
      parent.append(next);
    } else if (old.nodeName !== next.nodeName || old.className !== next.className || old.dataset?.key !== next.dataset?.key) {
      old.replaceWith(next);
    } else if (old.nodeType === Node.TEXT_NODE) {
      setText(old, next.textContent);
    } else {
      patch(old, [...next.childNodes]);
    }
  });
  present.slice(wanted.length).forEach((old) => old.remove());
}

export const clamp = (x, least, most) => Math.max(least, Math.min(x, most));

/** Calls move(dx, dy, event) as the pointer drags, and click(event) if it did not. */
export function onDrag(element, move, click) {
  const slack = 4;
  element.addEventListener("pointerdown", (down) => {
    if (down.button !== 0) return;
    let last = down;
    const over = new AbortController();
    element.setPointerCapture(down.pointerId);
    const listen = (type, f) => element.addEventListener(type, f, { signal: over.signal });
    listen("pointermove", (event) => {
      const dx = event.clientX - last.clientX, dy = event.clientY - last.clientY;
      if (last === down && Math.hypot(dx, dy) < slack) return;
      last = event;
      move(dx, dy, event);
    });
    listen("pointerup", (event) => last === down && click(event));
    listen("lostpointercapture", () => over.abort());
  });
}
