// A pin is added without leaving the page.
export {};

/** @param {HTMLFormElement} form */
async function pin(form) {
  const button = form.querySelector("button");
  if (!button) return;

  button.disabled = true;
  const response = await fetch(form.action, { method: "POST", redirect: "manual", keepalive: true }).catch(() => null);
  if (response?.type === "opaqueredirect") button.textContent = "pinned";
  else form.submit(); // The page that answers says what is wrong.
}

document.addEventListener("submit", (event) => {
  if (event.target instanceof HTMLFormElement && event.target.matches(".pin")) {
    event.preventDefault();
    pin(event.target);
  }
});
