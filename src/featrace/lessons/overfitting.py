"""Lesson 2: why the score that a search chose by is too high."""

from featrace.lessons.steps import Choose, Lesson, Option, Step, Write
from featrace.messages import N_

_OPTIMISM = (
    Option(N_("The gap grows"), lambda race: race.forward.mean_optimism > race.usual_optimism),
    Option(N_("The gap shrinks"), lambda race: race.forward.mean_optimism < race.usual_optimism),
)

LESSON = Lesson(
    N_("Lesson 2: when a good score is false"),
    N_("Watch all three methods find a pattern in pure noise, and learn how to catch them out."),
    minutes=15,
    steps=(
        Step(
            "data=noise",
            N_(
                "Here are 50 rows and 30 features. All are random numbers, and none is related "
                "to the target. Guess first: how many will Forward keep?"
            ),
            Choose(
                (
                    Option(N_("None"), lambda race: race.forward.kept == 0),
                    Option(N_("One or two"), lambda race: 1 <= race.forward.kept <= 2),
                    Option(N_("Three or more"), lambda race: race.forward.kept >= 3),
                ),
                guess=True,
            ),
            N_(
                "Some fit these rows by chance. With all 30, Backward starts far under 0: that is "
                "worse than always guessing the mean."
            ),
        ),
        Step(
            "data=noise",
            N_(
                "Forward's CV R² ends at {forward.score:.3f}, where 0 is no better than guessing "
                "the mean. Guess: how would its model do on new rows?"
            ),
            Choose(
                (
                    Option(
                        N_("About as well"),
                        lambda race: race.forward.fresh >= race.forward.score - 0.05,
                    ),
                    Option(
                        N_("Worse, but still above 0"),
                        lambda race: 0 < race.forward.fresh < race.forward.score - 0.05,
                    ),
                    Option(
                        N_("Worse than guessing the mean"), lambda race: race.forward.fresh <= 0
                    ),
                ),
                after_finish=True,
                guess=True,
            ),
            N_(
                "On 10,000 new rows it scores {forward.fresh:.3f}. That is its honest score: "
                "the pattern was only in the 50 rows that it searched, and following it elsewhere "
                "adds error."
            ),
        ),
        Step(
            "data=noise&step=99",
            N_(
                "On average over 100 samples, Forward's CV R² is {forward.mean_score:.3f} and its "
                "honest score {forward.mean_fresh:.3f}. Yet CV R² fits on four fifths of the "
                "rows, and tests fairly on the fifth that is held out. What went wrong?"
            ),
            Choose(
                (
                    Option(N_("It was unlucky"), lambda race: race.forward.mean_optimism < 0.05),
                    Option(
                        N_("It kept the luckiest of many tries"),
                        lambda race: race.forward.mean_optimism >= 0.05,
                    ),
                    Option(N_("It fitted the held-out rows")),
                )
            ),
            N_(
                "It never fitted the held-out rows. But it tested {forward.mean_work:.0f} models "
                "on them, on average, and kept the best. Rows that help to choose a model can no "
                "longer test it."
            ),
            samples=100,
        ),
        Step(
            "data=noise&rows=500",
            N_(
                "With 50 rows, the average gap between Forward's CV R² and its honest score was "
                "{usual_optimism:.3f}. Reason it out: what happens to it with 500 rows?"
            ),
            Choose(_OPTIMISM),
            N_(
                "The average of 100 samples goes from {usual_optimism:.3f} to "
                "{forward.mean_optimism:.3f}. Chance patterns fade as the rows grow."
            ),
            samples=100,
        ),
        Step(
            "data=noise&features=15",
            N_(
                "With 50 rows and 30 features, the average gap was {usual_optimism:.3f}. Reason it "
                "out: what happens to it with 50 rows and only 15 features?"
            ),
            Choose(_OPTIMISM),
            N_(
                "The average of 100 samples goes from {usual_optimism:.3f} to "
                "{forward.mean_optimism:.3f}. Fewer features give fewer chances to be lucky, but "
                "some are left."
            ),
            samples=100,
        ),
        Step(
            "data=noise&step=99",
            N_(
                "With real data, no new rows can be drawn. How could you still get an honest score?"
            ),
            Write(),
            N_(
                "Put some rows aside before the search, and score the chosen model on those "
                "alone. Doing that for each fold in turn is nested cross-validation, as this page "
                "does for real tables."
            ),
        ),
    ),
    plan=(
        (N_("Time"), N_("15 minutes, after Lesson 1.")),
        (
            N_("Objective"),
            N_(
                "Explain why the score that a search chose by is too high, and name a fair way to "
                "measure a chosen model."
            ),
        ),
    ),
)
