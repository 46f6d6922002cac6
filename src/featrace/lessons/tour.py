"""A first minute with the race."""

from featrace.lessons.steps import Choose, Lesson, Option, Step
from featrace.messages import N_

LESSON = Lesson(
    N_("The tour"),
    N_("What the chips, bars and runners mean."),
    minutes=1,
    steps=(
        Step(
            "",
            N_(
                "We want to predict exam scores. Each chip is a feature that might help. Forward "
                "starts with none. Look at its numbers: which feature would raise its score most?"
            ),
            Choose(
                (
                    Option(N_("sleep"), lambda race: race.forward.move == "sleep"),
                    Option(N_("study"), lambda race: race.forward.move == "study"),
                    Option(N_("music"), lambda race: race.forward.move == "music"),
                )
            ),
            N_(
                "“study” adds {forward.now[study]:+.4f}, so it has the outline: it moves next. "
                "The score, CV R², is 1 for perfect predictions and 0 for useless ones."
            ),
        ),
        Step(
            "step=1",
            N_(
                "Forward took “study”, and its runner leapt ahead. Backward starts with every "
                "feature instead. Its bar for “pulse” stops short of the thin line. What does "
                "that say?"
            ),
            Choose(
                (
                    Option(N_("The model needs “pulse”")),
                    Option(
                        N_("The model is as good without it"),
                        lambda race: race.backward.now["pulse"] > -0.005,
                    ),
                )
            ),
            N_(
                "Removing it changes the score by {backward.now[pulse]:+.4f}. A feature earns its "
                "place only if it is worth 0.005, which is where that line stands."
            ),
        ),
        Step(
            "step=1",
            N_(
                "Stepwise may both add and remove. At the finish, gold marks the features that "
                "really matter. Who found exactly those?"
            ),
            Choose(
                (
                    Option(N_("Only Forward"), lambda race: race.found_the_truth == {"forward"}),
                    Option(N_("All three"), lambda race: len(race.found_the_truth) == 3),
                    Option(N_("None of them"), lambda race: not race.found_the_truth),
                ),
                after_finish=True,
            ),
            N_(
                "So the least work wins: Forward tried {forward.work} models, and Backward "
                "{backward.work}. They do not always agree, as Lesson 1 shows."
            ),
        ),
    ),
)
