// Signs of loading, keys, and the way back to an investigation. The pages work without any script.

/** @param {boolean} busy */
export function setLoading(busy) {
  document.body.ariaBusy = String(busy);
  document.getElementById("loading")?.replaceChildren(busy ? "Loading…" : "");
}

/** Investigate leads back to where this tab left it, for the same persona, incident and window. */
function rememberInvestigation() {
  const link = document.getElementById("to-investigate");
  if (!(link instanceof HTMLAnchorElement)) return;

  const key = link.search;
  if (link.ariaCurrent) sessionStorage.setItem(key, location.search);
  else link.search = sessionStorage.getItem(key) ?? key;
}

rememberInvestigation();

// The list beside the page scrolls by itself, and opens at the chosen entry.
const chosen = document.querySelector(".queue [aria-current]");
if (chosen instanceof HTMLElement) chosen.closest("aside")?.scrollTo(0, chosen.offsetTop + chosen.offsetHeight - innerHeight * 0.8);

addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target instanceof Element && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    document.getElementById("words")?.focus();
  }
});

addEventListener("submit", (event) => setLoading(!event.defaultPrevented));
addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a:not([download], [href^='#'])") : null;
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) setLoading(true);
});
addEventListener("hashchange", () => setLoading(false));
addEventListener("pageshow", () => setLoading(false));
