"""Whole games on the board, in headless Chromium.

pytest collects this file only by name. Set SCREENSHOTS to a folder to keep pictures of the page.
"""

import pytest
from selenium.webdriver import Keys

from board_page import DESKTOP, PHONE, Page
from chromium import browser as browser, console_errors
from dicecore import dropdead, yatzy
from dicecore._store.session import Session
from dicecore._web import games
from serving import serving
from support import ROOT

MARKUP = "<img src=x onerror=alert(1)><b>Ada"


@pytest.fixture
def page(browser):
    with serving("--rules", ROOT / "examples" / "club.toml") as client:
        page = Page(browser, client)
        page.emulate()
        page.open()
        yield page
        browser.get("about:blank")
    assert console_errors(browser) == []


def open_seeded(page, game, computers):
    """Opens a game whose dice are known, with the page's own steps switched off."""
    session = games.start(Session(game, computers))
    page.stop_the_clock()
    page.browser.get(f"{page.client.base_url}#{session.id}")
    page.wait_for("#board:not([hidden])")
    page.settle()


def restart_with_known_dice(page):
    """Swaps the game that the form started for a seeded one, so that every run plays alike."""
    session, _ = games.load(page.state()["id"])
    game = session.game
    open_seeded(page, type(game)(game.players, game.rules, seed=42), session.computers)
    page.reload()


def photograph_at_both_sizes(page, name):
    """Returns how far the page scrolls down on a phone. It must never scroll sideways."""
    page.emulate(PHONE, dark=True)
    page.photograph(f"{name}-phone")
    across, down = page.overflow()
    page.emulate(DESKTOP)
    page.photograph(name)
    assert (across, page.overflow()[0]) == (0, 0)
    return down


def follow_the_hint(page):
    """Makes the move that the hint marks. Returns whether that ended the turn."""
    page.click("#hint")
    if page.each("tr.hinted"):
        page.click("tr.hinted th")
        return True
    wrong = ".slot.hinted[aria-pressed=false], .slot:not(.hinted)[aria-pressed=true]"
    for die in page.each(wrong, "e.id"):
        page.click(f"#{die}")
    page.click("#go")
    return False


def write_the_worst_row(page):
    position = page.state()["game"]["position_code"]
    moves = page.client.post("/api/advice", json={"position": position}).json()["moves"]
    rows = [move["write"] for move in moves if "write" in move]
    page.click(f"#row-{rows[-1]}")


@pytest.mark.parametrize(("rules", "level"), [("standard", "champion"), ("maxi-saved", "expert")])
def test_a_whole_game_of_yatzy(page, rules, level):
    page.start("yatzy", rules=rules, level=level)
    restart_with_known_dice(page)
    page.skip_pauses()
    turn, is_estimated = 0, rules == "maxi-saved"
    while page.wait_for_a_person():
        turn += 1
        page.click("#go")
        if turn == 1:
            page.click("#hint")
            page.click("#why")
            assert ("~" in page.text("#note")) == is_estimated
            assert photograph_at_both_sizes(page, f"{rules}-hint") == 0 or is_estimated
            assert ("Saved rolls" in page.text("#scores")) == is_estimated
        if turn <= 2:
            write_the_worst_row(page)
            continue
        while not follow_the_hint(page):
            pass

    state = page.state()
    totals = state["game"]["totals"]
    assert turn == len(yatzy.Rules(rules).rows)
    assert page.text("#status").lower() == state["result"]["outcome"].lower()
    assert page.each(".sheet:last-child tbody tr:last-child td") == list(map(str, totals))
    page.wait_for("#review > div:not(.pending)")
    assert sorted(heading[:7] for heading in page.each(".mistakes h4")) == ["Turn 1,", "Turn 2,"]
    assert len(page.each("#chart circle", "1")) == turn + 1
    assert ("~" in page.text("#review table")) == is_estimated
    assert ("~ marks an estimate" in page.text("#review")) == is_estimated
    photograph_at_both_sizes(page, f"{rules}-end")
    page.click("#open-fairness")
    assert page.text("#seed") == state["result"]["seed"]
    page.click("#close")
    page.click("#go")
    assert page.state()["game"]["events"] == []


def test_a_whole_match_of_drop_dead_with_a_hold(page):
    page.emulate(calm=False)
    page.start("drop-dead", tick=["hold"], rounds="4")
    restart_with_known_dice(page)
    page.skip_pauses()
    while page.wait_for_a_person():
        if page.each("#bank[aria-disabled=false]"):
            page.click("#hint")
            page.click("#bank" if page.text("#note").startswith("Bank") else "#go")
        else:
            page.click("#go")
    game = page.state()["game"]
    assert len(page.each("#log p")) == sum(event["kind"] == "throw" for event in game["events"])
    mine = [*game["scores"][0], game["totals"][0]]
    assert page.each("#scoreboard tbody tr:first-child td") == list(map(str, mine))
    assert f"Your best round: {max(game['scores'][0])}." in page.text("#substatus")
    assert any(event["kind"] == "bank" and event["player"] == 0 for event in game["events"])
    assert "Your record against Computer" in page.text("#details")
    photograph_at_both_sizes(page, "drop-dead-end")
    page.click("#open-records")
    assert "Drop Dead, 4 rounds" in page.text("#dialog")
    photograph_at_both_sizes(page, "records")


def test_clean_dice_turn_green_and_killers_join_the_dead(page):
    open_seeded(page, dropdead.Game(["You"], dropdead.Rules(), seed=42), (None,))
    page.click("#go")
    assert page.faces("#dice .clean") == [1, 4, 4, 4, 3]
    assert photograph_at_both_sizes(page, "drop-dead-clean") == 0
    while not (events := page.state()["game"]["events"])[-1]["dead"]:
        page.click("#go")
    last = events[-1]
    assert (page.faces("#dead .dead"), page.faces("#dice .clean")) == (last["dead"], [])
    figures = (last["dice_left"], last["turn_score"], len(events))
    assert page.each(".stats dd") == list(map(str, figures))
    photograph_at_both_sizes(page, "drop-dead-killed")


def test_undo_puts_back_the_very_dice_that_were_clicked_and_then_a_row(page):
    open_seeded(page, yatzy.Game(["You", "Hard"], seed=42), (None, "hard"))
    page.click("#go")
    assert page.faces(".slot .die") == [1, 4, 4, 4, 3]
    # These clicks do not wait for the server, and none may be lost.
    page.each("#dice", "[3, 0, 2].map((slot) => e.children[slot].click())")
    page.settle()
    for kept in ([0, 2, 3], [0, 3], [3]):
        assert page.each("[aria-pressed=true]", "e.id") == [f"die-{slot}" for slot in kept]
        page.click("#undo")
    page.click("#row-fours")
    page.click("#undo")
    assert page.text("#row-fours") == "+12"
    page.click("#row-fours")
    page.click("#go")
    assert page.state()["game"]["events"][-1]["player"] == 1
    assert page.each("#undo", "e.ariaDisabled") == ["true"]


def test_the_computer_is_seen_to_play_roll_by_roll(page):
    open_seeded(page, yatzy.Game(["Hard", "You"], seed=42), ("hard", None))
    watch_and_restart_the_clock = """
        window.seen = [];
        const dice = document.getElementById("dice");
        const faces = () => [...dice.querySelectorAll(".slot .die")].map((d) => d.children.length);
        new MutationObserver(() => seen.push(faces().sort())).observe(dice, { childList: true });
        setTimeout = (run) => requestAnimationFrame(run);
        document.dispatchEvent(new Event("visibilitychange"));
    """
    page.browser.execute_script(watch_and_restart_the_clock)
    page.wait_for_a_person()
    steps = [sorted(event["dice"]) for event in page.state()["game"]["events"] if "dice" in event]
    seen = page.browser.execute_script("return seen")
    assert len(steps) > 1
    assert all(step in seen for step in steps)


def test_a_double_click_rolls_once(page):
    page.start("yatzy", "alone")
    page.double_click("#go")
    assert len(page.state()["game"]["events"]) == 1


def test_a_turn_from_the_keyboard_is_announced(page):
    open_seeded(page, yatzy.Game(["You"], seed=42), (None,))
    page.press("r")
    assert page.text("#announcer") == "You roll: 1 4 4 4 3. 2 rolls left."
    page.press("23")
    assert page.each("[aria-pressed=true]", "e.ariaLabel") == ["Keep 4", "Keep 4"]
    page.find("#hint").send_keys(Keys.TAB)
    assert page.browser.switch_to.active_element.accessible_name == "Score 1 in Ones"
    page.press(Keys.ENTER)
    assert page.text("#announcer") == "You score 1 in Ones."
    assert page.browser.switch_to.active_element.accessible_name == "Roll"


@pytest.mark.parametrize(("kind", "move"), [("yatzy", "#row-chance"), ("drop-dead", "#bank")])
def test_the_next_player_is_announced(page, kind, move):
    names = ["Ada", "Bo"]
    games_by_kind = {
        "yatzy": yatzy.Game(names, seed=42),
        "drop-dead": dropdead.Game(names, dropdead.Rules(hold=True), seed=42),
    }
    open_seeded(page, games_by_kind[kind], (None, None))
    assert page.text("#announcer") == "Ada\N{RIGHT SINGLE QUOTATION MARK}s turn."
    page.click("#go")
    page.click(move)
    assert page.text("#announcer").endswith(". Bo\N{RIGHT SINGLE QUOTATION MARK}s turn.")


def test_the_review_of_a_resigned_game_calls_no_forecast_a_total(page):
    open_seeded(page, yatzy.Game(["You", "Hard"], seed=42), (None, "hard"))
    page.click("#go")
    page.click("#row-ones")
    page.click("#open-new")
    page.click("#resign")
    page.reload()
    page.wait_for("#review table")
    assert page.each("#review tbody th")[-1] == "Expected when play stopped"


def test_the_error_of_a_long_form_is_in_view_on_a_phone(page):
    page.emulate(PHONE)
    page.start("drop-dead", dice="0")
    assert page.text("#dialog-problem").startswith("Dice must be")
    problem, dialog = (
        page.each(part, "e.getBoundingClientRect().bottom")[0]
        for part in ("#dialog-problem", "#dialog")
    )
    assert problem <= dialog
    # Chromium logs every failed request.
    (logged,) = console_errors(page.browser)
    assert "400" in logged


def test_a_friend_without_a_name_still_gets_a_seat(page):
    page.start("yatzy", "friends", friends=" ")
    assert page.state()["game"]["players"][1:] == ["Friend"]


def test_a_reload_resumes_and_another_game_asks_first(page):
    page.start("yatzy", "alone")
    assert page.text("#title small").startswith("Club")
    page.click("#go")
    dice, first = page.faces(".slot .die"), page.state()["id"]
    for come_back in (page.reload, page.open):
        come_back()
        assert page.faces(".slot .die") == dice
    page.click("#open-new")
    assert page.text("#dialog-title") == "Leave this game?"
    page.click("#leave")
    page.click("dialog .drop-dead")
    page.click("#setup .primary")
    assert page.state()["game"]["kind"] == "drop-dead"
    page.click("#open-records")
    page.click(".games button")
    assert page.state()["id"] == first


def test_a_tab_that_is_behind_catches_up_without_moving(page):
    page.start("yatzy", "alone")
    moved = page.client.act(page.state(), "roll")
    page.click("#go")
    assert page.state() == moved
    assert page.faces(".slot .die") == moved["game"]["dice"]
    # Chromium logs every failed request.
    (logged,) = console_errors(page.browser)
    assert "409" in logged


@pytest.mark.parametrize("kind", ["yatzy", "drop-dead"])
def test_a_name_with_markup_stays_text(page, kind):
    page.start(kind, "friends", name=MARKUP, friends="Bo, Cy, Di")
    page.click("#go")
    assert photograph_at_both_sizes(page, f"{kind}-friends") == 0
    page.click("#open-records")
    for place in ("#players", "#scores", "#dialog"):
        assert MARKUP in page.each(place, "e.textContent")[0]
    assert page.each("img", "e.getAttribute('src')") == ["/static/icon.svg"]


def test_every_five_dice_game_fits_a_phone(page):
    page.emulate(PHONE)
    for rules in filter(lambda name: yatzy.Rules(name).dice == 5, yatzy.ALL_PRESETS):
        state = page.client.new_game(rules=rules, first="you")
        page.client.act(state, "roll")
        page.browser.get(f"{page.client.base_url}#{state['id']}")
        page.reload()
        assert (page.text("#title small"), page.overflow()) == (rules, (0, 0))
