// Shortcuts press the element that carries their key, so every one of them also works without this file.
"use strict";

const isTyping = (element) => element.matches("textarea, select, input:not([type=checkbox])");
const openDecision = () => document.querySelector(".decide details[open]");
const focusInto = (decision) => decision?.querySelector("[data-focus]").focus();

// Keys

function moveInList(step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const current = rows.findIndex((row) => row.closest("tr").contains(document.activeElement));
  rows[Math.min(Math.max(current + step, 0), rows.length - 1)]?.focus();
}

function pressShortcut(event) {
  const { key, target } = event;
  if (key === "j" || key === "k") return moveInList(key === "j" ? 1 : -1);
  if (key === "x") return target.closest("tr")?.querySelector("[type=checkbox]")?.click();
  const element = [...document.querySelectorAll("[data-key]")].find((e) => e.dataset.key.split(" ").includes(key));
  // A key held down would otherwise approve the next request too, unread.
  if (!element || event.repeat) return;
  event.preventDefault();
  if (isTyping(element)) element.focus();
  else element.click();
}

// A reviewer with a form open is writing, wherever the focus has strayed. No key is a shortcut until the form is closed.
function typeInto(decision, event) {
  const { key, target } = event;
  const isPress = key === " " || key === "Enter";
  if (isPress && target.matches("a, button, summary, input") && !target.matches("[data-decides]")) return;
  if (key === "Enter") event.preventDefault();
  if (isPress || key.length === 1) decision.querySelector("textarea").focus();
}

function send(target) {
  const form = openDecision()?.querySelector("form") ?? target.form;
  if (!form || form.matches(".bulk")) return;
  const focused = target.form === form && target.matches("button:not([type=button])") ? target : null;
  form.requestSubmit(focused ?? form.querySelector("button:not([type=button])"));
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  const isSending = key === "Enter" && (event.ctrlKey || event.metaKey);
  if (target.dataset.sentBy && (isSending || (key === "Enter" && target.matches("input")))) {
    // The browser would press the form's first button, whichever box the words are in.
    event.preventDefault();
    document.getElementById(target.dataset.sentBy).click();
  } else if (isSending && (target.form || openDecision())) {
    event.preventDefault();
    if (!event.repeat) send(target);
  } else if (key === "Escape") {
    openDecision()?.removeAttribute("open");
    target.blur();
  } else if (!isTyping(target) && !event.ctrlKey && !event.metaKey && !event.altKey) {
    if (openDecision()) typeInto(openDecision(), event);
    else pressShortcut(event);
  }
});

// Clicks

document.addEventListener("click", (event) => {
  const { target } = event;
  const summary = target.closest(".decide summary");
  // The second half of a double click would close the form that the first opened, or land on the next request's button.
  const isSecondClick = event.detail > 1;
  if (summary) {
    // Opened here and not by the browser, which would do it only after the next key might have been pressed.
    event.preventDefault();
    if (!isSecondClick) summary.parentElement.open = !summary.parentElement.open;
    focusInto(openDecision());
  } else if (isSecondClick && target.closest(".decide button, [data-decides]")) {
    event.preventDefault();
  }
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
});

// A form also opens when the page comes back with a refused decision, or when find-in-page reaches into it.
document.addEventListener(
  "toggle",
  ({ target }) => target === openDecision() && !target.contains(document.activeElement) && focusInto(target),
  true,
);
focusInto(openDecision());
for (const box of document.querySelectorAll(".decide textarea")) box.selectionStart = box.value.length;

// The query designer offers the values of whichever field a filter names.
document.addEventListener("change", ({ target }) => {
  if (!target.matches(".condition [name=field]")) return;
  target.parentElement.querySelector("[name=value]").setAttribute("list", `values-of-${target.value}`);
});

// Polling

// A request left open on an idle screen goes back to the other reviewers.
let lastActive = Date.now();
for (const type of ["keydown", "pointermove", "scroll"]) {
  addEventListener(type, () => (lastActive = Date.now()), { passive: true });
}
document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.matches("[data-renews]") && Date.now() - lastActive > 5 * 60 * 1000) event.preventDefault();
});

const isSignedOut = (xhr) => xhr.status === 403 || /\/sign-in\/(\?|$)/.test(xhr.responseURL);

// When the session ends, a poll is answered with the sign-in page, which belongs in the window and not in the list.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (!isSignedOut(event.detail.xhr)) return;
  event.detail.shouldSwap = false;
  if (!document.querySelector("[data-renews], .bulk :checked")) location.reload();
});

let lastAnswer = new Date();
document.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  const unreachable = document.querySelector("[data-unreachable]");
  if (!unreachable) return;
  unreachable.hidden = xhr.status > 0 && xhr.status < 500;
  if (unreachable.hidden) lastAnswer = new Date();
  unreachable.querySelector("time").textContent = lastAnswer.toLocaleTimeString();
  document.querySelector("[data-signed-out]").hidden = !isSignedOut(xhr);
});
