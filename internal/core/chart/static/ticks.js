// An axis shows only the labels that it has room for.
export {};

/** Hides each label that would run into the one before it, or past the chart's end. */
function fitTicks() {
  for (const axis of document.querySelectorAll(".ticks")) {
    let taken = 0;
    for (const tick of axis.querySelectorAll("span")) {
      const text = document.createRange();
      text.selectNodeContents(tick);
      const { left, right } = text.getBoundingClientRect();
      const fits = tick.textContent !== "" && left >= taken && right <= axis.getBoundingClientRect().right;
      tick.style.visibility = fits ? "" : "hidden";
      if (fits) taken = right + 8;
    }
  }
}

fitTicks();
addEventListener("resize", fitTicks);
