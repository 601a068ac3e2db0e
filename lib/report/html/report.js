"use strict";

function enableFilters(form) {
  const batches = [...document.querySelectorAll(".batch")];
  const total = batches.reduce((sum, batch) => sum + batch.childElementCount, 0);
  const selects = [...form.querySelectorAll("select")];
  const texts = new Map();

  function textOf(entry) {
    if (!texts.has(entry)) texts.set(entry, entry.textContent.toLowerCase());
    return texts.get(entry);
  }

  function apply() {
    const words = form.elements.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = selects.filter((select) => select.value);
    let shown = 0;
    for (const batch of batches) {
      const before = shown;
      for (const entry of batch.children) {
        const fits =
          chosen.every((select) => entry.dataset[select.name] === select.value) &&
          words.every((word) => textOf(entry).includes(word));
        if (entry.hidden === fits) entry.hidden = !fits;
        if (fits) shown += 1;
      }
      batch.hidden = shown === before;
    }
    const all = `${total} ${total === 1 ? "test" : "tests"}`;
    form.querySelector("output").value = shown === total ? all : `${shown} of ${all}`;
    document.getElementById("nothing").hidden = shown > 0;
  }

  // A link must lead to its test even if a filter hides that.
  function reveal(id) {
    const entry = document.getElementById(id)?.closest("details");
    if (!entry) return;
    if (entry.hidden) {
      form.reset();
      apply();
    }
    entry.open = true;
    entry.querySelector("summary").focus({ preventScroll: true });
    entry.scrollIntoView({ block: "center" });
  }

  form.addEventListener("input", apply);
  form.addEventListener("change", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("click", (event) => {
    const target = event.target.closest("a")?.getAttribute("href");
    if (target) setTimeout(() => reveal(target.slice(1)));
  });
  form.hidden = false;
  apply();
  reveal(location.hash.slice(1));
}

function enableCopying(button) {
  const patch = document.getElementById("patch");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(patch.textContent);
      button.textContent = "Copied";
    } catch {
      // A page that is served without TLS has no clipboard.
      getSelection().selectAllChildren(patch);
      button.textContent = "Selected; now copy it";
    }
  });
  button.hidden = false;
}

const filters = document.getElementById("filters");
if (filters) enableFilters(filters);
const copyButton = document.getElementById("copy");
if (copyButton) enableCopying(copyButton);
