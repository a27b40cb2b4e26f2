// The pages work without this script. It adds dragging, keys, a theme, and signs of loading.
"use strict";

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("theme") ?? "";

/** @param {boolean} busy */
function setLoading(busy) {
  document.body.ariaBusy = String(busy);
  document.getElementById("loading")?.replaceChildren(busy ? "Loading…" : "");
}

function toggleTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
}

/**
 * Dragging over bars zooms to them, and the arrow keys move between them.
 * @param {Element} chart
 */
function enhanceHistogram(chart) {
  const bars = [...chart.querySelectorAll("a")];
  let from = -1;
  /** @param {PointerEvent} event */
  const barAt = (event) => {
    const box = chart.getBoundingClientRect();
    return Math.max(0, Math.min(bars.length - 1, Math.floor(((event.clientX - box.left) / box.width) * bars.length)));
  };
  /** @param {PointerEvent} event */
  const chosen = (event) => (from < 0 ? [] : bars.slice(Math.min(from, barAt(event)), Math.max(from, barAt(event)) + 1));

  addEventListener("pointerdown", (event) => {
    if (event.button === 0 && event.target instanceof Node && chart.contains(event.target)) {
      from = barAt(event);
      event.preventDefault();
    }
  });
  addEventListener("pointermove", (event) => {
    const now = chosen(event);
    for (const bar of bars) bar.classList.toggle("chosen", now.includes(bar));
  });
  addEventListener("pointercancel", () => (from = -1));
  addEventListener("pointerup", (event) => {
    const range = chosen(event);
    from = -1;
    if (range.length < 2) return; // One bar is a link.
    const url = new URL(range[0].getAttribute("href") ?? "", location.href);
    url.searchParams.set("end", range[range.length - 1].dataset.end ?? "");
    setLoading(true);
    location.assign(url);
  });
  chart.addEventListener("dragstart", (event) => event.preventDefault());
  for (const [i, bar] of bars.entries()) {
    bar.addEventListener("keydown", (event) => {
      if (event.key === "ArrowLeft") bars[i - 1]?.focus();
      if (event.key === "ArrowRight") bars[i + 1]?.focus();
    });
  }
}

/** Investigate leads back to where this tab left it. */
function rememberInvestigation() {
  const link = document.getElementById("to-investigate");
  if (!(link instanceof HTMLAnchorElement)) return;
  const key = link.search;
  if (link.ariaCurrent) sessionStorage.setItem(key, location.search);
  else link.search = sessionStorage.getItem(key) ?? key;
}

addEventListener("DOMContentLoaded", () => {
  const chart = document.getElementById("histogram");
  if (chart) enhanceHistogram(chart);
  rememberInvestigation();
  if (!location.hash) document.querySelector(".queue [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  document.getElementById("theme")?.addEventListener("click", toggleTheme);
  if (document.querySelector("[data-refresh]")) setTimeout(() => location.replace(location.href), 2000);

  // A choice by pointer applies at once. By keyboard, every arrow key would, so there the button does it.
  let byKeyboard = false;
  addEventListener("pointerdown", () => (byKeyboard = false));
  addEventListener("keydown", (event) => {
    byKeyboard = true;
    if (event.key === "/" && event.target instanceof Element && !event.target.matches("input, textarea, select")) {
      event.preventDefault();
      document.getElementById("words")?.focus();
    }
  });
  addEventListener("change", ({ target }) => {
    if (!byKeyboard && target instanceof HTMLSelectElement && target.form?.matches("[data-auto]")) target.form.requestSubmit();
  });

  addEventListener("submit", () => setLoading(true));
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a:not([download], [href^='#'])") : null;
    if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) setLoading(true);
  });
  addEventListener("hashchange", () => setLoading(false));
  addEventListener("pageshow", () => setLoading(false));
});
