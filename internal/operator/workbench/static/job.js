// Follows a running job without reloading the page, so that what is being typed stays.
export {};

/**
 * Replaces some elements of this page by those of the same id in another.
 * @param {string} url
 * @param {string} selector
 */
async function renew(url, selector) {
  const response = await fetch(url);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const element of fresh.querySelectorAll(selector)) document.getElementById(element.id)?.replaceWith(element);
}

async function follow() {
  const running = () => document.querySelector("#job progress");
  if (!running()) return;

  while (running()) {
    await new Promise((resume) => setTimeout(resume, 1000));
    await renew(`/job${location.search}`, "#job");
  }
  if (document.querySelector("[data-live]")) await renew(location.href, "[data-live]");
  dispatchEvent(new Event("resize")); // Tables fit themselves.
}

follow().catch(() => document.getElementById("job")?.replaceChildren("The workbench no longer answers."));
