import { setLoading } from "./navigation.js";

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

const chart = document.getElementById("histogram");
if (chart) enhanceHistogram(chart);
