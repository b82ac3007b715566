// The console's keys, clicks, sending and polling. A shortcut clicks the element whose `data-key` lists it.
//
// People type into the wrong window, so typing must decide nothing:
// - A button marked `data-decides` answers to a click or Ctrl+Enter, and never to Enter or Space.
// - No shortcut works straight after another key.
// - A shortcut that leaves the page acts only if no key follows it. If it decides, it also waits after the page appears.
"use strict";

const PAUSE_BEFORE_MS = 1000;
const PAUSE_AFTER_MS = 400;
const MODIFIES_OR_SCROLLS = /^(Shift|Control|Alt|Meta|Arrow|Page|Home|End)/;

const takesText = (element) => element.matches("textarea, select, input:not([type=checkbox])");
const openDecision = () => document.querySelector(".decide details[open]");
const focusInto = (decision) => decision?.querySelector("[data-focus]").focus();

// Keys

let lastKeyAt = -Infinity;
let appearedAt = performance.now();
let pendingShortcut, hintTimer;

const isRecent = (moment) => performance.now() - moment < PAUSE_BEFORE_MS;

addEventListener("focus", () => (appearedAt = performance.now()));
addEventListener("pointerdown", () => clearTimeout(pendingShortcut));

function showHint(text) {
  const hint = document.getElementById("key-hint");
  hint.textContent = text;
  clearTimeout(hintTimer);
  hintTimer = setTimeout(() => (hint.textContent = ""), 3000);
}

function moveInList(step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const current = rows.findIndex((row) => row.closest("tr").contains(document.activeElement));
  rows[Math.min(Math.max(current + step, 0), rows.length - 1)]?.focus();
}

function pressShortcut(event, followsAnotherKey) {
  const { key, target } = event;
  if (key === "j" || key === "k") return moveInList(key === "j" ? 1 : -1);
  if (key === "x") return target.closest("tr")?.querySelector("[type=checkbox]")?.click();
  const element = [...document.querySelectorAll("[data-key]")].find((e) => e.dataset.key.split(" ").includes(key));
  if (!element || event.repeat) return;
  event.preventDefault();
  if (followsAnotherKey || (element.matches("[data-decides]") && isRecent(appearedAt))) {
    showHint("That key came too soon, and did nothing. Wait a second, then press it alone.");
  } else if (takesText(element)) {
    element.focus();
  } else if (element.matches("button:not([type=button]), a.button")) {
    pendingShortcut = setTimeout(() => element.click(), PAUSE_AFTER_MS);
  } else {
    element.click();
  }
}

// Whether the browser would send a decision for this key. For Enter on a tick box or a list, it sends the whole form.
function wouldSendDecision({ key, target }) {
  if (target.matches("[data-decides]")) return key === "Enter" || key === " ";
  return key === "Enter" && target.matches("input, select") && Boolean(target.form?.querySelector("[data-decides]"));
}

// While a form is open, letters go into its text box, wherever the focus has strayed.
function typeInto(decision, event) {
  const { key, target } = event;
  const isPress = key === " " || key === "Enter";
  if (isPress && target.matches("a, button, summary, input")) return;
  if (key === "Enter") event.preventDefault();
  if (isPress || key.length === 1) decision.querySelector("textarea").focus();
}

// Ctrl+Enter sends the open form, or else presses the button that has the focus. It never guesses between decisions.
function send(target) {
  const focused = target.matches("button") ? target : null;
  const first = target.form?.querySelector("button:not([type=button], [data-decides])");
  (openDecision()?.querySelector("[data-decides]") ?? focused ?? first)?.click();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const followsAnotherKey = isRecent(lastKeyAt);
  clearTimeout(pendingShortcut);
  if (key === "Escape") lastKeyAt = -Infinity;
  else if (!MODIFIES_OR_SCROLLS.test(key)) lastKeyAt = performance.now();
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
  } else if (wouldSendDecision(event)) {
    event.preventDefault();
    showHint("To send this, click its button or press Ctrl+Enter on it.");
  } else if (!takesText(target) && !event.ctrlKey && !event.metaKey && !event.altKey) {
    if (openDecision()) typeInto(openDecision(), event);
    else pressShortcut(event, followsAnotherKey);
  }
});

// A button is pressed when Space comes up, and not every browser remembers that its going down was cancelled.
document.addEventListener("keyup", (event) => wouldSendDecision(event) && event.preventDefault());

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

// Sending

// A decision with a text box is sent in the background, so that what was typed stays if it does not arrive. A refused
// one has changed nothing, and the browser then sends it again to show the page that says why.
const SEND_WITHIN_MS = 20_000;
let sending = "nothing";

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  const isWrittenDecision = submitter?.matches("[data-decides]") && form.querySelector("textarea, [name=note]");
  if (!isWrittenDecision || sending === "by the browser") return;
  event.preventDefault();
  if (sending === "in the background") return;
  sending = "in the background";
  const reply = await fetch(form.getAttribute("action") ?? location.href, {
    method: "POST",
    body: new URLSearchParams(new FormData(form, submitter)),
    headers: { "X-Sent-By-Script": "1" },
    redirect: "manual",
    signal: AbortSignal.timeout(SEND_WITHIN_MS),
  }).catch(() => null);
  if (!reply || reply.status >= 500) {
    showNotSent(form);
  } else if (reply.headers.has("X-Next-Page")) {
    location.assign(reply.headers.get("X-Next-Page"));
  } else {
    sending = "by the browser";
    form.requestSubmit(submitter);
  }
  sending = "nothing";
});

function showNotSent(form) {
  document.querySelector("[data-not-sent]")?.remove();
  const notice = Object.assign(document.createElement("p"), { className: "notice error", role: "alert" });
  notice.dataset.notSent = "";
  notice.textContent = "Sluice did not answer, so this may not be recorded. What you typed is still here. Send it again.";
  form.append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

// Claims

// A page gives up its claim as it closes. It names the claim by when it would end, which each renewal changes.
document.addEventListener("htmx:afterRequest", ({ target, detail: { xhr } }) => {
  const until = xhr.getResponseHeader("X-Claimed-Until");
  if (until) target.querySelector("[name=until]").value = until;
});
addEventListener("pagehide", () => {
  const claim = document.querySelector("[data-renews]");
  if (claim) navigator.sendBeacon(claim.action, new URLSearchParams(new FormData(claim)));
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
