// Numbers the lines of the text in an .editor.
export {};

const text = document.querySelector(".editor textarea");
const gutter = document.querySelector(".editor .gutter");

/**
 * Each line is repeated unseen beneath the text, where it wraps alike and so puts its number beside it.
 * @param {HTMLTextAreaElement} from
 * @param {Element} into
 */
function numberLines(from, into) {
  const lines = from.value.split("\n").map((line) => {
    const item = document.createElement("li");
    item.textContent = line;
    return item;
  });
  into.replaceChildren(...lines);
}

if (text instanceof HTMLTextAreaElement && gutter) {
  text.addEventListener("input", () => numberLines(text, gutter));
  addEventListener("pageshow", () => numberLines(text, gutter));
  numberLines(text, gutter);
}
