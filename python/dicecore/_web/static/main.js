// The entry point: it connects the buttons and the keys, and opens the game to resume.

import { ApiError, api } from "./api.js";
import { $, isDialogOpen } from "./dom.js";
import { openFairness, openRecords, openRules } from "./info.js";
import { act, askForHint, go, now, refresh, run, schedule, show } from "./play.js";
import { drawWelcome, loadSettings, openNewGame, openSettings } from "./setup.js";

/** @type {Record<string, () => void>} */
const BUTTONS = {
  go,
  undo: () => act(() => (now.state?.can_undo ? { action: "undo" } : null)),
  bank: () => act({ action: "bank" }),
  hint: () => askForHint(false),
  "open-new": openNewGame,
  "open-rules": openRules,
  "open-records": openRecords,
  "open-settings": openSettings,
  "open-fairness": openFairness,
};

for (const [id, press] of Object.entries(BUTTONS)) {
  $(id).addEventListener("click", (event) => {
    // The server often answers before the second half of a double click, which must not roll again.
    const isDoubleClick = event.detail === 2 && id !== "undo";
    if ($(id).ariaDisabled !== "true" && !isDoubleClick) press();
  });
}

document.addEventListener("keydown", (event) => {
  if (isDialogOpen() || event.ctrlKey || event.metaKey || event.altKey) return;
  // Holding Enter down would otherwise press a button again and again.
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.repeat || !/^[a-z0-9]$/i.test(event.key)) return;
  const target = document.querySelector(`[aria-keyshortcuts="${event.key.toUpperCase()}"]`);
  if (target instanceof HTMLElement && target.offsetParent) target.click();
});

// The computer waits while a dialog covers the board, or the tab is hidden.
new MutationObserver(schedule).observe($("dialog"), { attributeFilter: ["open"] });
document.addEventListener("visibilitychange", () => (document.hidden ? schedule() : refresh()));
window.addEventListener("hashchange", () => run(resume));

/** Opens the game in the address, or else the latest unfinished one. */
async function resume() {
  const wanted = /^#([0-9a-f]{16})$/.exec(location.hash)?.[1];
  const id = wanted ?? /** @type {Unfinished} */ (await api("GET", "games")).games[0]?.id;
  try {
    if (id) show(await api("GET", `games/${id}`));
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "no_such_game")) throw error;
  } finally {
    if (!now.state) drawWelcome();
  }
}

run(loadSettings);
run(resume);
