// The table of the texts. The kernel draws it anew after each change, so the ticks, the search and the cursor are kept here.
if (!window.styloLabEdits) {
  // All edits are sent each time, since a busy kernel hears only the last message. It knows them by their ids.
  const edits = window.styloLabEdits = [];
  const ticked = new Set();
  let sought = "";
  let cursor = null;

  const getName = element => element.closest("tr")?.dataset.name;
  const listRows = table => [...table.querySelectorAll("tbody tr")];
  const listTicked = table => listRows(table).filter(row => !row.hidden && ticked.has(getName(row))).map(getName);

  function send(edit) {
    edits.push({id: `${Date.now()} ${Math.random()}`, ...edit});
    const channel = [...document.querySelectorAll(".stylo-edits input")].at(-1);
    channel.value = JSON.stringify(edits);
    channel.dispatchEvent(new Event("change", {bubbles: true}));
  }

  function commit(cell) {
    if (!cell.isConnected || cell.value === cell.dataset.was || !cell.reportValidity()) return;
    cell.dataset.was = cell.value;
    const names = ticked.has(getName(cell)) ? listTicked(cell.closest(".stylo-editable")) : [getName(cell)];
    send({names, values: {[cell.dataset.column]: cell.value}});
  }

  function showChoices(table) {
    const search = table.querySelector(".stylo-filter");
    if (search.value !== sought) search.value = sought;
    for (const row of listRows(table)) {
      const cells = [...row.querySelectorAll("[data-column]")].map(cell => cell.value);
      row.hidden = ![getName(row), ...cells].join(" ").toLowerCase().includes(sought.toLowerCase());
      const tick = row.querySelector(".stylo-tick");
      if (tick) tick.checked = ticked.has(getName(row));
    }
  }

  function restoreCursor(table) {
    if (!cursor || cursor.isConnected || document.activeElement !== document.body) return;
    const label = cursor.getAttribute("aria-label");
    const twin = [...table.querySelectorAll("[aria-label]")].find(cell => cell.getAttribute("aria-label") === label);
    if (!twin) return;
    if (cursor.value !== cursor.dataset.was) twin.value = cursor.value;
    const {selectionStart, selectionEnd} = cursor;
    twin.focus({preventScroll: true});
    if (typeof selectionStart === "number") twin.setSelectionRange(selectionStart, selectionEnd);
  }

  function listen(kind, selector, act) {
    document.addEventListener(kind, event => {
      const table = event.target.closest?.(".stylo-editable");
      if (table && event.target.matches(selector)) act(event.target, table, event);
    }, true);
  }

  listen("focusin", "input, select", cell => { cursor = cell; });
  // A cell also loses the focus when the table is drawn anew, and must not be sent half typed.
  listen("focusout", "input, select", cell => setTimeout(() => {
    if (cell.isConnected && cursor === cell) cursor = null;
    if (cell.dataset.column) commit(cell);
  }));
  listen("keydown", "input[data-column]", (cell, _, event) => event.key === "Enter" && commit(cell));
  listen("change", "select", commit);
  listen("change", ".stylo-tick, .stylo-tick-all", (tick, table) => {
    const names = getName(tick) ? [getName(tick)] : listRows(table).filter(row => !row.hidden && row.querySelector(".stylo-tick")).map(getName);
    for (const name of names) tick.checked ? ticked.add(name) : ticked.delete(name);
    showChoices(table);
  });
  listen("input", ".stylo-filter", (search, table) => { sought = search.value; showChoices(table); });
  listen("click", ".stylo-undo", (_, table) => send({names: listTicked(table)}));

  new MutationObserver(() => {
    for (const table of document.querySelectorAll(".stylo-editable:not([data-seen])")) {
      table.dataset.seen = "";
      showChoices(table);
      restoreCursor(table);
    }
  }).observe(document.body, {childList: true, subtree: true});
}
