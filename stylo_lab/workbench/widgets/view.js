if (!window.styloLabWatches) {
  window.styloLabWatches = true;
  const waiting = new Map();  // each view whose control was moved while the kernel was at work, with its old answer

  function noteMove(event) {
    const view = event.target.closest?.(".stylo-control")?.closest(".stylo-view");
    const isMove = event.type === "change" || event.target.closest?.(".slider-container");
    if (view && isMove && document.querySelector(".stylo-busy")) {
      waiting.set(view, view.querySelector(".stylo-answer .widget-html-content").firstChild);
      view.classList.add("stylo-waiting");
    }
  }
  for (const kind of ["change", "keydown", "pointerdown"]) document.addEventListener(kind, noteMove, true);

  setInterval(() => {
    for (const [view, answer] of waiting) {
      if (!document.querySelector(".stylo-busy") || (answer && !answer.isConnected)) {
        view.classList.remove("stylo-waiting");
        waiting.delete(view);
      }
    }
    // JupyterLab prints an error in place of a widget whose kernel is gone.
    for (const output of document.querySelectorAll(".jp-OutputArea:has(.stylo-glue) .jp-OutputArea-output.jupyter-widgets")) {
      if (!output.children.length && output.textContent.startsWith("Error")) output.textContent = "HINT";
    }
    for (const link of document.querySelectorAll("a.stylo-fetch")) {
      link.classList.remove("stylo-fetch");
      if (!sessionStorage.getItem(link.id)) link.click();
      sessionStorage.setItem(link.id, "fetched");
    }
  }, 100);
}
