// Unfolds the lines of the source, and opens the file that a link leads into.
"use strict";

// The button that stands for some hidden lines is in the element before them.
function unfold(lines) {
  if (!lines.hidden) return;
  lines.hidden = false;
  lines.previousElementSibling.remove();
}

for (const button of document.querySelectorAll("button.unfold")) {
  button.addEventListener("click", () => unfold(button.closest("tbody").nextElementSibling));
}

function goToLine(anchor) {
  const row = document.getElementById(anchor);
  if (!row?.matches(".listing tr")) return;
  row.closest("details").open = true;
  unfold(row.closest("tbody"));
  location.hash = anchor;
  row.scrollIntoView();
}

for (const link of document.querySelectorAll("a.place")) {
  link.addEventListener("click", () => goToLine(link.hash.slice(1)));
}
goToLine(location.hash.slice(1));
