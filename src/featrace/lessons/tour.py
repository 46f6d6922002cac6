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
                "We want to predict exam results. Each chip is a feature that might help. Forward "
                "starts with none. By its numbers, which of these would help its model most?"
            ),
            Choose(
                (
                    Option(N_("sleep"), lambda race: race.forward.move == "sleep"),
                    Option(N_("study"), lambda race: race.forward.move == "study"),
                    Option(N_("music"), lambda race: race.forward.move == "music"),
                ),
                hides_moves=True,
            ),
            N_(
                "“study” adds {forward.now[study]:+.4f} to the model's score, so it gets the "
                "outline: it moves next. A score of 1 means perfect predictions, and 0 useless "
                "ones."
            ),
        ),
        Step(
            "step=1",
            N_(
                "Forward took “study”, and its runner leapt ahead. Backward starts with every "
                "feature, and removes. Its “study” says {backward.now[study]:+.4f}, with a long "
                "bar. Why?"
            ),
            Choose(
                (
                    Option(
                        N_("“study” harms the model"), lambda race: race.backward.now["study"] > 0
                    ),
                    Option(
                        N_("Removing “study” would cost a lot"),
                        lambda race: race.backward.now["study"] < -0.005,
                    ),
                )
            ),
            N_(
                "The bar shows what a feature is worth. To earn a place it must be worth 0.005, "
                "which is where the thin line stands."
            ),
        ),
        Step(
            "step=1",
            N_(
                "Stepwise may both add and remove. At the finish, a gold stripe on a chip marks a "
                "feature that really matters. Who kept exactly those?"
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
