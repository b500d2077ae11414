from core.ui import run_app
from exercises import LESSONS

run_app(LESSONS)
