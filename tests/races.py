"""Short ways to get a race or a page's state."""

from html.parser import HTMLParser

from featrace.analysis.fold_plans import FoldOptions, plan_folds
from featrace.analysis.named_race import Problem, Terms, run_race
from featrace.analysis.simulation import race_sample
from featrace.data.dataset import Dataset
from featrace.jobs import finish
from featrace.lab import predict_game
from featrace.lab.controller import Controller
from featrace.lab.state import State
from featrace.view.html import frame

FOUR = ["few", "most", "stand-in", "pair"]


def sample_race(data, seed=1, **settings):
    return finish(race_sample(State(data, **settings).setup, seed))


def table_race(X, y, widths=None, folds=5, **terms):
    widths = widths or [1] * X.shape[1]
    names = tuple(f"x{j}" for j in range(len(widths)))
    levels = {n: tuple(map(str, range(w + 1))) for n, w in zip(names, widths, strict=True) if w > 1}
    dataset = Dataset(X, y, names, "y", levels)
    plan = finish(plan_folds(dataset, FoldOptions(folds, in_order=True)))
    return finish(run_race(Problem(dataset, plan, Terms(**terms))))


def flips(race, method):
    return [look.move for look in race.tracks[method][:-1]]


def opened(fragment="", *actions, embed=False):
    """A controller at a link, after some actions, each written as "name value"."""
    controller = Controller(embed=embed)
    controller.open(fragment)
    return act(controller, *actions)


def act(controller, *actions):
    controller.finish_work()
    for action in actions:
        name, _, value = action.partition(" ")
        controller.do(name, value)
        controller.finish_work()
    return controller


def call_every_move(controller, to_the_finish):
    """Call each waiting move rightly, and count the calls."""
    made = 0
    while not controller.scene.finished:
        for method in predict_game.waiting(controller.scene):
            move, made = controller.scene.look(method).move, made + 1
            act(controller, f"stops {method}" if move is None else f"chip {method}:{move}")
        if not to_the_finish:
            break
        act(controller, "next")
    return made


def markup(controller):
    """The whole page, with the slots that stand empty inside other slots filled in too."""
    drawn = frame.draw(controller.scene)
    page = str(drawn.skeletons["app"].draw())
    for name, slot in drawn.slots.items():
        page = page.replace(f'<div id="{name}"></div>', f'<div id="{name}">{slot.content}</div>')
    return page


class Parsed(HTMLParser):
    """The tags, attribute names and text of some markup."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data
