// Unfolds the lines of the source, and opens the file that a link leads into.
"use strict";

for (const button of document.querySelectorAll("button.unfold")) {
  button.addEventListener("click", () => {
    const fold = button.closest("tbody");
    fold.nextElementSibling.hidden = false;
    fold.remove();
  });
}

function goToLine(anchor) {
  const row = document.getElementById(anchor);
  const file = row?.closest("details");
  if (!file) return;
  file.open = true;
  location.hash = anchor;
  row.scrollIntoView();
}

for (const link of document.querySelectorAll("a.place")) {
  link.addEventListener("click", () => goToLine(link.hash.slice(1)));
}
goToLine(location.hash.slice(1));
