"""The settings as the API shows them, and the new games that they shape."""

from .. import DiceError, dropdead, yatzy
from .._reading.documents import known_name
from .._store import seating, settings
from .._store.rule_names import yatzy_rules_name
from .._store.session import YATZY, Session
from .models import NewGame, Settings, SettingsChange


class Preferences:
    """The stored settings, except that `--rules` replaces the stored rules until they change."""

    def __init__(self, flag_rules: yatzy.Rules | None) -> None:
        self._flag_rules = flag_rules
        self._overrides = {"rules": flag_rules} if flag_rules else {}

    def shown(self) -> Settings:
        """The settings in force, with their choices."""
        current, warning = self._current()
        return Settings(
            values=vars(current) | {"rules": yatzy_rules_name(current.rules)},
            choices={"rules": list(self._rules_on_offer())}
            | {name: list(values) for name, values in settings.CHOICES.items()},
            pause=settings.PACES[current.pace],
            drop_dead=dropdead.Rules().to_dict(),
            warning=warning,
        )

    def change(self, request: SettingsChange) -> None:
        """Stores the settings that the request gives."""
        values = request.model_dump(exclude_none=True)
        if request.rules is not None:
            values["rules"] = self._rules_named(request.rules)
        settings.change(**values)
        if request.rules is not None:
            self._overrides = {}

    def new_session(self, request: NewGame) -> Session:
        """The game that the request asks for. It is not saved yet."""
        given = request.model_dump(include={"level", "first"}, exclude_none=True)
        chosen = self._current()[0].changed(**given)
        rules: yatzy.Rules | dropdead.Rules = chosen.rules
        if request.kind != YATZY:
            rules = dropdead.Rules.from_dict({} if request.rules is None else request.rules)
        elif isinstance(request.rules, str):
            rules = self._rules_named(request.rules)
        elif request.rules is not None:
            rules = yatzy.Rules.from_dict(request.rules)
        names = [name.strip() for name in request.players]
        seats = seating.seats_for(names, request.kind, chosen.level)
        return seating.new_session(seats, rules, seating.first_seat(seats, chosen.first) or 0)

    def _current(self) -> tuple[settings.Settings, str | None]:
        """The settings in force, and a warning if a damaged file left only the defaults."""
        try:
            return settings.load().changed(**self._overrides), None
        except DiceError as error:
            return settings.Settings().changed(**self._overrides), str(error)

    def _rules_on_offer(self) -> dict[str, yatzy.Rules]:
        presets = {name: yatzy.Rules.from_dict({"preset": name}) for name in yatzy.ALL_PRESETS}
        own = filter(None, [self._flag_rules, self._current()[0].rules])
        return presets | {yatzy_rules_name(rules): rules for rules in own}

    def _rules_named(self, name: str) -> yatzy.Rules:
        on_offer = self._rules_on_offer()
        return on_offer.get(name) or on_offer[known_name("rules", name, on_offer, DiceError)]
