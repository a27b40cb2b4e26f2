// Light or dark: the system's choice, until the button makes another.
export {};

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("theme") ?? "";

document.getElementById("theme")?.addEventListener("click", () => {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
});
