// An input[data-narrows] hides those of some elements that lack what is typed into it.
export {};

addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.dataset.narrows) return;

  const wanted = target.value.trim().toLowerCase();
  for (const choice of document.querySelectorAll(target.dataset.narrows)) {
    choice.toggleAttribute("hidden", !choice.textContent?.toLowerCase().includes(wanted));
  }
});
