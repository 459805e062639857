if (!window.styloLabWatches) {
  window.styloLabWatches = true;

  function readControl(control) {
    const slider = control.querySelector("[role=slider]");
    if (slider) return Number(slider.getAttribute("aria-valuenow"));
    const input = control.querySelector("select:not([multiple]), input, textarea");
    if (!input || input.disabled) return undefined;
    if (input.type === "checkbox") return input.checked;
    if (input.tagName === "SELECT") return input.selectedIndex < 0 ? undefined : input.selectedIndex;
    if (input.dataset.entered === undefined) return undefined;
    return input.type === "number" ? Number(input.value) : input.value;
  }

  // The kernel may be at work on something else, and hear of a move only later.
  function isUnheard(control) {
    const heard = control.querySelector(".stylo-heard")?.textContent.trim();
    const shown = readControl(control);
    return Boolean(heard) && shown !== undefined && shown !== JSON.parse(heard);
  }

  function fadeUnheard() {
    for (const view of document.querySelectorAll(".stylo-view")) {
      const controls = [...view.querySelectorAll(".stylo-control:not(.stylo-form *)")];
      view.classList.toggle("stylo-waiting", controls.some(isUnheard));
    }
  }

  // Typed words count once they are entered.
  document.addEventListener("input", event => delete event.target.dataset?.entered, true);
  document.addEventListener("change", event => {
    if (event.target.closest?.(".stylo-control")) event.target.dataset.entered = "";
  }, true);
  for (const kind of ["change", "keyup", "pointerup"]) document.addEventListener(kind, fadeUnheard, true);

  // A server drops a message past its limit, and the connection with it.
  function refuseIfTooLarge(choice, limit) {
    const bytes = [...choice.target.files].reduce((sum, file) => sum + file.size + 1000, 0);
    const [size, most] = [bytes, limit.dataset.bytes].map(number => Math.round(number / 1e6));
    limit.textContent = "";
    if (bytes > limit.dataset.bytes) {
      limit.textContent = `That is ${size} MB, and an upload must stay under ${most} MB. Paste its path instead.`;
      choice.stopImmediatePropagation();
    }
  }

  // The upload widget keeps its input out of the page, so we meet that only when the widget clicks it.
  document.addEventListener("click", event => {
    const limit = event.target.closest?.(".widget-upload")?.parentNode.querySelector(".stylo-limit");
    if (!limit) return;
    HTMLInputElement.prototype.click = function () {
      delete HTMLInputElement.prototype.click;
      this.addEventListener("change", choice => refuseIfTooLarge(choice, limit), {capture: true, once: true});
      this.click();
    };
  }, true);

  setInterval(() => {
    fadeUnheard();
    // What is typed into a slider's readout has no effect.
    for (const readout of document.querySelectorAll(".stylo-view .widget-readout[contenteditable=true]")) {
      readout.contentEditable = "false";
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
