"""Lesson 1: carry out the three methods by hand, and compare them."""

from featrace.lessons.steps import Call, Choose, Lesson, Option, Step, Write
from featrace.messages import N_

_LEAST_WORK = (
    Option(N_("Forward"), lambda race: race.least_work == "forward"),
    Option(N_("Backward"), lambda race: race.least_work == "backward"),
    Option(N_("Stepwise"), lambda race: race.least_work == "stepwise"),
)

_THE_RULES = (
    Step(
        "seed=2&step=3",
        N_(
            "A chip's number is what adding or removing that feature would do to the score. "
            "Forward adds the largest gain, if that is over 0.005. Why has it stopped here?"
        ),
        Choose(
            (
                Option(N_("It may keep only three features")),
                Option(N_("No gain is over 0.005"), lambda race: race.forward.move is None),
                Option(N_("Its score is perfect")),
            ),
            hides_moves=True,
        ),
        N_(
            "Its best gain is only {forward.best_gain:+.4f}. The numbers in brackets do not count: "
            "those would be removals, and Forward never removes."
        ),
    ),
    Step(
        "seed=2",
        N_(
            "Backward removes the feature that it would miss least, unless every removal costs "
            "over 0.005. Its chip for “music” has a plus sign. What does that mean?"
        ),
        Choose(
            (
                Option(N_("It is worth keeping"), lambda race: race.backward.now["music"] < -0.005),
                Option(
                    N_("The score rises without it"), lambda race: race.backward.now["music"] > 0
                ),
            ),
            hides_moves=True,
        ),
        N_(
            "Removing it would change the score by {backward.now[music]:+.4f}. "
            "So Backward always looks for its highest number."
        ),
    ),
)
_CALL_THE_MOVES = (
    Step(
        "seed=29&predict=1",
        N_(
            "The outlines are hidden. Call each track's move by clicking its chip, or “It stops”. "
            "Stepwise may add as Forward does, or remove as Backward does."
        ),
        Call(to_the_finish=True),
        N_("You have carried out all three methods by hand."),
    ),
    Step(
        "seed=29&step=99",
        N_(
            "Work is counted in models scored. Forward scored 1 at the start, and then 8 to choose "
            "its first move. How many did it score to choose its second?"
        ),
        Choose(
            (
                Option(N_("One"), lambda race: race.forward.look_sizes[1] == 1),
                Option(N_("Seven"), lambda race: race.forward.look_sizes[1] == 7),
                Option(N_("Eight"), lambda race: race.forward.look_sizes[1] == 8),
            ),
            after_finish=True,
        ),
        N_(
            "One for each feature that was still out. With the last look, which finds no move: "
            "{forward.sum} = {forward.work}. Backward needed {backward.work} and Stepwise "
            "{stepwise.work}, so Forward worked least."
        ),
    ),
)
_COMPARE_THE_WORK = (
    Step(
        "data=most",
        N_("In these orchards, nearly every feature matters. Guess first: who will work least?"),
        Choose(_LEAST_WORK, guess=True),
        N_("Continue, to see why."),
    ),
    Step(
        "data=most",
        N_(
            "Here Backward will score {backward.work} models, and Forward {forward.work}. Why? "
            "And why did Forward work least when only three features mattered?"
        ),
        Write(after_finish=True),
        N_(
            "Each move costs a look at the chips. Here Backward starts {backward.moves} move from "
            "its answer and scores {backward.work} models, while Forward needs {forward.moves} "
            "moves and {forward.work}. With few useful features, it is the other way round."
        ),
    ),
)
_FOOL_FORWARD = (
    Step(
        "data=stand-in",
        N_(
            "“rooms” counts bedrooms, bathrooms and a few more. It is Forward's best gain, at "
            "{forward.first[rooms]:+.4f}. Yet Backward could drop it for "
            "{backward.first[rooms]:+.4f}. Why?"
        ),
        Choose(
            (
                Option(N_("Backward scores models differently")),
                Option(
                    N_("“rooms” is unrelated to price"),
                    lambda race: race.forward.first["rooms"] < 0.005,
                ),
                Option(
                    N_("“beds” and “baths” already tell it what “rooms” would"),
                    lambda race: race.backward.first["rooms"] > -0.005,
                ),
            )
        ),
        N_(
            "What a feature is worth depends on the others in the model. “rooms” is only a "
            "stand-in."
        ),
    ),
    Step(
        "data=stand-in",
        N_(
            "Forward and Backward will end on the same score. In two sentences, and with chip "
            "numbers: why does Forward keep one more feature?"
        ),
        Write(after_finish=True),
        N_(
            "Forward took “rooms” first, at {forward.first[rooms]:+.4f}. Now that it has “beds” "
            "and “baths”, removing “rooms” would give {forward.last[rooms]:+.4f}. Backward drops "
            "it, but Forward can never remove."
        ),
    ),
    Step(
        "data=pair",
        N_(
            "Follow “sales” and “costs”, which rise and fall together. In two sentences, and with "
            "chip numbers: why do Forward and Backward end apart?"
        ),
        Write(after_finish=True),
        N_(
            "Only the gap between them predicts profit, so “sales” alone shows "
            "{forward.last[sales]:+.4f} and Forward never takes it. Backward starts with both, "
            "and removing it there shows {backward.last[sales]:+.4f}."
        ),
    ),
    Step(
        "data=pair&step=99",
        N_(
            "Was that bad luck? Press New Data and run the race, a few times. "
            "How often do you think Forward misses “sales”?"
        ),
        Choose(
            (
                Option(N_("Seldom"), lambda race: race.forward.missed["sales"] < 0.25),
                Option(
                    N_("About half the time"),
                    lambda race: 0.25 <= race.forward.missed["sales"] < 0.75,
                ),
                Option(N_("Most of the time"), lambda race: race.forward.missed["sales"] >= 0.75),
            ),
            guess=True,
        ),
        N_("In samples 1 to 100, Forward misses it {forward.missed[sales]:.0%} of the time."),
        samples=100,
    ),
)
_ASSESSMENT = (
    Step(
        "data=stand-in&seed=8&step=4&predict=1",
        N_(
            "Stepwise pays 0.005 for each place in its model. Adding a chip of +0.008 leaves "
            "0.003. Removing one of +0.001 saves the 0.005 too, and gives 0.006. It takes that "
            "wider margin. Now call each track's next move."
        ),
        Call(),
        N_("Each move follows from the numbers on its track."),
    ),
    Step(
        "data=stand-in&seed=8&step=4",
        N_("Explain why Stepwise makes its outlined move here, and not another."),
        Write(),
        N_(
            "Removing gains {stepwise.move_number:+.4f} and saves the 0.005: "
            "a margin of {stepwise.margin:.4f}. No addition has as wide a margin."
        ),
    ),
    Step(
        "data=pair&step=99",
        N_(
            "Last, make up two data sets that would fool Forward: one into taking too much, and "
            "one into leaving out what Backward keeps. Just name the target and the features."
        ),
        Write(),
        N_(
            "Too much: a runner's time from two lap times, and a rough guess of their total. "
            "Too little: a trip's length from the clock at its start and the clock at its end."
        ),
    ),
)

LESSON = Lesson(
    N_("Lesson 1: three ways to choose"),
    N_("Make each method's moves yourself, see who works least, and fool Forward twice."),
    minutes=20,
    steps=(*_THE_RULES, *_CALL_THE_MOVES, *_COMPARE_THE_WORK, *_FOOL_FORWARD, *_ASSESSMENT),
    plan=(
        (N_("Level"), N_("Grades 11 and 12, or first-year college. Bloom's level: Analyze.")),
        (
            N_("Before you start"),
            N_(
                "Students should know multiple regression, R² and k-fold cross-validation, and "
                "have heard of forward selection, backward elimination and stepwise selection."
            ),
        ),
        (
            N_("Objective"),
            N_(
                "Carry out each method by hand, one move at a time, and compare the features, the "
                "score and the work of the three on the same data."
            ),
        ),
        (
            N_("Time"),
            N_(
                "15 to 20 minutes: 5 to call the moves (steps 1 to 4), 5 to compare the work "
                "(5 and 6), and 8 to fool Forward (7 to 10). Steps 11 to 13 are the assessment."
            ),
        ),
    ),
)
