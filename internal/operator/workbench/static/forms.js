// Controls match the data beneath them, and what was typed into a form[data-draft] outlasts the page.
export {};

/** @typedef {Record<string, string | boolean>} Draft */

/**
 * Returns the controls that a draft holds, each with its key.
 * @param {HTMLFormElement} form
 * @returns {[string, HTMLInputElement][]}
 */
function controlsOf(form) {
  /** @type {NodeListOf<HTMLInputElement>} */
  const controls = form.querySelectorAll("input:not([type=file]), select, textarea");
  return [...controls].map((c) => [c.type === "checkbox" ? `${c.name} ${c.value}` : c.name, c]);
}

/** @param {HTMLFormElement} form */
const keyOf = (form) => `draft ${form.dataset.draft}`;

/** @param {HTMLFormElement} form */
function keepDraft(form) {
  const values = controlsOf(form).map(([key, c]) => [key, c.type === "checkbox" ? c.checked : c.value]);
  sessionStorage.setItem(keyOf(form), JSON.stringify(Object.fromEntries(values)));
}

/** @param {HTMLFormElement} form */
function restoreDraft(form) {
  /** @type {Draft} */
  const draft = JSON.parse(sessionStorage.getItem(keyOf(form)) ?? "{}");
  for (const [key, control] of controlsOf(form)) {
    const value = draft[key];
    if (value === undefined) continue;

    if (typeof value === "boolean") control.checked = value;
    else control.value = value;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));

// The draft of a form[data-until-sent] goes only once the server has it, which it says by a redirect back to the page.
const sent = sessionStorage.getItem(`sent ${location.pathname}`);
sessionStorage.removeItem(`sent ${location.pathname}`);
if (sent && arrival.redirectCount > 0) sessionStorage.removeItem(sent);

/** @type {NodeListOf<HTMLFormElement>} */
const drafts = document.querySelectorAll("form[data-draft]");
for (const form of drafts) {
  form.addEventListener("input", () => keepDraft(form));
  form.querySelector("[data-forget]")?.addEventListener("click", () => sessionStorage.removeItem(keyOf(form)));
  if (form.matches("[data-until-sent]")) {
    form.addEventListener("submit", () => sessionStorage.setItem(`sent ${location.pathname}`, keyOf(form)));
  }
  restoreDraft(form);
}

// After Back, a browser puts in each control the choice that led away from the page.
addEventListener("pageshow", (event) => {
  if (!event.persisted && arrival.type === "navigate") return;

  for (const form of document.forms) form.reset();
  drafts.forEach(restoreDraft);
});

// A choice by pointer applies at once. By keyboard, every arrow key would, so there the button does it.
let byKeyboard = false;
addEventListener("pointerdown", () => (byKeyboard = false));
addEventListener("keydown", () => (byKeyboard = true));
addEventListener("change", ({ target }) => {
  if (!byKeyboard && target instanceof HTMLSelectElement && target.closest("[data-auto]")) target.form?.requestSubmit();
});
