from core.figures import ridge as figures
from core.problems.sparse import SparseProblem
from core.problems.sparse_fits import ridge_study
from core.ui import LessonPage
from core.ui.sparse_controls import control_panel, fitted
from exercises import LESSONS

page = LessonPage(LESSONS, __file__)


def explore() -> None:
    page.prose("opening")
    control_panel(page)
    study = fitted(ridge_study, SparseProblem.of(page.values))
    page.figure("ridge", figures.across_lambda, study, page.done("ridge-best-lambda"))
    page.prose("trade", study=study)
    page.figure("sizes", figures.sizes, study)
    page.prose("limit", study=study, revealed=page.revealed("ridge-limit"))


page.run(explore)
