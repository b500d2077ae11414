from core.figures import sparse_model as figures
from core.problems.sparse import TEST_ROWS, SparseProblem
from core.problems.sparse_fits import ladder, ols_study
from core.ui import LessonPage
from core.ui.sparse_controls import control_panel, fitted
from exercises import LESSONS

page = LessonPage(LESSONS, __file__)


def explore() -> None:
    problem = SparseProblem.of(page.values)
    page.prose("opening")
    control_panel(page)
    study = fitted(ols_study, problem)
    page.figure("truth", figures.truth_and_ols, study)
    page.prose("null-space", study=study, test_rows=TEST_ROWS)
    page.figure("null-space", figures.null_space, study)
    page.prose("minimum-norm", study=study)
    page.figure("largest", figures.largest_entries, study)
    page.prose("penalties")
    if page.revealed("denser-truth"):
        page.figure("ladder", figures.ladder_of_truths, fitted(ladder, problem, fits=7))
    else:
        page.figure("ladder", figures.ladder_unseen, study)


page.run(explore)
