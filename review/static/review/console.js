// Shortcuts press the element that carries their key, so every one of them also works without this file.
"use strict";

const isTyping = (element) => element.matches("textarea, select, input:not([type=checkbox])");

function moveInList(step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const current = rows.findIndex((row) => row.closest("tr").contains(document.activeElement));
  rows[Math.min(Math.max(current + step, 0), rows.length - 1)]?.focus();
}

function press(element) {
  const panel = element.closest("details");
  if (panel) {
    panel.open = true;
    panel.querySelector("[data-focus]").focus();
  } else if (isTyping(element)) {
    element.focus();
  } else {
    element.click();
  }
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.form && !target.form.matches(".bulk")) {
    target.form.requestSubmit(target.form.querySelector("button:not([type=button])"));
    return;
  }
  if (key === "Escape") {
    target.closest("details")?.removeAttribute("open");
    target.blur();
    return;
  }
  // Inside an open form, a stray letter must not decide the request.
  const isBusy = isTyping(target) || target.closest("details form") || document.querySelector("dialog[open]");
  if (isBusy || event.ctrlKey || event.metaKey || event.altKey) return;

  if (key === "j" || key === "k") return moveInList(key === "j" ? 1 : -1);
  if (key === "x") return target.closest("tr")?.querySelector("[type=checkbox]")?.click();
  const element = [...document.querySelectorAll("[data-key]")].find((e) => e.dataset.key.split(" ").includes(key));
  // A key held down would otherwise approve the next request too, unread.
  if (element && !event.repeat) {
    event.preventDefault();
    press(element);
  }
});

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
});

// A request left open on an idle screen goes back to the other reviewers.
let lastActive = Date.now();
for (const type of ["keydown", "pointermove", "scroll"]) {
  addEventListener(type, () => (lastActive = Date.now()), { passive: true });
}
document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.matches("[data-renews]") && Date.now() - lastActive > 5 * 60 * 1000) event.preventDefault();
});

// When the session ends, a poll is answered with the sign-in page, which belongs in the window and not in the list.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (new URL(event.detail.xhr.responseURL).pathname.endsWith("/sign-in/")) {
    event.preventDefault();
    if (!event.target.matches("[data-renews]")) location.reload();
  }
});
