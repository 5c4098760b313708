"""Several agents at once, beside the session's own run: a comparison, or a race."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gridplay.errors import GridplayError
from gridplay.session.autosave import Autosave
from gridplay.session.race import Race, check_size
from gridplay.settings import Settings, changed
from gridplay.training.compare import Arm, Comparison

if TYPE_CHECKING:
    from gridplay.session.session import Session


class Contests:
    def __init__(self, session: "Session") -> None:
        self.session = session
        self.comparison: Comparison | None = None
        self.comparing = False
        self.race: Race | None = None
        self.racing = False  # whether the race is on screen, and so takes the commands for training

    def tick(self) -> bool:
        """Do what is due, and say whether the screen has changed."""
        compared, raced = self.comparing, bool(self.race_shown and self.race_shown.tick())
        if self.comparison and self.comparing and self.comparison.done:
            self.comparing = False
            if self.comparison.error:
                raise GridplayError(self.comparison.error)
        return compared or raced

    # Comparing

    def compare(self, arms: list[Arm], seeds: int, measure: str | None, steps: int | None) -> None:
        self.stop_comparing()
        self.session.pause()
        self.comparison = None  # so that one which is refused leaves no results
        self.comparison, self.comparing = Comparison(arms, seeds, None, measure, steps), True

    def stop_comparing(self) -> None:
        if self.comparison and self.comparing:
            self.comparison.cancel()
        self.comparing = False

    # Racing

    @property
    def race_shown(self) -> Race | None:
        return self.race if self.racing else None

    def start_race(self, lanes: Sequence[tuple[str, Settings]]) -> None:
        """Line up these labelled settings, all with the first one's seed. No lanes end the race."""
        self.show_race(self.racing)
        self.race = None
        if lanes:
            check_size(len(lanes))
            seed = {"seed": lanes[0][1].seed}
            runs = [self.session.new_run(changed(settings, seed)) for _, settings in lanes]
            self.race = Race([label for label, _ in lanes], runs, self.session.speed)

    def race_again(self, race: Race) -> None:
        self.start_race([*zip(race.labels, (run.settings for run in race.runs), strict=True)])

    def show_race(self, shown: bool) -> None:
        """What goes off the screen is paused."""
        self.racing = shown
        if self.race:
            self.race.set(self.session.speed, False)
        if shown:
            self.session.pause()

    def set_race_running(self, running: bool) -> None:
        if running and self.race and self.race.finished:
            self.race_again(self.race)
        if self.race:
            self.race.set(self.session.speed, running)
            if running and self.session.speed == "step":
                self.race.step(self.session.request)

    def keep_lane(self, index: int) -> None:
        """Make one agent of the race the run, to be saved or trained on."""
        if self.race:
            autosave = Autosave(self.race.runs[index])
            autosave.run.touch()
            self.start_race([])
            self.session.adopt(autosave, "Took an agent from the race.")
            self.session.show_plan()
